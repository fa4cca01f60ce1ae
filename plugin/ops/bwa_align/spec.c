#include "spec.h"

#include "runtime/message.h"

#include <stdlib.h>

#define BWA_FIELD_LIMIT (1 << 24)
#define ALIGN2_WORD_LIMIT 32000

static alnplug_status read_params(const void *params, dna_scoring *scoring,
                                  alnplug_message *message) {
    alnplug_bwa_params in;
    TRY(sized_read(LAYOUT_THROUGH(alnplug_bwa_params, reserved), &in, params, message));
    if (in.flags != 0)
        return DECLINE(message, "unknown flags in alnplug_bwa_params");
    scoring->gaps[0] = in.deletion;
    scoring->gaps[1] = in.insertion;
    TRY(dna_read_matrix(scoring, in.matrix, in.reserved, message));
    if (in.deletion.extend == 0 || in.insertion.extend == 0 || scoring->highest == 0)
        return DECLINE(message, "a gap extends at no cost, or no score is positive");
    if (scoring->operation == ALNPLUG_BWA_ALIGN2 &&
        (scoring->lowest >= 0 || in.insertion.open == 0 ||
         max64(first_cost(in.deletion), first_cost(in.insertion)) > INT8_MAX))
        return DECLINE(message, "the scoring is not one that ksw_align2 is exact for");
    return ALNPLUG_OK;
}

static alnplug_status read_batch(const alnplug_batch *batch, registry *indexes, request *base,
                                 alnplug_message *message) {
    (void)indexes;
    dna_request *out = (dna_request *)base;
    out->scoring.operation = batch->operation;
    base->block_contents = batch->operation == ALNPLUG_BWA_GLOBAL2 ? "CIGARs" : NULL;
    TRY(read_params(batch->params, &out->scoring, message));
    return dna_read_pools(batch, LAYOUT_THROUGH(alnplug_bwa_job, min_score),
                          LAYOUT_THROUGH(alnplug_bwa_hit, second_target_end), out, message);
}

/* No gap longer than this can pay. */
static int64_t useful_band(const dna_scoring *scoring, const alnplug_bwa_job *j, alnplug_gap gap) {
    const int64_t gain = (int64_t)j->query.length * scoring->highest + j->end_bonus - gap.open;
    return max64(gain / gap.extend + 1, 1);
}

static alnplug_status check_job(const dna_scoring *scoring, alnplug_bwa_job *j,
                                alnplug_message *message) {
    const bool extends = scoring->operation == ALNPLUG_BWA_EXTEND2,
               is_local = scoring->operation == ALNPLUG_BWA_ALIGN2;
    const uint32_t known = is_local  ? ALNPLUG_BWA_BYTES | ALNPLUG_BWA_SECOND | ALNPLUG_BWA_BEGINS
                           : extends ? 0
                                     : ALNPLUG_BWA_CIGAR;
    const int64_t columns = j->query.length, rows = j->target.length;
    if (j->flags & ~known)
        return DECLINE(message, "the job has unknown flags");
    if ((!extends && (j->initial_score | j->end_bonus | j->zdrop) != 0) ||
        (is_local && j->band != 0) || (!(j->flags & ALNPLUG_BWA_SECOND) && j->min_score != 0))
        return FAIL(message, ALNPLUG_INVALID, "the job sets a field that its operation lacks");
    if (j->min_score < 0 || j->min_score > UINT16_MAX)
        return FAIL(message, ALNPLUG_INVALID, "min_score runs from 0 to 65,535");
    const int32_t fields[] = {j->band, j->initial_score, j->end_bonus, j->zdrop};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        if (llabs(fields[i]) > BWA_FIELD_LIMIT)
            return DECLINE(message, "a field of the job is past 2^24");
    if (extends ? j->initial_score <= 0 || j->band < 0
                : !is_local && j->band < llabs(columns - rows))
        return DECLINE(message, "the band is too narrow, or the initial score is not positive");
    const int64_t step = max64(max64(scoring->highest, -scoring->lowest),
                               max64(scoring->gaps[0].extend, scoring->gaps[1].extend));
    if (step * (columns + rows) > ALNPLUG_SCORE_LIMIT / 2 ||
        (is_local && scoring->highest * min64(columns, rows) > ALIGN2_WORD_LIMIT))
        return DECLINE(message, "the score could overflow");
    if (extends)
        j->band = (int32_t)min64(j->band, min64(useful_band(scoring, j, scoring->gaps[0]),
                                                useful_band(scoring, j, scoring->gaps[1])));
    else if (is_local)
        j->band = INT32_MAX;
    return ALNPLUG_OK;
}

alnplug_status bwa_align_job_read(const dna_request *r, uint64_t index, alnplug_bwa_job *out,
                                  alnplug_message *message) {
    TRY(dna_job_read(r, index, (dna_job *)out, message));
    TRY(check_job(&r->scoring, out, message));
    out->band = (int32_t)min64(out->band, max64(out->query.length, out->target.length));
    return dna_check_cells((dna_job *)out, bwa_align_width(out), message);
}

static void explain(const request *r, uint64_t index, alnplug_message *message) {
    if (bwa_align_job_read((const dna_request *)r, index, &(alnplug_bwa_job){0}, message) ==
        ALNPLUG_OK)
        dna_explain_valid(r, index, message);
}

static int64_t job_cost(const request *r, uint64_t index) {
    const dna_job *j = request_job(r, index);
    return dna_job_cost(j, r->operation != ALNPLUG_BWA_ALIGN2 ? j->band : -1);
}

const operation_spec bwa_align_spec = {
    .first_operation = ALNPLUG_BWA_EXTEND2,
    .last_operation = ALNPLUG_BWA_ALIGN2,
    .extension = ALNPLUG_BWA_NAME,
    .table = &(const alnplug_extension){sizeof(alnplug_extension), ALNPLUG_BWA_VERSION},
    .request_bytes = sizeof(dna_request),
    .read = read_batch,
    .explain = explain,
    .job_cost = job_cost};
