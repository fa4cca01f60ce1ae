/* The operations of warp_cuda.h in portable OpenCL C 1.2. A work-group of 32 is the warp, and its
 * lanes meet in local memory. On a processor a warp has one lane, and needs no barrier. The host
 * asks for neither pairwise 16-bit scores nor multi-warp launches, so what only those need is never
 * reached.
 */

DEVICE int warp_lane(void) {
    return (int)get_local_id(0);
}
DEVICE uint32_t warp_index(void) {
    return (uint32_t)get_group_id(0);
}
DEVICE uint32_t warp_count(void) {
    return (uint32_t)get_num_groups(0);
}

#if GPU_WARP == 1
#define MEET(fences)
#else
#define MEET(fences) barrier(fences)
#endif

DEVICE void warp_sync(const context *c) {
    MEET(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
}

/* Kernels count on an exchange to come after their lanes' earlier use of memory. */
DEVICE void publish(const context *c, uint32_t value) {
    warp_sync(c);
    c->exchange[warp_lane()] = value;
    MEET(CLK_LOCAL_MEM_FENCE);
}

DEVICE uint32_t warp_read(const context *c, uint32_t value, int lane) {
    publish(c, value);
    return c->exchange[lane];
}

DEVICE uint32_t warp_up(const context *c, uint32_t value, int lanes, int width) {
    return warp_read(c, value, warp_lane() - ((warp_lane() & (width - 1)) >= lanes ? lanes : 0));
}

DEVICE uint32_t warp_ballot(const context *c, bool vote) {
    publish(c, (uint32_t)vote << warp_lane());
    uint32_t votes = 0;
    for (int lane = 0; lane < GPU_WARP; lane++)
        votes |= c->exchange[lane];
    return votes;
}

DEVICE int warp_max(const context *c, int value) {
    publish(c, (uint32_t)value);
    int most = INT_MIN;
    for (int lane = 0; lane < GPU_WARP; lane++)
        most = max(most, (int)c->exchange[lane]);
    return most;
}

DEVICE void count_in_warp(LOCAL int *counter) {
    atomic_inc(counter);
}

DEVICE uint32_t shared_add(GLOBAL uint32_t *counter, uint32_t value) {
    return atomic_add(counter, value);
}
DEVICE void shared_max(GLOBAL uint32_t *counter, uint32_t value) {
    atomic_max(counter, value);
}
DEVICE int32_t shared_load(GLOBAL const int32_t *word) {
    return *(GLOBAL const volatile int32_t *)word;
}
DEVICE void shared_store(GLOBAL int32_t *word, int32_t value) {
    *word = value;
}
DEVICE void shared_fence(void) {}
DEVICE void shared_pause(void) {}
#define HAS_MULTI_WARP false

#define computed_here(value) (value)
#define schedule_barrier()
#define in_memory(variable) (variable)

typedef uint2 word_pair;
DEVICE word_pair pair_of(uint32_t x, uint32_t y) {
    return (uint2)(x, y);
}
#define warm_cache(line)

typedef struct __attribute__((aligned(16))) four_words {
    uint32_t w[4];
} four_words;

DEVICE four_words shared_load_four(GLOBAL const four_words *from) {
    return *from;
}
DEVICE void shared_store_four(GLOBAL four_words *to, four_words q, bool is_wanted) {
    if (is_wanted)
        *to = q;
}

DEVICE int count_bits(uint32_t word) {
    return (int)popcount(word);
}
DEVICE int lowest_bit(uint32_t word) {
    return 31 - (int)clz(word & -word);
}
DEVICE int highest_bit(uint32_t word) {
    return 31 - (int)clz(word);
}
#define bits_of_float as_uint
#define float_of_bits as_float
DEVICE uint32_t funnel_right(uint32_t low, uint32_t high, uint32_t bits) {
    return (uint32_t)(upsample(high, low) >> bits % 32);
}
DEVICE uint32_t push_sign(uint32_t word, int32_t value) {
    return word << 1 | (uint32_t)value >> 31;
}

DEVICE uint32_t permute(uint32_t low, uint32_t high, uint32_t selector) {
    const uint64_t bytes = upsample(high, low);
    uint32_t result = 0;
    UNROLL
    for (uint32_t i = 0; i < 4; i++) {
        const uint32_t byte = (uint32_t)(bytes >> (selector >> 4 * i & 7) * 8) & 0xff;
        result |= (selector >> 4 * i & 8 ? (byte >> 7) * 0xff : byte) << 8 * i;
    }
    return result;
}

DEVICE int32_t add_byte(int32_t value, uint32_t bytes, int index) {
    return value + (int8_t)(bytes >> 8 * index);
}
DEVICE uint32_t add_times_low_byte(uint32_t value, uint32_t factor, uint32_t bytes) {
    return value + (factor & 0xffff) * (bytes & 0xff);
}
#define local_address(memory) 0U
#define local_at(memory, address)                                                                  \
    ((LOCAL const void *)((LOCAL const uint8_t *)(memory) + (address)))
DEVICE int32_t add_max_32(int32_t a, int32_t b, int32_t c) {
    return max(a + b, c);
}
DEVICE int32_t add_max_zero_32(int32_t a, int32_t b, int32_t c) {
    return max(max(a + b, c), 0);
}
DEVICE int32_t max3_32(int32_t a, int32_t b, int32_t c) {
    return max(max(a, b), c);
}

DEVICE uint32_t add_16x2(uint32_t a, uint32_t b) {
    return as_uint(as_ushort2(a) + as_ushort2(b));
}
DEVICE uint32_t add_max_16x2(uint32_t a, uint32_t b, uint32_t c) {
    return as_uint(max(as_short2(add_16x2(a, b)), as_short2(c)));
}
DEVICE uint32_t max3_16x2(uint32_t a, uint32_t b, uint32_t c) {
    return as_uint(max(max(as_short2(a), as_short2(b)), as_short2(c)));
}
DEVICE uint32_t max3_u16x2(uint32_t a, uint32_t b, uint32_t c) {
    return as_uint(max(max(as_ushort2(a), as_ushort2(b)), as_ushort2(c)));
}
DEVICE uint32_t min_16x2(uint32_t a, uint32_t b) {
    return as_uint(min(as_short2(a), as_short2(b)));
}
DEVICE uint32_t min_u16x2(uint32_t a, uint32_t b) {
    return as_uint(min(as_ushort2(a), as_ushort2(b)));
}

#define add_max_zero_16x2(a, b, c) 0
#define max3_zero_16x2(a, b, c) 0
#define max_holds_u16x2(a, b, holds) 0
#define add_half2(a, b) 0
#define above_half2(a, b) 0
#define max_half2(a, b) 0
#define add_zero_half2(a, b) 0
