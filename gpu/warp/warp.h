/* What kernels build on the warp operations. The includer has included a form of those. */
#ifndef GPU_WARP_WARP_H
#define GPU_WARP_WARP_H

#include "base.h"
#include "bytes.h"

DEVICE int warp_read_int(const context *c, int value, int lane) {
    return (int)warp_read(c, (uint32_t)value, lane);
}

/* Hides where a value came from. The compiler would work it out anew in each turn of a loop, to
 * save a register. */
DEVICE int kept_in_register(const context *c, int value) {
    return warp_read_int(c, value, warp_lane());
}

/* Of the lanes up to the caller's. */
DEVICE int warp_sum_up_to(const context *c, int value) {
    for (int distance = 1; distance < GPU_WARP; distance *= 2) {
        const int below = warp_read_int(c, value, imax(warp_lane() - distance, 0));
        value += warp_lane() >= distance ? below : 0;
    }
    return value;
}

/* Takes the next number from a counter, for the whole warp. */
DEVICE uint32_t warp_take(const context *c, GLOBAL uint32_t *counter, uint32_t count) {
    return warp_read(c, warp_lane() == 0 ? shared_add(counter, count) : 0, 0);
}

#endif
