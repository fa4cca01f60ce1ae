#include "dna_pair.h"

#include "runtime/message.h"

#include <string.h>

#define NARROWEST_WORK 128 /* cells; a device takes as long over a narrower row */

alnplug_status dna_read_matrix(dna_scoring *s, const int8_t *matrix, const int8_t *reserved,
                               alnplug_message *message) {
    if (memcmp(reserved, (const int8_t[7]){0}, 7) != 0)
        return DECLINE(message, "the params' reserved bytes are not zero");
    for (int i = 0; i < 2; i++)
        if (min64(s->gaps[i].open, s->gaps[i].extend) < 0 ||
            max64(s->gaps[i].open, s->gaps[i].extend) > INT16_MAX)
            return DECLINE(message, "a gap cost is negative, or past 32,767");
    s->lowest = INT8_MAX;
    for (int i = 0; i < DNA_LETTERS * DNA_LETTERS; i++) {
        s->matrix[i] = matrix[i];
        s->highest = (int)max64(s->highest, matrix[i]);
        s->lowest = (int)min64(s->lowest, matrix[i]);
    }
    return ALNPLUG_OK;
}

alnplug_status dna_read_pools(const alnplug_batch *batch, layout job, layout hit, dna_request *out,
                              alnplug_message *message) {
    TRY(sized_check(job, batch->job_stride, message));
    TRY(sized_check(hit, batch->hit_stride, message));
    out->job_bytes = job.known;
    out->hit_bytes = hit.known;
    alphabet bases;
    TRY(alphabet_read(NULL, &bases, message));
    TRY(pool_read(batch->queries, &bases, &out->queries, message));
    return pool_read(batch->targets, &bases, &out->targets, message);
}

alnplug_status dna_job_read(const dna_request *r, uint64_t index, dna_job *out,
                            alnplug_message *message) {
    if (!sized_copy_in(out, r->job_bytes, request_job(&r->base, index), r->base.job_stride))
        return DECLINE(message, "the job sets a field that this plugin does not know");
    TRY(pool_check_sequence(&r->queries, out->query, "the query", message));
    TRY(pool_check_sequence(&r->targets, out->target, "the target", message));
    if ((out->query.flags | out->target.flags) != 0 ||
        min64(out->query.length, out->target.length) == 0)
        return DECLINE(message, "a sequence is empty, or has flags");
    if (max64(out->query.length, out->target.length) > DNA_MAX_LENGTH)
        return FAIL(message, ALNPLUG_TOO_LARGE, "a sequence is past the limit of 2^22 symbols");
    return ALNPLUG_OK;
}

alnplug_status dna_check_cells(const dna_job *j, int64_t width, alnplug_message *message) {
    if (width * max64(j->query.length, j->target.length) > DNA_MAX_CELLS)
        return FAIL(message, ALNPLUG_TOO_LARGE, "the job is past the limit of 2^32 cells");
    return ALNPLUG_OK;
}

int64_t dna_job_cost(const dna_job *j, int32_t band) {
    const int64_t shorter = min64(min64(j->query.length, j->target.length), DNA_MAX_LENGTH),
                  longer = max64(j->query.length, j->target.length);
    return max64(shorter * (band >= 0 ? min64(longer, 2L * band + 1) : longer),
                 NARROWEST_WORK * longer);
}

void dna_explain_valid(const request *r, uint64_t index, alnplug_message *message) {
    message_set(message, "%s",
                ((const dna_hit *)request_hit(r, index))->status == ALNPLUG_TOO_LARGE
                    ? "the job needs more than its share of the plugin's memory"
                    : "the aligner's own arithmetic might overflow on this job");
}

alnplug_status dna_answer(task *t, uint64_t index, dna_hit *hit, alnplug_message *message) {
    const dna_request *r = dna_request_of(t);
    if (hit->status != ALNPLUG_OK) {
        task_refuse(t, index, hit->status);
        return ALNPLUG_OK;
    }
    TRY(task_keep(t, &hit->cigar, hit->cigar_count, message));
    sized_copy_out(request_hit(&r->base, index), r->base.hit_stride, hit, r->hit_bytes);
    return ALNPLUG_OK;
}

alnplug_status dna_admit_few_scores(const request *r, bool has_transitions,
                                    alnplug_message *message) {
    const int8_t *matrix = ((const dna_request *)r)->scoring.matrix;
    for (int t = 0; t < DNA_LETTERS; t++)
        for (int q = 0; q < DNA_LETTERS; q++) {
            const int like = max64(t, q) == LETTER_N                    ? LETTER_N
                             : has_transitions && (t ^ q) == TRANSITION ? TRANSITION
                                                                        : t != q;
            if (matrix[t * DNA_LETTERS + q] != matrix[like])
                return DECLINE(message,
                               "the matrix has more kinds of score than this plugin knows");
        }
    return ALNPLUG_OK;
}
