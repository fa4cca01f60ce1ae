/* The reads that BWA aligns at one time. Insert sizes are estimated from each chunk, so chunks end
 * exactly where bwa mem's do. */
#ifndef BWA_CHUNK_H
#define BWA_CHUNK_H

#include "io/reads.h"
#include "options.h"

typedef struct chunk {
    GArray *sequences; /* of bseq1_t, with mates side by side */
    GStringChunk *text;
} chunk;

/* NULL at the end of the reads, and on an error. The second reader may be NULL. */
chunk *chunk_read(const mem_options *o, reader *const *readers, GError **error);

void chunk_free(chunk *c);

#endif
