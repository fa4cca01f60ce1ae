/* A search needs ends and paths only of the hits that it keeps. So a local search with a matrix
 * first screens its targets for their scores alone, in 8 bits, with a target in each lane (Rognes,
 * "Faster Smith-Waterman database searches with inter-sequence SIMD parallelisation", 2011). */
#ifndef PAIRWISE_CPU_SCREEN_H
#define PAIRWISE_CPU_SCREEN_H

#include "cpu/workspace.h"
#include "ops/pairwise/job.h"

enum { SCREEN_HIGH = 254, SCREEN_UNKNOWN = 255 }; /* above each exact score; not screened */

typedef struct screening {
    const pairwise_request *request;
    const job *job;
    int zero;        /* how a score of 0 is stored. It leaves room below for one step. */
    int64_t longest; /* target that is screened; a longer one would leave the other lanes idle */
    uint8_t *query;  /* its letters */
    void *columns;   /* two vectors for each */
    uint8_t *scores; /* for each of the job's targets */
} screening;

typedef void screener(const screening *s);
#define DECLARE_SCREENER(isa, ...) screener screen_##isa;
ISAS(DECLARE_SCREENER)

/* Returns whether each of the job's targets may be among its hits. NULL means that any may. */
const uint8_t *screen_targets(const pairwise_request *r, const job *j, const isa *set,
                              buffer *memory);

#endif
