/* minimap2_chain.h, word for word. It shares no step with the other plugins. */
#ifndef MINIMAP2_CHAIN_REF_H
#define MINIMAP2_CHAIN_REF_H

#include "spec.h"

#include <setjmp.h>

typedef struct ref_read {
    const alnplug_minimap2_index *index;
    const chain_rules *rules;
    const uint8_t *bases;
    int length;
    uint32_t name_rank;

    chain_result result;
    alnplug_minimizer *seeds;
    alnplug_anchor *anchors;
    alnplug_chain *chains;

    void **blocks; /* a list, by their first words */
    jmp_buf no_memory;
} ref_read;

/* A zeroed array that lasts as long as the read. */
#define REF_ARRAY(r, type, count) ((type *)ref_allocate(r, (size_t)(count) * sizeof(type)))
void *ref_allocate(ref_read *r, size_t bytes);

typedef struct keyed {
    uint64_t key;
    int index;
} keyed;

void ref_sort(ref_read *r, keyed *items, int count);

static inline uint64_t anchor_key(const alnplug_anchor *a) {
    return (uint64_t)a->target << 32 | a->target_position;
}

/* Finds the seeds and the anchors, which are not sorted yet. */
void ref_find_anchors(ref_read *r);

/* Of an anchor. `from` is -1 if it has no predecessor. */
typedef struct scored {
    int score, from;
} scored;

scored *ref_run_pass(ref_read *r, const chain_pass *pass);

#endif
