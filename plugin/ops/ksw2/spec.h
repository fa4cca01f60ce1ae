/* The operations of ksw2.h, as every plugin reads them, and what every plugin declines. */
#ifndef KSW2_SPEC_H
#define KSW2_SPEC_H

#include "ops/dna_pair.h"

#include <alnplug/ksw2.h>

extern const operation_spec ksw2_spec;

/* Any status but ALNPLUG_OK belongs in the job's hit. */
alnplug_status ksw2_job_read(const dna_request *r, uint64_t index, alnplug_ksw2_job *out,
                             alnplug_message *message);

/* The most cells that the band of a job that was read holds in one anti-diagonal. */
static inline int64_t ksw2_width(const alnplug_ksw2_job *j) {
    return min64(min64(j->query.length, j->target.length), j->band + 1L);
}

#endif
