/* One thread's memory, kept between batches. */
#ifndef CPU_WORKSPACE_H
#define CPU_WORKSPACE_H

#include "ops/pairwise/cpu/sweep.h"

#define PAIRS_AT_ONCE 1024

typedef struct buffer {
    void *data;
    size_t bytes;
} buffer;

typedef struct workspace {
    struct workspace *next;
    const isa *isa;
    int64_t budget; /* what its buffers may keep, in all */
    const request *request;
    buffer letters, columns, stripes, history, cigar;
    sweep sweep;
    size_t pair_count;
    pair pairs[PAIRS_AT_ONCE];
    pair *order[PAIRS_AT_ONCE];
} workspace;

/* Returns at least so many aligned bytes, or NULL. Earlier contents may be lost. */
void *buffer_reserve(buffer *b, int64_t bytes);

/* Frees the buffers if they hold more than `keep` in all. */
void workspace_trim(workspace *w, int64_t keep);

static inline int lanes_for(const workspace *w, int bytes) {
    return w->isa->vector_bytes / bytes;
}

#endif
