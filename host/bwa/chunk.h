/* The reads that BWA aligns at one time. Insert sizes are estimated from each chunk, so chunks end
 * exactly where bwa mem's do. */
#ifndef BWA_CHUNK_H
#define BWA_CHUNK_H

#include "io/mates.h"
#include "options.h"
#include "seeds.h"

#define CHUNK_READER_FLAGS (READER_ANY_LETTER | READER_LENIENT | READER_HEADERS | READER_AS_BWA)

/* Reads that BWA finishes together: a whole chunk, or under -p its single reads or its pairs. */
typedef struct read_group {
    int count;
    bseq1_t *reads;
    mem_alnreg_v *regions;
    mem_pestat_t insert_sizes[4];
} read_group;

typedef struct chunk {
    GArray *sequences; /* of bseq1_t, mates side by side; bases and qualities end in no NUL */
    GPtrArray *text;   /* the reads that they point into */
    /* The aligner's. */
    seed_slice seeds;
    mem_alnreg_v *regions; /* of each read */
    read_group singles, pairs;
} chunk;

/* NULL at the end of the reads, and on an error. */
chunk *chunk_read(const mem_options *o, mates *in, GError **error);

void chunk_free(chunk *c);

#endif
