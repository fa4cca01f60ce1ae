/* The operations of gpu/warp/warp_cuda.h for the host, with lanes as fibers. */
#ifndef EMULATOR_WARP_HOST_H
#define EMULATOR_WARP_HOST_H

#include "warps.h"

#include <stdbool.h>
#include <stddef.h>

#define HAS_MULTI_WARP true

#include "gpu/warp/plain_c.h"

DEVICE int warp_lane(void) {
    return running_lane.lane;
}
DEVICE uint32_t warp_index(void) {
    return running_lane.warp;
}
DEVICE uint32_t warp_count(void) {
    return running_lane.warp_count;
}

DEVICE void warp_sync(const context *c __attribute__((unused))) {
    warp_exchange(MEET_SYNC, 0);
}
DEVICE uint32_t warp_read(const context *c __attribute__((unused)), uint32_t value, int lane) {
    return warp_exchange(MEET_READ, value)[lane];
}

DEVICE uint32_t warp_ballot(const context *c __attribute__((unused)), bool vote) {
    const uint32_t *votes = warp_exchange(MEET_BALLOT, vote);
    uint32_t bits = 0;
    for (int lane = 0; lane < LANES; lane++)
        bits |= votes[lane] << lane;
    return bits;
}

DEVICE uint32_t warp_up(const context *c __attribute__((unused)), uint32_t value, int distance,
                        int width) {
    const uint32_t *values = warp_exchange(MEET_UP, value);
    return (warp_lane() & (width - 1)) >= distance ? values[warp_lane() - distance] : value;
}

DEVICE int warp_max(const context *c __attribute__((unused)), int value) {
    const uint32_t *values = warp_exchange(MEET_MAX, (uint32_t)value);
    for (int lane = 0; lane < LANES; lane++)
        value = (int)values[lane] > value ? (int)values[lane] : value;
    return value;
}

DEVICE void count_in_warp(int *counter) {
    ++*counter;
}
DEVICE void shared_max(uint32_t *counter, uint32_t value) {
    *counter = value > *counter ? value : *counter;
}
DEVICE void shared_fence(void) {}
DEVICE void shared_pause(void) {
    warp_give_way();
}
DEVICE int32_t shared_load(const int32_t *word) {
    return *word;
}
DEVICE void shared_store(int32_t *word, int32_t value) {
    *word = value;
}

DEVICE uint32_t computed_here(uint32_t value) {
    return value;
}
DEVICE void schedule_barrier(void) {}
DEVICE const void *in_memory(const void *variable) {
    return variable;
}

typedef struct word_pair {
    _Alignas(8) uint32_t x;
    uint32_t y;
} word_pair;

DEVICE word_pair pair_of(uint32_t x, uint32_t y) {
    return (word_pair){x, y};
}
DEVICE void warm_cache(const word_pair *line __attribute__((unused))) {}

typedef struct four_words {
    _Alignas(16) uint32_t w[4];
} four_words;

DEVICE four_words shared_load_four(const four_words *from) {
    return *from;
}
DEVICE void shared_store_four(four_words *to, four_words q, bool is_wanted) {
    if (is_wanted)
        *to = q;
}

DEVICE uint32_t funnel_right(uint32_t low, uint32_t high, uint32_t bits) {
    return (uint32_t)(((uint64_t)high << 32 | low) >> bits % 32);
}
DEVICE uint32_t push_sign(uint32_t word, int32_t value) {
    return word << 1 | (value < 0);
}

DEVICE uint32_t permute_byte(uint64_t bytes, uint32_t nibble) {
    const uint32_t byte = bytes >> (nibble & 7) * 8 & 0xff;
    return nibble & 8 ? (byte >> 7) * 0xff : byte;
}

DEVICE uint32_t permute(uint32_t low, uint32_t high, uint32_t selector) {
    const uint64_t bytes = (uint64_t)high << 32 | low;
    return permute_byte(bytes, selector) | permute_byte(bytes, selector >> 4) << 8 |
           permute_byte(bytes, selector >> 8) << 16 | permute_byte(bytes, selector >> 12) << 24;
}

/* Sums wrap in each half, as on the device. */
DEVICE uint32_t add_16x2(uint32_t a, uint32_t b) {
    return ((a + b) & 0xffff) | ((a & 0xffff0000U) + (b & 0xffff0000U));
}

DEVICE uint32_t max_u16x2(uint32_t a, uint32_t b) {
    return ((uint16_t)a > (uint16_t)b ? a & 0xffff : b & 0xffff) | ((a > b ? a : b) & 0xffff0000U);
}

DEVICE uint32_t max_16x2(uint32_t a, uint32_t b) {
    return max_u16x2(a ^ 0x80008000U, b ^ 0x80008000U) ^ 0x80008000U;
}
DEVICE uint32_t min_16x2(uint32_t a, uint32_t b) {
    return ~max_16x2(~a, ~b);
}
DEVICE uint32_t min_u16x2(uint32_t a, uint32_t b) {
    return ~max_u16x2(~a, ~b);
}
DEVICE uint32_t add_max_16x2(uint32_t a, uint32_t b, uint32_t c) {
    return max_16x2(add_16x2(a, b), c);
}
DEVICE uint32_t add_max_zero_16x2(uint32_t a, uint32_t b, uint32_t c) {
    return max_16x2(add_max_16x2(a, b, c), 0);
}
DEVICE uint32_t max3_16x2(uint32_t a, uint32_t b, uint32_t c) {
    return max_16x2(max_16x2(a, b), c);
}
DEVICE uint32_t max3_zero_16x2(uint32_t a, uint32_t b, uint32_t c) {
    return max_16x2(max3_16x2(a, b, c), 0);
}
DEVICE uint32_t max_holds_u16x2(uint32_t a, uint32_t b, bool *holds) {
    holds[0] = (uint16_t)a >= (uint16_t)b;
    holds[1] = a >> 16 >= b >> 16;
    return max_u16x2(a, b);
}
DEVICE uint32_t max3_u16x2(uint32_t a, uint32_t b, uint32_t c) {
    return max_u16x2(max_u16x2(a, b), c);
}

/* A finite number of half precision, in units of the least subnormal one. */
DEVICE int64_t units_of_half(uint32_t bits) {
    const uint32_t exponent = bits >> 10 & 31, fraction = bits & 1023;
    const int64_t size = exponent == 0 ? fraction : (int64_t)(1024 + fraction) << (exponent - 1);
    return bits & 0x8000 ? -size : size;
}

/* Rounds to the nearest, and ties to even. */
DEVICE uint32_t half_of_units(int64_t units) {
    const uint64_t size = (uint64_t)(units < 0 ? -units : units);
    const int dropped = 53 - __builtin_clzll(size | 1024);
    const uint64_t nudge = dropped > 0 ? (1ULL << (dropped - 1)) - 1 + (size >> dropped & 1) : 0;
    return (units < 0 ? 0x8000U : 0) |
           (uint32_t)(((size + nudge) >> dropped) + (uint64_t)(1024 * dropped));
}

DEVICE uint32_t add_half2(uint32_t a, uint32_t b) {
    return half_of_units(units_of_half(a) + units_of_half(b)) |
           half_of_units(units_of_half(a >> 16) + units_of_half(b >> 16)) << 16;
}
DEVICE uint32_t above_half2(uint32_t a, uint32_t b) {
    return (units_of_half(a) > units_of_half(b) ? 0xffffU : 0) |
           (units_of_half(a >> 16) > units_of_half(b >> 16) ? 0xffff0000U : 0);
}
DEVICE uint32_t max_half2(uint32_t a, uint32_t b) {
    return (a & above_half2(a, b)) | (b & ~above_half2(a, b));
}
DEVICE uint32_t add_zero_half2(uint32_t a, uint32_t b) {
    return max_half2(add_half2(a, b), 0);
}

/* These sums must not wrap, which UBSan checks. */
DEVICE int32_t add_byte(int32_t value, uint32_t bytes, int index) {
    return value + (int8_t)(bytes >> 8 * index);
}
DEVICE uint32_t add_times_low_byte(uint32_t value, uint32_t factor, uint32_t bytes) {
    return value + (factor & 0xffff) * (bytes & 0xff);
}
#define local_address(memory) 0U
#define local_at(memory, address) ((const void *)((const uint8_t *)(memory) + (address)))
DEVICE int32_t add_max_32(int32_t a, int32_t b, int32_t c) {
    return a + b > c ? a + b : c;
}
DEVICE int32_t add_max_zero_32(int32_t a, int32_t b, int32_t c) {
    return add_max_32(a, b, c > 0 ? c : 0);
}
DEVICE int32_t max3_32(int32_t a, int32_t b, int32_t c) {
    return add_max_32(a > b ? a : b, 0, c);
}

#endif
