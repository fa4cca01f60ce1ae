/* A registered minimap2 index, in the host's memory. */
#ifndef MINIMAP2_CHAIN_INDEX_H
#define MINIMAP2_CHAIN_INDEX_H

#include "runtime/operation.h"

#include <alnplug/minimap2_chain.h>

typedef struct minimizer_index {
    resident base;
    alnplug_minimap2_index given;
} minimizer_index;

extern const index_spec minimizer_index_spec;

enum { SLOT_FILLED = 0, SLOT_EMPTY = 2 };

static inline uint32_t slot_state(const alnplug_minimizer_bucket *b, uint32_t slot) {
    return b->states[slot / 16] >> slot % 16 * 2 & 3;
}

static inline const alnplug_minimizer_bucket *bucket_of(const alnplug_minimap2_index *index,
                                                        uint64_t hash) {
    return &index->buckets[hash & ((1U << index->bucket_bits) - 1)];
}

/* Returns how many places a hash has. */
static inline uint32_t find_places(const alnplug_minimap2_index *index, uint64_t hash,
                                   const uint64_t **places) {
    const alnplug_minimizer_bucket *b = bucket_of(index, hash);
    const uint64_t rest = hash >> index->bucket_bits;
    for (uint32_t slot = (uint32_t)rest, step = 1; b->slot_count > 0; slot += step++) {
        slot &= b->slot_count - 1;
        if (slot_state(b, slot) == SLOT_EMPTY)
            break;
        if (b->keys[slot] >> 1 != rest)
            continue;
        const bool is_single = b->keys[slot] & 1;
        *places = is_single ? &b->values[slot] : &b->places[b->values[slot] >> 32];
        return is_single ? 1 : (uint32_t)b->values[slot];
    }
    return 0;
}

#endif
