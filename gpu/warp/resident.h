/* A registered index. An OpenCL device need not allow a buffer of more than a quarter of its
 * memory, so there it may be in parts. No aligned 64 bytes lie in two. */
#ifndef GPU_WARP_RESIDENT_H
#define GPU_WARP_RESIDENT_H

#include "size.h"

#ifdef __OPENCL_VERSION__
typedef struct resident_data {
    GLOBAL const uint8_t *first, *second, *third, *fourth;
    uint64_t part_bytes;
} resident_data;

/* They follow a kernel's other buffers. */
#define LATER_PARTS                                                                                \
    GLOBAL const uint8_t *second, GLOBAL const uint8_t *third, GLOBAL const uint8_t *fourth

DEVICE GLOBAL const uint8_t *resident_at(resident_data data, uint64_t offset) {
    const uint64_t each = data.part_bytes;
    return offset < each       ? data.first + offset
           : offset < 2 * each ? data.second + (offset - each)
           : offset < 3 * each ? data.third + (offset - 2 * each)
                               : data.fourth + (offset - 3 * each);
}
#else
typedef const uint8_t *resident_data;

DEVICE const uint8_t *resident_at(resident_data data, uint64_t offset) {
    return data + offset;
}
#endif

DEVICE uint64_t resident_word(resident_data data, uint64_t number) {
    return *(GLOBAL const uint64_t *)resident_at(data, 8 * number);
}

#endif
