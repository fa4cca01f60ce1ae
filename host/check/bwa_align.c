/* The cases of bwa.h. */
#include "dna_pairs.h"

#include <alnplug/bwa.h>

static void fill_params(rng *random, uint32_t operation, scores s, void *params) {
    (void)random;
    (void)operation;
    alnplug_bwa_params *p = params;
    *p = (alnplug_bwa_params){
        .size = sizeof *p, .deletion = s.gap, .insertion = {7 - s.gap.open / 2, 1}};
    simple_matrix(s.match, -s.mismatch, -s.mismatch, -1, p->matrix);
}

static void fill_job(const job_choices *c, void *job) {
    alnplug_bwa_job *j = job;
    if (c->operation == ALNPLUG_BWA_EXTEND2) {
        j->band = c->band;
        j->initial_score = (int32_t)(c->bits % 150 + 1);
        j->zdrop = c->zdrop;
        j->end_bonus = c->bonus;
    } else if (c->operation == ALNPLUG_BWA_GLOBAL2) {
        j->flags = c->bits % 8 != 0 ? ALNPLUG_BWA_CIGAR : 0;
        j->band = c->band + abs((int)j->query.length - (int)j->target.length);
    } else {
        j->flags = c->bits & (ALNPLUG_BWA_BYTES | ALNPLUG_BWA_SECOND | ALNPLUG_BWA_BEGINS);
        j->min_score = j->flags & ALNPLUG_BWA_SECOND ? c->bonus : 0;
    }
}

static bool agrees(conformance *e, const test *self) {
    (void)self;
    return dna_pairs_agree(
        e, &(dna_pair_cases){ALNPLUG_BWA_NAME, ALNPLUG_BWA_EXTEND2, fill_params, fill_job});
}

const test bwa_align_tests[] = {{"bwa", agrees, {0}}, {NULL, NULL, {0}}};
