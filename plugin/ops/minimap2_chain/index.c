/* After these checks every search ends, and every place that it finds lies in a target. */
#include "index.h"

#include "runtime/message.h"
#include "runtime/sized.h"
#include "runtime/threads.h"

#define LONGEST_KMER 28
#define WIDEST_WINDOW 255
#define MOST_BUCKET_BITS 28
#define THREAD_BUCKETS 512

#define DAMAGED(message, ...) FAIL(message, ALNPLUG_INVALID, "the index is damaged: " __VA_ARGS__)

static bool is_array(const void *array, uint64_t count, size_t alignment) {
    return count == 0 || (array != NULL && (uintptr_t)array % alignment == 0);
}

static alnplug_status read_index(const void *description, resident *base,
                                 alnplug_message *message) {
    alnplug_minimap2_index *in = &((minimizer_index *)base)->given;
    TRY(sized_read(LAYOUT_THROUGH(alnplug_minimap2_index, target_count), in, description, message));
    if (in->flags & ~(uint32_t)ALNPLUG_INDEX_COMPRESSED)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "unknown flags in alnplug_minimap2_index");
    if (in->k == 0 || in->k > LONGEST_KMER || in->w == 0 || in->w > WIDEST_WINDOW ||
        in->bucket_bits > MOST_BUCKET_BITS || in->target_count > INT32_MAX)
        return FAIL(message, ALNPLUG_INVALID,
                    "the index's k, w, bucket_bits or target_count is out of range");
    if (!is_array(in->buckets, 1, 8) || !is_array(in->targets, in->target_count, 4))
        return FAIL(message, ALNPLUG_INVALID, "an array of the index is NULL, or not aligned");
    return ALNPLUG_OK;
}

static bool lies_in_target(const alnplug_minimap2_index *in, uint64_t place) {
    return place >> 32 < in->target_count && (uint32_t)place >> 1 < in->targets[place >> 32].length;
}

/* NULL, or what is wrong. An empty slot's key and value are never read. */
static const char *slots_fault(const alnplug_minimap2_index *in,
                               const alnplug_minimizer_bucket *b) {
    uint32_t filled = 0;
    for (uint32_t first = 0; first < b->slot_count; first += 16) {
        const uint32_t slots = b->slot_count < 16 ? (1U << 2 * b->slot_count) - 1 : ~0U,
                       states = b->states[first / 16];
        if (states & slots & 0x55555555U)
            return "a slot that is neither filled nor empty";
        for (uint32_t left = ~states & slots & 0xaaaaaaaaU; left != 0; left &= left - 1, filled++) {
            const uint32_t slot = first + (uint32_t)__builtin_ctz(left) / 2;
            const uint64_t key = b->keys[slot], value = b->values[slot];
            if (key >> (2 * LONGEST_KMER + 1) != 0)
                return "a key that no hash has";
            if (key & 1 ? !lies_in_target(in, value)
                        : (uint32_t)value == 0 || (value >> 32) + (uint32_t)value > b->place_count)
                return key & 1 ? "a place outside its target" : "a range outside its places";
        }
    }
    return filled > 0 && filled == b->slot_count ? "no empty slot" : NULL;
}

static const char *bucket_fault(const alnplug_minimap2_index *in,
                                const alnplug_minimizer_bucket *b) {
    if (!is_array(b->states, b->slot_count, 4) || !is_array(b->keys, b->slot_count, 8) ||
        !is_array(b->values, b->slot_count, 8) || !is_array(b->places, b->place_count, 8))
        return "an array that is NULL, or not aligned";
    if (b->slot_count & (b->slot_count - 1))
        return "a slot_count that is no power of two";
    for (uint32_t i = 0; i < b->place_count; i++)
        if (!lies_in_target(in, b->places[i]))
            return "a place outside its target";
    return slots_fault(in, b);
}

static alnplug_status check_buckets(void *context, uint64_t begin, uint64_t end,
                                    alnplug_message *message) {
    const alnplug_minimap2_index *in = context;
    for (uint64_t i = begin; i < end; i++) {
        const char *fault = bucket_fault(in, &in->buckets[i]);
        if (fault != NULL)
            return DAMAGED(message, "bucket %llu has %s", 0ULL + i, fault);
    }
    return ALNPLUG_OK;
}

static alnplug_status check_index(const resident *base, alnplug_message *message) {
    const alnplug_minimap2_index *in = &((const minimizer_index *)base)->given;
    for (uint64_t i = 0; i < in->target_count; i++)
        if (in->targets[i].length > INT32_MAX)
            return DAMAGED(message, "target %llu has 2^31 bases or more", 0ULL + i);
    return threads_run(in->threads, (uint64_t)1 << in->bucket_bits, THREAD_BUCKETS, check_buckets,
                       (void *)in, message);
}

static bool is_same(const resident *candidate, const void *key) {
    return ((const minimizer_index *)candidate)->given.buckets ==
           ((const minimizer_index *)key)->given.buckets;
}

const index_spec minimizer_index_spec = {"index", sizeof(minimizer_index), read_index, check_index,
                                         is_same};
