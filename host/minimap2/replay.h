/* Mapping a read whose chains are known. minimap2's own function runs, but its sketch and look-up
 * find nothing, and its chaining returns the plugin's chains. */
#ifndef MINIMAP2_REPLAY_H
#define MINIMAP2_REPLAY_H

#include "stock.h"

#include <alnplug/minimap2_chain.h>

typedef struct mapped_read {
    int count;
    mm_reg1_t *regions;
    int repeat_length; /* -1 if minimap2 has passed the read over */
    int fragment_gap;
    bool differs; /* from the plugin, under ALNPLUG_USE_BOTH */
} mapped_read;

/* `use` is that of the hit, which may be a refusal. */
mapped_read replay_read(const mm_idx_t *index, const mm_mapopt_t *o, const mm_bseq1_t *read,
                        const alnplug_minimap2_chain_hit *hit, int use);

#endif
