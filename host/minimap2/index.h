/* minimap2's index: its description for a plugin, and faster forms of three functions on it. */
#ifndef MINIMAP2_INDEX_H
#define MINIMAP2_INDEX_H

#include "stock.h"

#include <alnplug/minimap2_chain.h>

WRAPPED(mm_idx_getseq);
WRAPPED(mm_idx_cal_max_occ);
WRAPPED(mm_idx_stat);

/* For the work on a whole index. */
extern int index_threads;

/* Its buckets are from g_new(), and its targets are left to the caller. */
alnplug_minimap2_index index_describe(const mm_idx_t *index);

/* Before an index is freed. */
void index_forget(void);

#endif
