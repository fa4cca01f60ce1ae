/* Reading one job of a batch, and writing its hits. */
#ifndef PAIRWISE_JOB_H
#define PAIRWISE_JOB_H

#include "runtime/sized.h"
#include "spec.h"

#define NO_BAND (1 << 30)

typedef struct job {
    alnplug_sequence query;
    alnplug_sequence target; /* of a search, only the length is set: that of its longest target */
    uint32_t first_target, target_count, strands; /* of a search */
    bool is_banded;
    int32_t band_low, band_high; /* within +-NO_BAND, which they are without a band */
    int32_t min_score;           /* INT32_MIN without one */
    int32_t initial_score;
} job;

/* Any status but ALNPLUG_OK belongs in the job's hits. */
alnplug_status job_read(const pairwise_request *r, uint64_t index, job *out,
                        alnplug_message *message);

/* A job that passes also does with shorter sequences. */
alnplug_status job_check_limits(const pairwise_request *r, const job *j, alnplug_message *message);

/* The most cells that one query position of the job has. */
static inline int64_t job_width(const job *j) {
    const int64_t band = (int64_t)j->band_high - j->band_low + 1;
    return band < j->target.length ? band : j->target.length;
}

/* `rank` counts from 0 to r->top. */
static inline void hit_write(const pairwise_request *r, uint64_t index, uint32_t rank,
                             const alnplug_hit *hit) {
    void *slot = r->base.hits + (index * r->top + rank) * r->base.hit_stride;
    if (r->base.hit_stride == sizeof *hit)
        *(alnplug_hit *)slot = *hit;
    else
        sized_copy_out(slot, r->base.hit_stride, hit, sizeof *hit);
}

/* Gives the job's hits from `rank` on a status, and nothing else. */
void hits_fill(const pairwise_request *r, uint64_t index, uint32_t rank, alnplug_status status);

/* The order of a search's hits. Any hit comes before a slot without one. */
bool hit_precedes(const alnplug_hit *a, const alnplug_hit *b);
int hit_order(const void *a, const void *b); /* the same, for qsort() */

#endif
