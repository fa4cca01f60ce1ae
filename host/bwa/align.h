/* Giving a chunk to libbwa, with its loops over reads run as fibers. */
#ifndef BWA_ALIGN_H
#define BWA_ALIGN_H

#include "chunk.h"

/* Gives each read its SAM. `earlier` is the number of reads in the chunks before. */
void chunk_align(chunk *c, const mem_options *o, const bwaidx_t *index, int64_t earlier);

#endif
