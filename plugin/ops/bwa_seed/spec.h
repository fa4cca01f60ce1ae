/* What all plugins share of bwa_seed.h. */
#ifndef BWA_SEED_SPEC_H
#define BWA_SEED_SPEC_H

#include "index.h"
#include "runtime/pool.h"
#include "runtime/task.h"

typedef struct seed_request {
    request base;
    pool reads;
    seed_rules rules;
} seed_request;

extern const operation_spec bwa_seed_spec;

static inline const seed_request *seed_request_of(const task *t) {
    return (const seed_request *)t->request;
}

static inline const fm_index *fm_index_of(const task *t) {
    return (const fm_index *)t->request->index;
}

/* Any other status than ALNPLUG_OK refuses the job. */
alnplug_status seed_job_read(const seed_request *r, uint64_t index, alnplug_sequence *read,
                             alnplug_message *message);

/* Sorts a read's seeds, and writes its hit. The caller fills *positions, in the seeds' new order,
 * unless that is NULL: then there are none, or too many, and the job is refused. A failure is the
 * batch's. */
alnplug_status seed_answer(task *t, uint64_t index, found_seed *seeds, size_t count,
                           uint64_t **positions, alnplug_message *message);

#endif
