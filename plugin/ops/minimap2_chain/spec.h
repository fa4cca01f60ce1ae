/* What all plugins share of minimap2_chain.h. */
#ifndef MINIMAP2_CHAIN_SPEC_H
#define MINIMAP2_CHAIN_SPEC_H

#include "gpu/minimap2_chain/layout.h"
#include "index.h"
#include "runtime/pool.h"
#include "runtime/task.h"

typedef struct chain_request {
    request base;
    pool reads;
    chain_rules rules;
} chain_request;

extern const operation_spec minimap2_chain_spec;

static inline const chain_request *chain_request_of(const task *t) {
    return (const chain_request *)t->request;
}

static inline const alnplug_minimap2_index *minimizers_of(const task *t) {
    return &((const minimizer_index *)t->request->index)->given;
}

/* Any other status than ALNPLUG_OK refuses the job. */
alnplug_status chain_job_read(const chain_request *r, uint64_t index,
                              alnplug_minimap2_chain_job *job, alnplug_message *message);

/* Writes a read's hit, or refuses it. The caller puts the answer, as layout.h has it, in *words,
 * unless that is NULL. A failure is the batch's. */
alnplug_status chain_answer(task *t, uint64_t index, chain_result result, uint64_t **words,
                            alnplug_message *message);

#endif
