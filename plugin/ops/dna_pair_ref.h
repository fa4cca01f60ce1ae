/* The definitions of the operations in ksw2.h and bwa.h. */
#ifndef OPS_DNA_PAIR_REF_H
#define OPS_DNA_PAIR_REF_H

#include "cigar.h"
#include "runtime/task.h"

typedef struct mimic_pair {
    const mimic *scoring;
    const mimic_job *job;
    const uint8_t *query, *target; /* letters */
    int query_length, target_length;
} mimic_pair;

/* Each takes a zeroed hit and an empty CIGAR. It gives ALNPLUG_OK, ALNPLUG_UNSUPPORTED if the
 * aligner's own arithmetic would overflow, or ALNPLUG_OUT_OF_MEMORY. */
alnplug_status ksw2_align(const mimic_pair *p, alnplug_ksw2_hit *hit, cigar *path);
alnplug_status bwa_align(const mimic_pair *p, alnplug_bwa_hit *hit, cigar *path);

/* Runs one job, and writes its hit. A failure is the batch's. */
alnplug_status run_mimic_job(task *t, uint64_t index, alnplug_message *message);

#endif
