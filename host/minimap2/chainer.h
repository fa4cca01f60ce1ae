/* Having the plugin chain reads against one part of an index. */
#ifndef MINIMAP2_CHAINER_H
#define MINIMAP2_CHAINER_H

#include "stock.h"

#include <alnplug/minimap2_chain.h>

typedef struct chainer chainer;

/* NULL, or why only minimap2 can chain under these options. */
const char *chainer_objection(const mm_mapopt_t *o);

/* Registers the index. After ALNPLUG_INVALID it is damaged, and after any other failure minimap2
 * must chain. */
alnplug_status chainer_new(alnplug_adapter *adapter, const mm_idx_t *index, const mm_mapopt_t *o,
                           chainer **made, alnplug_message *message);

/* NULL is ignored. */
void chainer_free(chainer *c);

/* Returns the use of the hits, whose arrays go to the blocks. */
int chainer_run(const chainer *c, const mm_bseq1_t *reads, int count,
                alnplug_minimap2_chain_hit *hits, alnplug_blocks *blocks);

/* The same on the cpu plugin, for a read that a GPU has found too large. */
int chainer_retry(const chainer *c, const mm_bseq1_t *read, alnplug_minimap2_chain_hit *hit,
                  alnplug_blocks *blocks);

#endif
