/* The cases of ksw2.h. */
#include "dna_pairs.h"

#include <alnplug/ksw2.h>

static void fill_params(rng *random, uint32_t operation, scores s, void *params) {
    alnplug_ksw2_params *p = params;
    *p = (alnplug_ksw2_params){.size = sizeof *p, .gap = s.gap};
    if (!s.is_usual && rng_one_in(random, 3))
        p->flags = ALNPLUG_KSW2_WHOLE_MATRIX;
    if (operation != ALNPLUG_KSW2_EXTZ2)
        p->gap2 =
            (alnplug_gap){s.gap.open + 20, operation == ALNPLUG_KSW2_EXTD2 ? s.gap.extend - 1 : 0};
    simple_matrix(s.match, -s.mismatch, -s.mismatch / 2, -1, p->matrix);
}

static void fill_job(const job_choices *c, void *job) {
    alnplug_ksw2_job *j = job;
    const bool is_spliced = c->operation == ALNPLUG_KSW2_EXTS2;
    j->flags = (c->bits % 9 == 0 ? ALNPLUG_KSW2_SCORE_ONLY : 0U) |
               (c->bits & (ALNPLUG_KSW2_RIGHT | ALNPLUG_KSW2_APPROX_MAX | ALNPLUG_KSW2_EXTEND |
                           ALNPLUG_KSW2_REVERSE_CIGAR));
    j->band = is_spliced || c->bits % 3 == 0 ? -1 : c->band;
    if (c->bits % 11 < 4) { /* a fill between two anchors, which invites shortcuts */
        j->flags = ALNPLUG_KSW2_APPROX_MAX;
        j->band = -1;
    }
    j->zdrop = c->zdrop;
    j->end_bonus = c->bonus;
    j->donors = is_spliced && c->bits % 5 != 0 ? c->sites[0] : NULL;
    j->acceptors = is_spliced && c->bits % 7 != 0 ? c->sites[1] : NULL;
}

static bool agrees(conformance *e, const test *self) {
    (void)self;
    return dna_pairs_agree(
        e, &(dna_pair_cases){ALNPLUG_KSW2_NAME, ALNPLUG_KSW2_EXTZ2, fill_params, fill_job});
}

const test ksw2_tests[] = {{"ksw2", agrees, {0}}, {NULL, NULL, {0}}};
