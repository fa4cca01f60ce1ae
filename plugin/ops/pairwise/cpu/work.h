/* What a thread holds while it runs a range of pairwise jobs. */
#ifndef PAIRWISE_CPU_WORK_H
#define PAIRWISE_CPU_WORK_H

#include "sweep.h"

#define PAIRS_AT_ONCE 1024

typedef struct pair_work {
    const pairwise_request *request;
    sweeper *const *sweepers;
    const isa *isa;
    int vector_bytes;
    int64_t budget;
    buffer *letters, *columns, *stripes, *tops, *history, *screen,
        *cigar; /* of the thread's workspace */
    sweep sweep;
    size_t pair_count;
    pair pairs[PAIRS_AT_ONCE];
    pair *order[PAIRS_AT_ONCE];
    matrix_lookup lookup;
} pair_work;

static inline int lanes_for(const pair_work *w, int bytes) {
    return w->vector_bytes / bytes;
}

#endif
