/* Small arithmetic, and the clock. */
#ifndef RUNTIME_UTIL_H
#define RUNTIME_UTIL_H

#include <stdint.h>
#include <time.h>

static inline int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}
static inline int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}
static inline int64_t clamp64(int64_t value, int64_t low, int64_t high) {
    return max64(low, min64(value, high));
}
static inline int64_t divide_up(int64_t value, int64_t unit) {
    return (value + unit - 1) / unit;
}
static inline int64_t round_up(int64_t value, int64_t unit) {
    return divide_up(value, unit) * unit;
}

static inline double seconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

#endif
