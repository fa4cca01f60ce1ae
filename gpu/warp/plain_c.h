/* The operations of one lane, for a kernel that is compiled for the host. */
#ifndef GPU_WARP_PLAIN_C_H
#define GPU_WARP_PLAIN_C_H

#include <stdbool.h>
#include <string.h>

#define DEVICE static inline
#define NOT_INLINED static __attribute__((noinline))
#define UNROLL
#define UNROLL_BY_FOUR
#define NO_UNROLL
#define SELDOM(condition) (condition)
#define GLOBAL
#define LOCAL
#define EXCHANGE

#include "base.h"

DEVICE uint32_t shared_add(uint32_t *counter, uint32_t value) {
    return (*counter += value) - value;
}
DEVICE int count_bits(uint32_t word) {
    return __builtin_popcount(word);
}
DEVICE int lowest_bit(uint32_t word) {
    return __builtin_ffs((int)word) - 1;
}
DEVICE int highest_bit(uint32_t word) {
    return 31 - __builtin_clz(word);
}

DEVICE uint32_t bits_of_float(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

DEVICE float float_of_bits(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

#endif
