/* Mapping by minimap2's own pipeline, which takes fragments of several reads too. If the adapter is
 * on, its loop over reads runs as fibers. */
#ifndef MINIMAP2_FRAGMENTS_H
#define MINIMAP2_FRAGMENTS_H

#include "stock.h"

WRAPPED(mm_map_file_frag);

int fragments_map(alnplug_adapter *adapter, const mm_idx_t *index, int file_count,
                  const char **paths, const mm_mapopt_t *o, int threads);

/* Completes a loop over reads, and runs it. */
void run_fibers(alnplug_adapter *adapter, alnplug_loop loop);

/* A read's bases, as they count against the memory of those under way. */
uint64_t weight_of(const mm_mapopt_t *o, const mm_bseq1_t *read);

#endif
