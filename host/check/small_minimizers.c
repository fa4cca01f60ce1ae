#include "small_minimizers.h"

#include "repeats.h"

#include <string.h>

typedef struct kmer {
    uint64_t hash, place;
} kmer;

static uint64_t hash_of(uint64_t h, uint64_t mask) {
    h = (0x1fffff * h - 1) & mask;
    h = (h ^ h >> 24) * 265 & mask;
    h = (h ^ h >> 14) * 21 & mask;
    return (h ^ h >> 28) * 0x80000001 & mask;
}

static void list_kmers(const small_minimizers *g, uint64_t target, GArray **by_bucket) {
    const uint8_t *text = g->text + target * (uint64_t)g->target_length;
    const uint32_t k = g->index.k;
    const uint64_t mask = ((uint64_t)1 << 2 * k) - 1;
    uint64_t forward = 0, reverse = 0, letters = 0;
    for (int at = 0; at < g->target_length; at++) {
        if (g->index.flags != 0 && at + 1 < g->target_length && text[at + 1] == text[at])
            continue;
        forward = (forward << 2 | text[at]) & mask;
        reverse = reverse >> 2 | (uint64_t)(3 - text[at]) << 2 * (k - 1);
        const kmer found = {hash_of(MIN(forward, reverse), mask),
                            target << 32 | (uint64_t)at << 1 | (reverse < forward)};
        if (++letters >= k && forward != reverse)
            g_array_append_val(by_bucket[found.hash % (1U << g->index.bucket_bits)], found);
    }
}

static int by_hash(const void *a, const void *b) {
    const uint64_t x = ((const kmer *)a)->hash, y = ((const kmer *)b)->hash;
    return (x > y) - (x < y);
}

/* Empty slots hold rubbish, as minimap2's do. */
static alnplug_minimizer_bucket make_bucket(rng *random, GArray *list, uint32_t bits) {
    if (list->len == 0)
        return (alnplug_minimizer_bucket){0};
    g_array_sort(list, by_hash);
    const kmer *kmers = (const kmer *)(void *)list->data;
    const uint32_t slots = 1U << g_bit_storage(list->len);
    uint32_t *states =
        memset(g_new(uint32_t, slots / 16 + 1), 0xaa, (slots / 16 + 1) * sizeof *states);
    uint64_t *keys = g_new(uint64_t, slots), *values = g_new(uint64_t, slots),
             *places = g_new(uint64_t, list->len), used = 0;
    for (uint32_t i = 0; i < slots; i++)
        keys[i] = values[i] = rng_next(random) >> rng_between(random, 0, 63);
    for (uint32_t begin = 0, end = 0; begin < list->len; begin = end) {
        while (end < list->len && kmers[end].hash == kmers[begin].hash)
            end++;
        const uint64_t rest = kmers[begin].hash >> bits;
        const bool is_single = end == begin + 1 && !rng_one_in(random, 16);
        uint32_t slot = (uint32_t)(rest % slots);
        for (uint32_t step = 1; (states[slot / 16] >> slot % 16 * 2 & 2) == 0; step++)
            slot = (slot + step) % slots;
        states[slot / 16] ^= 2U << slot % 16 * 2;
        keys[slot] = rest << 1 | is_single;
        values[slot] = is_single ? kmers[begin].place : used << 32 | (end - begin);
        for (uint32_t i = begin; !is_single && i < end; i++)
            places[used++] = kmers[i].place;
    }
    return (alnplug_minimizer_bucket){states, keys, values, places, slots, (uint32_t)used};
}

small_minimizers *small_minimizers_new(rng *random, int target_length,
                                       alnplug_minimap2_index shape) {
    small_minimizers *g = g_new(small_minimizers, 1);
    const uint32_t count = 1U << shape.bucket_bits;
    alnplug_minimizer_bucket *buckets = g_new(alnplug_minimizer_bucket, count);
    *g = (small_minimizers){.index = {sizeof shape, 2, shape.flags, shape.k, shape.w,
                                      shape.bucket_bits, buckets, g->targets, SMALL_TARGETS},
                            .target_length = target_length,
                            .text = g_malloc0((gsize)target_length * SMALL_TARGETS)};
    write_repeats(random, g->text, target_length * SMALL_TARGETS);
    GArray **by_bucket = g_new(GArray *, count);
    for (uint32_t i = 0; i < count; i++)
        by_bucket[i] = g_array_new(FALSE, FALSE, sizeof(kmer));
    for (uint32_t i = 0; i < SMALL_TARGETS; i++) {
        g->targets[i] = (alnplug_chain_target){(uint32_t)target_length, (i + 1) % SMALL_TARGETS};
        list_kmers(g, i, by_bucket);
    }
    for (uint32_t i = 0; i < count; i++) {
        buckets[i] = make_bucket(random, by_bucket[i], shape.bucket_bits);
        g_array_unref(by_bucket[i]);
    }
    g_free((void *)by_bucket);
    return g;
}

void small_minimizers_free(small_minimizers *genome) {
    for (uint32_t i = 0; i < 1U << genome->index.bucket_bits; i++) {
        const alnplug_minimizer_bucket *b = &genome->index.buckets[i];
        g_free((void *)b->states);
        g_free((void *)b->keys);
        g_free((void *)b->values);
        g_free((void *)b->places);
    }
    g_free((void *)genome->index.buckets);
    g_free(genome->text);
    g_free(genome);
}
