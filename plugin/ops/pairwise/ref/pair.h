/* The answers of the ABI for one pair, in plain scalar code. */
#ifndef PAIRWISE_REF_PAIR_H
#define PAIRWISE_REF_PAIR_H

#include "ops/pairwise/job.h"

typedef struct pair {
    const pairwise_request *request;
    const job *job;
    alnplug_sequence query, target;
} pair;

/* Sets the status, the score, the ends and the fields of an extension. False if out of memory. */
bool pair_find_end(const pair *p, alnplug_hit *hit);

/* Sets the begins and cigar_count of a hit from pair_find_end(), and returns the CIGAR, which the
 * caller frees. It keeps within `memory` bytes if it can. NULL if out of memory. */
uint32_t *pair_trace(const pair *p, int64_t memory, alnplug_hit *hit);

#endif
