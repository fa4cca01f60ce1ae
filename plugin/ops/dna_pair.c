#include "dna_pair.h"

#include "ops/pairwise/spec.h"
#include "runtime/message.h"
#include "runtime/sized.h"
#include "runtime/util.h"

#include <stdlib.h>
#include <string.h>

#define KSW2_FLAGS                                                                                 \
    (ALNPLUG_KSW2_SCORE_ONLY | ALNPLUG_KSW2_RIGHT | ALNPLUG_KSW2_APPROX_MAX |                      \
     ALNPLUG_KSW2_EXTEND | ALNPLUG_KSW2_REVERSE_CIGAR)
#define NARROWEST_WORK 128
#define BWA_FIELD_LIMIT (1 << 24)
#define ALIGN2_WORD_LIMIT 32000

#define DECLINE(message, why) FAIL(message, ALNPLUG_UNSUPPORTED, "%s", why)

unsigned mimic_family(uint32_t operation) {
    if (operation >= ALNPLUG_KSW2_EXTZ2 && operation <= ALNPLUG_KSW2_EXTS2)
        return MIMICS_KSW2;
    return operation >= ALNPLUG_BWA_EXTEND2 && operation <= ALNPLUG_BWA_ALIGN2 ? MIMICS_BWA : 0;
}

const void *mimic_extension(unsigned families, const char *name, uint32_t version) {
    static const alnplug_extension ksw2 = {sizeof ksw2, ALNPLUG_KSW2_VERSION},
                                   bwa = {sizeof bwa, ALNPLUG_BWA_VERSION};
    if (families & MIMICS_KSW2 && strcmp(name, ALNPLUG_KSW2_NAME) == 0 && version <= ksw2.version)
        return &ksw2;
    if (families & MIMICS_BWA && strcmp(name, ALNPLUG_BWA_NAME) == 0 && version <= bwa.version)
        return &bwa;
    return NULL;
}

static alnplug_status take_scoring(mimic *m, const int8_t *matrix, const int8_t *reserved,
                                   alnplug_message *message) {
    if (memcmp(reserved, (const int8_t[7]){0}, 7) != 0)
        return DECLINE(message, "the params' reserved bytes are not zero");
    for (int i = 0; i < 2; i++)
        if (min64(m->gaps[i].open, m->gaps[i].extend) < 0 ||
            max64(m->gaps[i].open, m->gaps[i].extend) > INT16_MAX)
            return DECLINE(message, "a gap cost is negative, or past 32,767");
    m->lowest = INT8_MAX;
    for (int i = 0; i < MIMIC_LETTERS * MIMIC_LETTERS; i++) {
        m->matrix[i] = matrix[i];
        m->highest = (int)max64(m->highest, matrix[i]);
        m->lowest = (int)min64(m->lowest, matrix[i]);
    }
    return ALNPLUG_OK;
}

static void keep_three_scores(mimic *m) {
    const int8_t match = m->matrix[0], mismatch = m->matrix[1], last = m->matrix[24];
    const int extend = m->gaps[m->operation == ALNPLUG_KSW2_EXTD2].extend;
    for (int t = 0; t < MIMIC_LETTERS; t++)
        for (int q = 0; q < MIMIC_LETTERS; q++)
            m->matrix[t * MIMIC_LETTERS + q] =
                (int8_t)(t == LETTER_N || q == LETTER_N ? (last != 0 ? last : -extend)
                         : t == q                       ? match
                                                        : mismatch);
}

static alnplug_status read_ksw2(const void *params, mimic *m, alnplug_message *message) {
    alnplug_ksw2_params in;
    TRY(sized_read(LAYOUT_THROUGH(alnplug_ksw2_params, reserved), &in, params, message));
    if (in.flags & ~(uint32_t)ALNPLUG_KSW2_WHOLE_MATRIX)
        return DECLINE(message, "unknown flags in alnplug_ksw2_params");
    m->flags = in.flags;
    m->gaps[0] = in.gap;
    m->gaps[1] = in.gap2;
    TRY(take_scoring(m, in.matrix, in.reserved, message));
    if (m->operation == ALNPLUG_KSW2_EXTZ2 && first_cost(in.gap2) != 0)
        return FAIL(message, ALNPLUG_INVALID, "extz2 has no second gap piece");
    if (in.gap.extend <= in.gap2.extend ||
        (m->operation != ALNPLUG_KSW2_EXTZ2 && first_cost(in.gap) >= first_cost(in.gap2)) ||
        (m->operation == ALNPLUG_KSW2_EXTS2 && in.gap2.extend != 0))
        return DECLINE(message, "the gap costs are not ones that ksw2 is exact for");
    if (m->lowest < -2 * first_cost(in.gap) || in.matrix[0] < 0 ||
        first_cost(in.gap) + first_cost(in.gap2) > INT8_MAX + 1 ||
        (m->operation == ALNPLUG_KSW2_EXTZ2 && m->highest + 2 * first_cost(in.gap) > INT8_MAX))
        return DECLINE(message, "the scoring does not fit ksw2's 8 bits");
    if (!(in.flags & ALNPLUG_KSW2_WHOLE_MATRIX))
        keep_three_scores(m);
    return ALNPLUG_OK;
}

static alnplug_status read_bwa(const void *params, mimic *m, alnplug_message *message) {
    alnplug_bwa_params in;
    TRY(sized_read(LAYOUT_THROUGH(alnplug_bwa_params, reserved), &in, params, message));
    if (in.flags != 0)
        return DECLINE(message, "unknown flags in alnplug_bwa_params");
    m->gaps[0] = in.deletion;
    m->gaps[1] = in.insertion;
    TRY(take_scoring(m, in.matrix, in.reserved, message));
    if (in.deletion.extend == 0 || in.insertion.extend == 0 || m->highest == 0)
        return DECLINE(message, "a gap extends at no cost, or no score is positive");
    if (m->operation == ALNPLUG_BWA_ALIGN2 &&
        (m->lowest >= 0 || in.insertion.open == 0 ||
         max64(first_cost(in.deletion), first_cost(in.insertion)) > INT8_MAX))
        return DECLINE(message, "the scoring is not one that ksw_align2 is exact for");
    return ALNPLUG_OK;
}

alnplug_status mimic_read(const alnplug_batch *batch, mimic *out, alnplug_message *message) {
    *out = (mimic){.operation = batch->operation};
    const bool is_ksw2 = mimic_family(batch->operation) == MIMICS_KSW2;
    TRY(is_ksw2 ? read_ksw2(batch->params, out, message) : read_bwa(batch->params, out, message));
    TRY(sized_check(is_ksw2 ? LAYOUT_THROUGH(alnplug_ksw2_job, acceptors)
                            : LAYOUT_THROUGH(alnplug_bwa_job, min_score),
                    batch->job_stride, message));
    return sized_check(is_ksw2 ? LAYOUT_THROUGH(alnplug_ksw2_hit, is_full)
                               : LAYOUT_THROUGH(alnplug_bwa_hit, second_target_end),
                       batch->hit_stride, message);
}

static alnplug_status check_ksw2_job(const mimic *m, alnplug_ksw2_job *j,
                                     alnplug_message *message) {
    if (j->flags & ~(uint32_t)KSW2_FLAGS)
        return DECLINE(message, "the job has unknown flags");
    if (m->operation == ALNPLUG_KSW2_EXTS2 ? j->band >= 0
                                           : j->donors != NULL || j->acceptors != NULL)
        return FAIL(message, ALNPLUG_INVALID, "exts2 has no band, and the others no splice sites");
    if (max64(llabs(j->zdrop), llabs(j->end_bonus)) > ALNPLUG_SCORE_LIMIT)
        return DECLINE(message, "zdrop or end_bonus is past 2^29");
    j->band = j->band >= 0 ? j->band : INT32_MAX;

    return ALNPLUG_OK;
}

/* No gap longer than this can pay. */
static int64_t useful_band(const mimic *m, const alnplug_bwa_job *j, alnplug_gap gap) {
    const int64_t gain = (int64_t)j->query.length * m->highest + j->end_bonus - gap.open;
    return max64(gain / gap.extend + 1, 1);
}

static alnplug_status check_bwa_job(const mimic *m, alnplug_bwa_job *j, alnplug_message *message) {
    const bool extends = m->operation == ALNPLUG_BWA_EXTEND2,
               is_local = m->operation == ALNPLUG_BWA_ALIGN2;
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
    const int64_t step =
        max64(max64(m->highest, -m->lowest), max64(m->gaps[0].extend, m->gaps[1].extend));
    if (step * (columns + rows) > ALNPLUG_SCORE_LIMIT / 2 ||
        (is_local && m->highest * min64(columns, rows) > ALIGN2_WORD_LIMIT))
        return DECLINE(message, "the score could overflow");
    if (extends)
        j->band = (int32_t)min64(
            j->band, min64(useful_band(m, j, m->gaps[0]), useful_band(m, j, m->gaps[1])));
    else if (is_local)
        j->band = INT32_MAX;
    return ALNPLUG_OK;
}

int64_t mimic_width(const mimic *m, const mimic_job *j) {
    if (mimic_family(m->operation) == MIMICS_KSW2)
        return min64(min64(j->query.length, j->target.length), j->band + 1L);
    return min64(j->query.length, 2L * j->band + 1);
}

int64_t mimic_most_work(const request *r) {
    int64_t most = 0;
    for (uint64_t i = 0; i < r->job_count; i++) {
        const mimic_job *j = (const mimic_job *)(r->jobs + i * r->job_stride);
        const int64_t shorter = min64(min64(j->query.length, j->target.length), MIMIC_MAX_LENGTH),
                      longer = max64(j->query.length, j->target.length);
        const bool has_band = j->band >= 0 && r->mimic.operation != ALNPLUG_BWA_ALIGN2;
        most = max64(most, max64(shorter * (has_band ? min64(longer, 2L * j->band + 1) : longer),
                                 NARROWEST_WORK * longer));
    }
    return most;
}

alnplug_status mimic_job_read(const request *r, uint64_t index, mimic_job *out,
                              alnplug_message *message) {
    const mimic *m = &r->mimic;
    const bool is_ksw2 = mimic_family(m->operation) == MIMICS_KSW2;
    if (!sized_copy_in(out, is_ksw2 ? sizeof out->ksw2 : sizeof out->bwa,
                       r->jobs + index * r->job_stride, r->job_stride))
        return DECLINE(message, "the job sets a field that this plugin does not know");
    TRY(request_check_sequence(&r->queries, out->query, "the query", message));
    TRY(request_check_sequence(&r->targets, out->target, "the target", message));
    const int64_t longer = max64(out->query.length, out->target.length);
    if ((out->query.flags | out->target.flags) != 0 ||
        min64(out->query.length, out->target.length) == 0)
        return DECLINE(message, "a sequence is empty, or has flags");
    if (longer > MIMIC_MAX_LENGTH)
        return FAIL(message, ALNPLUG_TOO_LARGE, "a sequence is past the limit of 2^22 symbols");
    TRY(is_ksw2 ? check_ksw2_job(m, &out->ksw2, message) : check_bwa_job(m, &out->bwa, message));
    out->band = (int32_t)min64(out->band, longer);
    if (mimic_width(m, out) * longer > MIMIC_MAX_CELLS)
        return FAIL(message, ALNPLUG_TOO_LARGE, "the job is past the limit of 2^32 cells");
    return ALNPLUG_OK;
}

void mimic_hit_write(const request *r, uint64_t index, const mimic_hit *hit) {
    const bool is_ksw2 = mimic_family(r->mimic.operation) == MIMICS_KSW2;
    sized_copy_out(r->hits + index * r->hit_stride, r->hit_stride, hit,
                   is_ksw2 ? sizeof hit->ksw2 : sizeof hit->bwa);
}

void mimic_letters(const pool *p, alnplug_sequence s, uint8_t *restrict out) {
    if (!p->holds_letters) {
        for (uint32_t i = 0; i < s.length; i++)
            out[i] = (uint8_t)pool_letter(p, s.offset + i);
        return;
    }
    const uint8_t *restrict codes = p->data + s.offset;
    for (size_t i = 0; i < s.length; i++)
        out[i] = codes[i] < LETTER_N ? codes[i] : LETTER_N;
}
