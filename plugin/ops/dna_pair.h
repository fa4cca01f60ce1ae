/* What the families ksw2 and bwa_align share. Each job is one call of an aligner's own function:
 * two sequences of A, C, G, T and N, scored by a matrix of 5 x 5, with one hit that may have a
 * CIGAR. */
#ifndef OPS_DNA_PAIR_H
#define OPS_DNA_PAIR_H

#include "gap.h"
#include "runtime/pool.h"
#include "runtime/sized.h"
#include "runtime/task.h"

#define DNA_LETTERS 5
#define TRANSITION 2 /* the bits in which A and G differ, and C and T */
#define DNA_MAX_LENGTH (1 << 22)
#define DNA_MAX_CELLS ((int64_t)1 << 32)

#define DECLINE(message, why) FAIL(message, ALNPLUG_UNSUPPORTED, "%s", why)

/* What the jobs of a batch share. Two of these may be compared as bytes. */
typedef struct dna_scoring {
    uint32_t operation;
    uint32_t flags;
    alnplug_gap gaps[2]; /* ksw2: the two pieces. BWA: deletion and insertion. */
    int highest, lowest; /* score */
    int8_t matrix[28];   /* every score that is in effect, and padding */
} dna_scoring;

typedef struct dna_request {
    request base;
    dna_scoring scoring;
    pool queries, targets;
    size_t job_bytes, hit_bytes; /* of the family's structs in this build */
} dna_request;

/* How the jobs and the hits of both families begin. */
typedef struct __attribute__((may_alias)) dna_job {
    alnplug_sequence query, target;
    uint32_t flags;
    int32_t band; /* once read: never negative, and never past both lengths */
} dna_job;

typedef struct __attribute__((may_alias)) dna_hit {
    alnplug_status status;
    uint32_t cigar_count;
    const uint32_t *cigar;
} dna_hit;

static inline const dna_request *dna_request_of(const task *t) {
    return (const dna_request *)t->request;
}

/* Parts of a spec's `read`. The first takes the params' matrix, once `s` has its gaps. */
alnplug_status dna_read_matrix(dna_scoring *s, const int8_t *matrix, const int8_t *reserved,
                               alnplug_message *message);
alnplug_status dna_read_pools(const alnplug_batch *batch, layout job, layout hit, dna_request *out,
                              alnplug_message *message);

/* Copies a job to the family's struct, and checks its sequences. */
alnplug_status dna_job_read(const dna_request *r, uint64_t index, dna_job *out,
                            alnplug_message *message);

/* `width` is the most cells of one row or anti-diagonal. */
alnplug_status dna_check_cells(const dna_job *j, int64_t width, alnplug_message *message);

/* For the `admit` of a plugin that knows only a match, a mismatch, a score for N, and perhaps one
 * for a transition. The matrix's first row then has them all. */
alnplug_status dna_admit_few_scores(const request *r, bool has_transitions,
                                    alnplug_message *message);

/* For a spec's job_cost. `band` is negative for none. */
int64_t dna_job_cost(const dna_job *j, int32_t band);

/* For a spec's explain, of a job that passed its checks. */
void dna_explain_valid(const request *r, uint64_t index, alnplug_message *message);

/* Writes the family's hit, with a copy of its CIGAR, or refuses the job. A failure is the batch's.
 */
alnplug_status dna_answer(task *t, uint64_t index, dna_hit *hit, alnplug_message *message);

#endif
