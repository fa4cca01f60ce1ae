/* The operations of bwa.h, as every plugin reads them, and what every plugin declines. */
#ifndef BWA_ALIGN_SPEC_H
#define BWA_ALIGN_SPEC_H

#include "ops/dna_pair.h"

#include <alnplug/bwa.h>

extern const operation_spec bwa_align_spec;

/* Any status but ALNPLUG_OK belongs in the job's hit. EXTEND2's band comes narrowed, as bwa.h says,
 * and ALIGN2's holds every cell. */
alnplug_status bwa_align_job_read(const dna_request *r, uint64_t index, alnplug_bwa_job *out,
                                  alnplug_message *message);

/* The most cells that the band of a job that was read holds in one row. */
static inline int64_t bwa_align_width(const alnplug_bwa_job *j) {
    return min64(j->query.length, 2L * j->band + 1);
}

/* The columns of an ALIGN2 job, with the padding that scores 0. */
static inline int align2_columns(const alnplug_bwa_job *j) {
    return (int)round_up(j->query.length, j->flags & ALNPLUG_BWA_BYTES ? 16 : 8);
}

/* The score that an ALIGN2 job must stay below. */
static inline int align2_ceiling(const dna_scoring *s, uint32_t flags) {
    return flags & ALNPLUG_BWA_BYTES ? UINT8_MAX + s->lowest : INT16_MAX;
}

#endif
