/* A checked copy of a batch, apart from its jobs. */
#ifndef PAIRWISE_SPEC_H
#define PAIRWISE_SPEC_H

#include "ops/dna_pair.h"

/* The limits that every bundled plugin states. */
#define MAX_QUERY_LENGTH ((uint32_t)1 << 24)
#define MAX_TARGET_LENGTH (((uint32_t)1 << 30) - 1)
#define MAX_CELLS ((int64_t)1 << 44)
#define MAX_TRACED_CELLS (((int64_t)1 << 38) - 1) /* keeps each CIGAR length within 28 bits */
#define MAX_TOP 65536

struct request {
    mimic
        mimic; /* if it has an operation, only the pools, the arrays and `top` are set beside it */
    int64_t most_work; /* of a mimic's jobs */
    bool is_search;
    uint32_t mode;      /* never SEMIGLOBAL, which becomes GLOBAL with free ends */
    uint32_t free_ends; /* ALNPLUG_FREE_*; in LOCAL mode, both beginnings */
    bool wants_cigar;
    int32_t zdrop, end_bonus;
    scheme scheme;
    pool queries, targets;

    const alnplug_sequence *target_list; /* of a search */
    uint32_t target_count, longest_target;

    const uint8_t *jobs;
    uint8_t *hits;
    uint64_t job_count;
    uint32_t job_stride, hit_stride;
    uint32_t top; /* hits per job */
    void *context;
};

/* `mimics` are the families that the plugin has. */
alnplug_status request_read(const alnplug_batch *batch, unsigned mimics, request *out,
                            alnplug_message *message);

/* Checks a sequence's place and flags. `name` is for the message. */
alnplug_status request_check_sequence(const pool *p, alnplug_sequence s, const char *name,
                                      alnplug_message *message);

/* The most target symbols that a best path of a query can span, when there is no band. It is past
 * MAX_TARGET_LENGTH if the mode or the scoring gives no bound. */
int64_t request_longest_span(const request *r, int64_t query_length);

#endif
