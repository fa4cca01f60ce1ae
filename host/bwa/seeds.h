/* A chunk's seeds, from the plugin. They take much memory, so a large chunk gets them a slice at a
 * time. */
#ifndef BWA_SEEDS_H
#define BWA_SEEDS_H

#include "stock.h"

#include <alnplug/bwa_seed.h>
#include <glib.h>

typedef struct seeder {
    alnplug_adapter *adapter;
    alnplug_bwa_seed_params params;
} seeder;

/* Those of reads [begin, end) of a chunk. */
typedef struct seed_slice {
    size_t begin, end;
    alnplug_bwa_seed_hit *hits; /* one for each read of the chunk */
    GPtrArray *blocks;
    bool wants_check; /* against BWA's own */
} seed_slice;

/* As alnplug_adapter_register(). */
alnplug_status seeder_start(seeder *s, alnplug_adapter *adapter, const mem_opt_t *o,
                            const bwt_t *bwt, alnplug_message *message);

alnplug_bwa_seed_params seed_params_of(const mem_opt_t *o, const bwt_t *bwt);

/* Replaces the slice, which starts at zero, with the next. Its reads are turned into BWA's codes. A
 * read that the plugin did not seed has another status than ALNPLUG_OK. */
void seed_next_slice(const seeder *s, bseq1_t *reads, size_t count, int threads, seed_slice *slice);
void seed_slice_clear(seed_slice *slice);

/* Whether BWA finds the same seeds and positions. */
bool seeds_are_stock(const mem_opt_t *o, const bwaidx_t *index, const bseq1_t *read,
                     const alnplug_bwa_seed_hit *hit);

#endif
