/* The warp operations that kernels are written against, for CUDA. warp_opencl.h and the test
 * suite's emulator have the same names. A block is one warp. All 32 lanes must reach each warp_*
 * call that exchanges data; `width` is a power of two that cuts the warp into groups. */
#ifndef GPU_WARP_WARP_CUDA_H
#define GPU_WARP_WARP_CUDA_H

#include <stdint.h>

#define DEVICE static __device__ __forceinline__
#define NOT_INLINED static __device__ __noinline__
#define UNROLL _Pragma("unroll")
#define UNROLL_BY_FOUR _Pragma("unroll 4")
#define NO_UNROLL _Pragma("unroll 1")
#define SELDOM(condition) __builtin_expect(condition, 0)
#define ALL_LANES 0xffffffffU
#define HAS_MULTI_WARP true
#define GLOBAL
#define LOCAL
#define EXCHANGE

#include "base.h"

DEVICE int warp_lane(void) {
    return (int)threadIdx.x;
}
DEVICE uint32_t warp_index(void) {
    return blockIdx.x;
}
DEVICE uint32_t warp_count(void) {
    return gridDim.x;
}

/* Orders the memory accesses of the warp's lanes. */
DEVICE void warp_sync(const context *) {
    __syncwarp();
}
DEVICE uint32_t warp_ballot(const context *, bool vote) {
    return __ballot_sync(ALL_LANES, vote);
}
DEVICE uint32_t warp_read(const context *, uint32_t value, int lane) {
    return __shfl_sync(ALL_LANES, value, lane);
}

/* The value of the lane `distance` below in the group, or the caller's own if there is none. */
DEVICE uint32_t warp_up(const context *, uint32_t value, int distance, int width) {
    return __shfl_up_sync(ALL_LANES, value, distance, width);
}

DEVICE int warp_max(const context *, int value) {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(ALL_LANES, value);
#else
    for (int mask = 16; mask > 0; mask >>= 1)
        value = max(value, __shfl_xor_sync(ALL_LANES, value, mask));
    return value;
#endif
}

/* Adds 1 to a word of the warp's own memory, as other lanes may at the same time. */
DEVICE void count_in_warp(int *counter) {
    atomicAdd(counter, 1);
}

/* Between warps. Such loads pass the first-level cache, which is not coherent. */
DEVICE uint32_t shared_add(uint32_t *counter, uint32_t value) {
    return atomicAdd(counter, value);
}
DEVICE void shared_max(uint32_t *counter, uint32_t value) {
    atomicMax(counter, value);
}
DEVICE void shared_fence(void) {
    __threadfence();
}
DEVICE void shared_pause(void) {
    __nanosleep(50);
}
DEVICE int32_t shared_load(const int32_t *word) {
    return *(const volatile int32_t *)word;
}
DEVICE void shared_store(int32_t *word, int32_t value) {
    *(volatile int32_t *)word = value;
}

/* The next three steer the compiler and change no result. It cannot put off this value. */
DEVICE uint32_t computed_here(uint32_t value) {
    asm volatile("" : "+r"(value));
    return value;
}

/* The assembler moves no instruction across this one, which only signals a profiler. */
DEVICE void schedule_barrier(void) {
    asm volatile("pmevent 0;");
}

/* The compiler cannot see through the result, so the variable has to be in memory. */
DEVICE const void *in_memory(const void *variable) {
    uint64_t address = __cvta_generic_to_local(variable);
    asm volatile("" : "+l"(address) : : "memory");
    return __cvta_local_to_generic(address);
}

typedef uint2 word_pair;
DEVICE word_pair pair_of(uint32_t x, uint32_t y) {
    return make_uint2(x, y);
}

/* Asks for a line of memory that will soon be read. The address need not be valid. */
DEVICE void warm_cache(const word_pair *line) {
    asm volatile("prefetch.global.L2 [%0];" : : "l"(__cvta_generic_to_global(line)));
}

typedef struct __align__(16) four_words {
    uint32_t w[4];
}
four_words;

/* Between warps. Another warp sees all four words of a store, or none: these assemble to the same
 * instructions as the atomic .b128 forms, which CUDA 12.0 does not know. */
DEVICE four_words shared_load_four(const four_words *from) {
    four_words q;
    asm volatile("ld.volatile.global.v4.u32 {%0, %1, %2, %3}, [%4];"
                 : "=r"(q.w[0]), "=r"(q.w[1]), "=r"(q.w[2]), "=r"(q.w[3])
                 : "l"(__cvta_generic_to_global(from)));
    return q;
}
DEVICE void shared_store_four(four_words *to, four_words q, bool is_wanted) {
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %5, 0;"
                 "@p st.volatile.global.v4.u32 [%4], {%0, %1, %2, %3}; }"
                 :
                 : "r"(q.w[0]), "r"(q.w[1]), "r"(q.w[2]), "r"(q.w[3]),
                   "l"(__cvta_generic_to_global(to)), "r"((uint32_t)is_wanted));
}

DEVICE int count_bits(uint32_t word) {
    return __popc(word);
}
DEVICE int lowest_bit(uint32_t word) {
    return __ffs((int)word) - 1;
}
DEVICE int highest_bit(uint32_t word) {
    return 31 - __clz((int)word);
}
DEVICE uint32_t bits_of_float(float value) {
    return __float_as_uint(value);
}
DEVICE float float_of_bits(uint32_t bits) {
    return __uint_as_float(bits);
}

/* The low word of high:low >> (bits % 32). */
DEVICE uint32_t funnel_right(uint32_t low, uint32_t high, uint32_t bits) {
    return __funnelshift_r(low, high, bits);
}

/* word << 1, with the sign of value as the new lowest bit. */
DEVICE uint32_t push_sign(uint32_t word, int32_t value) {
    return __funnelshift_l(value, word, 1);
}

/* Each nibble of the selector picks a byte of high:low, or with 8 added that byte's sign. */
DEVICE uint32_t permute(uint32_t low, uint32_t high, uint32_t selector) {
    uint32_t result;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(result) : "r"(low), "r"(high), "r"(selector));
    return result;
}

/* Adds one of four signed bytes. A dot product does so beside the integer pipe. */
DEVICE int32_t add_byte(int32_t value, uint32_t bytes, int index) {
    return __dp4a((int32_t)bytes, 1 << 8 * index, value);
}

/* The same for a product with the lowest byte. The factor has 16 bits. */
DEVICE uint32_t add_times_low_byte(uint32_t value, uint32_t factor, uint32_t bytes) {
    return __dp2a_lo(factor, bytes, value);
}

/* Shared memory by number, so that a kept address needs nothing added. local_at() takes
 * local_address() of the same memory, plus an offset in bytes. */
DEVICE uint32_t local_address(const uint32_t *memory) {
    return (uint32_t)__cvta_generic_to_shared(memory);
}
DEVICE const void *local_at(const uint32_t *, uint32_t address) {
    return __cvta_shared_to_generic(address);
}

/* DPX. add_max is max(a + b, c), and the _zero forms are at least 0. */
DEVICE uint32_t add_16x2(uint32_t a, uint32_t b) {
    return __vadd2(a, b);
}
DEVICE uint32_t add_max_16x2(uint32_t a, uint32_t b, uint32_t c) {
    return __viaddmax_s16x2(a, b, c);
}
DEVICE uint32_t add_max_zero_16x2(uint32_t a, uint32_t b, uint32_t c) {
    return __viaddmax_s16x2_relu(a, b, c);
}
DEVICE uint32_t max3_16x2(uint32_t a, uint32_t b, uint32_t c) {
    return __vimax3_s16x2(a, b, c);
}
DEVICE uint32_t max3_zero_16x2(uint32_t a, uint32_t b, uint32_t c) {
    return __vimax3_s16x2_relu(a, b, c);
}
/* holds[side] says whether that half of `a` is at least that of `b`. */
DEVICE uint32_t max_holds_u16x2(uint32_t a, uint32_t b, bool *holds) {
    return __vibmax_u16x2(a, b, &holds[1], &holds[0]);
}
DEVICE uint32_t max3_u16x2(uint32_t a, uint32_t b, uint32_t c) {
    return __vimax3_u16x2(a, b, c);
}
DEVICE uint32_t min_16x2(uint32_t a, uint32_t b) {
    return __vmins2(a, b);
}
DEVICE uint32_t min_u16x2(uint32_t a, uint32_t b) {
    return __vminu2(a, b);
}
#if __CUDA_ARCH__ >= 900
DEVICE int32_t add_max_32(int32_t a, int32_t b, int32_t c) {
    return __viaddmax_s32(a, b, c);
}
DEVICE int32_t add_max_zero_32(int32_t a, int32_t b, int32_t c) {
    return __viaddmax_s32_relu(a, b, c);
}
DEVICE int32_t max3_32(int32_t a, int32_t b, int32_t c) {
    return __vimax3_s32(a, b, c);
}
#else
/* The compiler would analyse a chain of hundreds of plain maximums, and CUDA 12's runs out of
 * stack. */
DEVICE int32_t max_32(int32_t a, int32_t b) {
    int32_t most;
    asm("max.s32 %0, %1, %2;" : "=r"(most) : "r"(a), "r"(b));
    return most;
}
DEVICE int32_t add_max_32(int32_t a, int32_t b, int32_t c) {
    return max_32(a + b, c);
}
DEVICE int32_t add_max_zero_32(int32_t a, int32_t b, int32_t c) {
    return max_32(max_32(a + b, c), 0);
}
DEVICE int32_t max3_32(int32_t a, int32_t b, int32_t c) {
    return max_32(max_32(a, b), c);
}
#endif

/* Two numbers of half precision, subnormal ones included. above_half2() gives a mask for each. */
DEVICE uint32_t add_half2(uint32_t a, uint32_t b) {
    uint32_t sum;
    asm("add.rn.f16x2 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    return sum;
}
DEVICE uint32_t above_half2(uint32_t a, uint32_t b) {
    uint32_t masks;
    asm("set.gt.u32.f16x2 %0, %1, %2;" : "=r"(masks) : "r"(a), "r"(b));
    return masks;
}
#if __CUDA_ARCH__ >= 800
DEVICE uint32_t max_half2(uint32_t a, uint32_t b) {
    uint32_t most;
    asm("max.f16x2 %0, %1, %2;" : "=r"(most) : "r"(a), "r"(b));
    return most;
}
DEVICE uint32_t add_zero_half2(uint32_t a, uint32_t b) {
    const uint32_t ones = 0x3c003c00;
    uint32_t sum;
    asm("fma.rn.relu.f16x2 %0, %1, %2, %3;" : "=r"(sum) : "r"(a), "r"(ones), "r"(b));
    return sum;
}
#else
DEVICE uint32_t max_half2(uint32_t a, uint32_t b) {
    const uint32_t masks = above_half2(a, b);
    return (a & masks) | (b & ~masks);
}
/* Saturation also lowers a sum to 1.0, which as a score is 2^24. */
DEVICE uint32_t add_zero_half2(uint32_t a, uint32_t b) {
    uint32_t sum;
    asm("add.rn.sat.f16x2 %0, %1, %2;" : "=r"(sum) : "r"(a), "r"(b));
    return sum;
}
#endif

#endif
