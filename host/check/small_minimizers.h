/* A made-up genome of a few targets, and an index of all its k-mers in minimap2's layout. */
#ifndef CHECK_SMALL_MINIMIZERS_H
#define CHECK_SMALL_MINIMIZERS_H

#include "random.h"

#include <alnplug/minimap2_chain.h>

#define SMALL_TARGETS 3

typedef struct small_minimizers {
    alnplug_minimap2_index index;
    alnplug_chain_target targets[SMALL_TARGETS];
    int target_length;
    uint8_t *text; /* the targets, one after another, as bases from 0 to 3 */
} small_minimizers;

/* `shape` gives the flags, k, w and bucket_bits. */
small_minimizers *small_minimizers_new(rng *random, int target_length,
                                       alnplug_minimap2_index shape);
void small_minimizers_free(small_minimizers *genome);

#endif
