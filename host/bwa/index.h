/* Loading an index that `bwa index` made, from its files or from where `bwa shm` put it. */
#ifndef BWA_INDEX_H
#define BWA_INDEX_H

#include "options.h"

bwaidx_t *index_load(const mem_options *o, GError **error);

/* NULL is ignored. */
void index_free(bwaidx_t *index);

#endif
