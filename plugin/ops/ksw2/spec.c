#include "spec.h"

#include "runtime/message.h"

#include <stdlib.h>

#define KSW2_FLAGS                                                                                 \
    (ALNPLUG_KSW2_SCORE_ONLY | ALNPLUG_KSW2_RIGHT | ALNPLUG_KSW2_APPROX_MAX |                      \
     ALNPLUG_KSW2_EXTEND | ALNPLUG_KSW2_REVERSE_CIGAR)

static void keep_three_scores(dna_scoring *scoring) {
    const int8_t match = scoring->matrix[0], mismatch = scoring->matrix[1],
                 last = scoring->matrix[24];
    const int extend = scoring->gaps[scoring->operation == ALNPLUG_KSW2_EXTD2].extend;
    for (int t = 0; t < DNA_LETTERS; t++)
        for (int q = 0; q < DNA_LETTERS; q++)
            scoring->matrix[t * DNA_LETTERS + q] =
                (int8_t)(t == LETTER_N || q == LETTER_N ? (last != 0 ? last : -extend)
                         : t == q                       ? match
                                                        : mismatch);
}

static alnplug_status read_params(const void *params, dna_scoring *scoring,
                                  alnplug_message *message) {
    alnplug_ksw2_params in;
    TRY(sized_read(LAYOUT_THROUGH(alnplug_ksw2_params, reserved), &in, params, message));
    if (in.flags & ~(uint32_t)ALNPLUG_KSW2_WHOLE_MATRIX)
        return DECLINE(message, "unknown flags in alnplug_ksw2_params");
    scoring->flags = in.flags;
    scoring->gaps[0] = in.gap;
    scoring->gaps[1] = in.gap2;
    TRY(dna_read_matrix(scoring, in.matrix, in.reserved, message));
    if (scoring->operation == ALNPLUG_KSW2_EXTZ2 && first_cost(in.gap2) != 0)
        return FAIL(message, ALNPLUG_INVALID, "extz2 has no second gap piece");
    if (in.gap.extend <= in.gap2.extend ||
        (scoring->operation != ALNPLUG_KSW2_EXTZ2 && first_cost(in.gap) >= first_cost(in.gap2)) ||
        (scoring->operation == ALNPLUG_KSW2_EXTS2 && in.gap2.extend != 0))
        return DECLINE(message, "the gap costs are not ones that ksw2 is exact for");
    if (scoring->lowest < -2 * first_cost(in.gap) || in.matrix[0] < 0 ||
        first_cost(in.gap) + first_cost(in.gap2) > INT8_MAX + 1 ||
        (scoring->operation == ALNPLUG_KSW2_EXTZ2 &&
         scoring->highest + 2 * first_cost(in.gap) > INT8_MAX))
        return DECLINE(message, "the scoring does not fit ksw2's 8 bits");
    if (!(in.flags & ALNPLUG_KSW2_WHOLE_MATRIX))
        keep_three_scores(scoring);
    return ALNPLUG_OK;
}

static alnplug_status read_batch(const alnplug_batch *batch, registry *indexes, request *base,
                                 alnplug_message *message) {
    (void)indexes;
    dna_request *out = (dna_request *)base;
    out->scoring.operation = batch->operation;
    base->block_contents = "CIGARs";
    TRY(read_params(batch->params, &out->scoring, message));
    return dna_read_pools(batch, LAYOUT_THROUGH(alnplug_ksw2_job, acceptors),
                          LAYOUT_THROUGH(alnplug_ksw2_hit, is_full), out, message);
}

static alnplug_status check_job(const dna_scoring *scoring, alnplug_ksw2_job *j,
                                alnplug_message *message) {
    if (j->flags & ~(uint32_t)KSW2_FLAGS)
        return DECLINE(message, "the job has unknown flags");
    if (scoring->operation == ALNPLUG_KSW2_EXTS2 ? j->band >= 0
                                                 : j->donors != NULL || j->acceptors != NULL)
        return FAIL(message, ALNPLUG_INVALID, "exts2 has no band, and the others no splice sites");
    if (max64(llabs(j->zdrop), llabs(j->end_bonus)) > ALNPLUG_SCORE_LIMIT)
        return DECLINE(message, "zdrop or end_bonus is past 2^29");
    j->band = j->band >= 0 ? j->band : INT32_MAX;
    return ALNPLUG_OK;
}

alnplug_status ksw2_job_read(const dna_request *r, uint64_t index, alnplug_ksw2_job *out,
                             alnplug_message *message) {
    TRY(dna_job_read(r, index, (dna_job *)out, message));
    TRY(check_job(&r->scoring, out, message));
    out->band = (int32_t)min64(out->band, max64(out->query.length, out->target.length));
    return dna_check_cells((dna_job *)out, ksw2_width(out), message);
}

static void explain(const request *r, uint64_t index, alnplug_message *message) {
    if (ksw2_job_read((const dna_request *)r, index, &(alnplug_ksw2_job){0}, message) == ALNPLUG_OK)
        dna_explain_valid(r, index, message);
}

static int64_t job_cost(const request *r, uint64_t index) {
    const dna_job *j = request_job(r, index);
    return dna_job_cost(j, j->band);
}

const operation_spec ksw2_spec = {
    .first_operation = ALNPLUG_KSW2_EXTZ2,
    .last_operation = ALNPLUG_KSW2_EXTS2,
    .extension = ALNPLUG_KSW2_NAME,
    .table = &(const alnplug_extension){sizeof(alnplug_extension), ALNPLUG_KSW2_VERSION},
    .request_bytes = sizeof(dna_request),
    .read = read_batch,
    .explain = explain,
    .job_cost = job_cost};
