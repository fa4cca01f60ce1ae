/* The reads that BWA aligns at one time. Insert sizes are estimated from each chunk, so chunks end
 * exactly where bwa mem's do. */
#ifndef BWA_CHUNK_H
#define BWA_CHUNK_H

#include "io/mates.h"
#include "options.h"

#define CHUNK_READER_FLAGS (READER_ANY_LETTER | READER_LENIENT | READER_HEADERS | READER_AS_BWA)

typedef struct chunk {
    GArray *sequences; /* of bseq1_t, mates side by side; bases and qualities end in no NUL */
    GPtrArray *text;   /* the reads that they point into */
} chunk;

/* NULL at the end of the reads, and on an error. */
chunk *chunk_read(const mem_options *o, mates *in, GError **error);

void chunk_free(chunk *c);

#endif
