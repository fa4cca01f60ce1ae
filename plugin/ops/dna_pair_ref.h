/* Running one job of ksw2 or bwa_align on the ref plugin. */
#ifndef OPS_DNA_PAIR_REF_H
#define OPS_DNA_PAIR_REF_H

#include "cigar.h"
#include "dna_pair.h"

typedef struct dna_pair {
    const dna_scoring *scoring;
    const void *job;               /* the family's */
    const uint8_t *query, *target; /* letters */
    int query_length, target_length;
} dna_pair;

/* Takes the family's zeroed hit, and an empty CIGAR. It gives ALNPLUG_OK, ALNPLUG_UNSUPPORTED if
 * the aligner's own arithmetic would overflow, or ALNPLUG_OUT_OF_MEMORY. */
typedef alnplug_status dna_aligner(const dna_pair *p, void *hit, cigar *path);

typedef struct dna_call {
    dna_aligner *align;
    const void *job;
    void *hit; /* zero, but for the status of reading the job */
} dna_call;

/* Writes the job's hit. A failure is the batch's. */
alnplug_status dna_ref_answer(task *t, uint64_t index, dna_call call, alnplug_message *message);

#endif
