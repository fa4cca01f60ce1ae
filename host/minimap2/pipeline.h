/* Mapping a file of single reads. Batches pass through four stages at once: reading, chaining on a
 * device, mapping and writing. */
#ifndef MINIMAP2_PIPELINE_H
#define MINIMAP2_PIPELINE_H

#include "stock.h"

/* The adapter must be on. */
void pipeline_map(alnplug_adapter *adapter, const mm_idx_t *index, const char *path,
                  const mm_mapopt_t *o, int threads);

/* Before an index is freed. */
void pipeline_forget_index(void);

#endif
