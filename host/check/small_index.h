/* A BWA index of a made-up genome, built by plain sorting. */
#ifndef CHECK_SMALL_INDEX_H
#define CHECK_SMALL_INDEX_H

#include "random.h"

#include <alnplug/bwa_seed.h>
#include <glib.h>

typedef struct small_index {
    uint8_t *text; /* both strands */
    int length;
    alnplug_bwa_index index;
} small_index;

/* The genome is that of repeats.h. */
small_index *small_index_new(rng *random, int genome_length, uint32_t sample_interval);
void small_index_free(small_index *s);

#endif
