#include "job.h"

#include "runtime/message.h"
#include "runtime/sized.h"
#include "runtime/util.h"

#include <stdlib.h>

static alnplug_status unknown_field(alnplug_message *message) {
    return FAIL(message, ALNPLUG_UNSUPPORTED,
                "the job sets a field that this plugin does not know");
}

static alnplug_status read_search_job(const pairwise_request *r, const void *bytes, job *out,
                                      uint32_t *flags, alnplug_message *message) {
    alnplug_search_job in;
    if (!sized_copy_in(&in, sizeof in, bytes, r->base.job_stride))
        return unknown_field(message);
    *flags = in.flags;
    *out = (job){.query = in.query,
                 .first_target = in.first_target,
                 .target_count = in.target_count,
                 .strands = in.strands,
                 .band_low = in.band_low,
                 .band_high = in.band_high,
                 .min_score = in.min_score,
                 .initial_score = in.initial_score};
    if (in.strands > (ALNPLUG_FORWARD | ALNPLUG_REVERSE))
        return FAIL(message, ALNPLUG_UNSUPPORTED, "unknown strands in 0x%x", in.strands);
    if (in.strands == 0)
        return FAIL(message, ALNPLUG_INVALID, "the job names no strand");
    if (in.strands & ALNPLUG_REVERSE && r->scheme.alphabet.is_matrix)
        return FAIL(message, ALNPLUG_INVALID, "a search with a matrix is forward only");
    if ((uint64_t)in.first_target + in.target_count > r->target_count)
        return FAIL(message, ALNPLUG_INVALID,
                    "the job's %u targets from %u lie outside the list of %u", in.target_count,
                    in.first_target, r->target_count);
    if (in.target_count == r->target_count)
        out->target.length = r->longest_target;
    else
        for (uint32_t i = 0; i < in.target_count; i++)
            out->target.length =
                (uint32_t)max64(out->target.length, r->target_list[in.first_target + i].length);
    return ALNPLUG_OK;
}

static alnplug_status read_align_job(const pairwise_request *r, const void *bytes, job *out,
                                     uint32_t *flags, alnplug_message *message) {
    alnplug_align_job copy;
    const alnplug_align_job *in = r->base.job_stride == sizeof copy ? bytes : &copy;
    if ((in == &copy && !sized_copy_in(&copy, sizeof copy, bytes, r->base.job_stride)) ||
        in->reserved != 0)
        return unknown_field(message);
    *flags = in->flags;
    *out = (job){.query = in->query,
                 .target = in->target,
                 .band_low = in->band_low,
                 .band_high = in->band_high,
                 .min_score = in->min_score,
                 .initial_score = in->initial_score};
    if (in->target.flags == 0 && pool_holds(&r->targets, in->target))
        return ALNPLUG_OK;
    return pool_check_sequence(&r->targets, in->target, "the target", message);
}

static alnplug_status apply_flags(const pairwise_request *r, uint32_t flags, job *j,
                                  alnplug_message *message) {
    if (flags & ~(uint32_t)(ALNPLUG_BANDED | ALNPLUG_MIN_SCORE))
        return FAIL(message, ALNPLUG_UNSUPPORTED, "the job has unknown flags in 0x%x", flags);
    j->is_banded = flags & ALNPLUG_BANDED;
    if (!j->is_banded && (j->band_low | j->band_high) != 0)
        return FAIL(message, ALNPLUG_INVALID, "the job has a band but not ALNPLUG_BANDED");
    if (j->band_low > j->band_high)
        return FAIL(message, ALNPLUG_INVALID, "band_low %d is above band_high %d", j->band_low,
                    j->band_high);
    if (!(flags & ALNPLUG_MIN_SCORE) && j->min_score != 0)
        return FAIL(message, ALNPLUG_INVALID, "the job has a min_score but not ALNPLUG_MIN_SCORE");
    if (j->initial_score != 0 && r->mode != ALNPLUG_EXTEND)
        return FAIL(message, ALNPLUG_INVALID, "initial_score goes with extend mode only");
    j->band_low = j->is_banded ? (int32_t)clamp64(j->band_low, -NO_BAND, NO_BAND) : -NO_BAND;
    j->band_high = j->is_banded ? (int32_t)clamp64(j->band_high, -NO_BAND, NO_BAND) : NO_BAND;
    if (!(flags & ALNPLUG_MIN_SCORE))
        j->min_score = INT32_MIN;
    return ALNPLUG_OK;
}

alnplug_status job_check_limits(const pairwise_request *r, const job *j, alnplug_message *message) {
    const int64_t m = j->query.length, n = j->target.length, width = job_width(j);
    if (m > MAX_QUERY_LENGTH || n > MAX_TARGET_LENGTH)
        return FAIL(message, ALNPLUG_TOO_LARGE,
                    "%u x %u symbols is past the limit of %u for a query or %u for a target",
                    j->query.length, j->target.length, MAX_QUERY_LENGTH, MAX_TARGET_LENGTH);
    if (m * width > MAX_CELLS)
        return FAIL(message, ALNPLUG_TOO_LARGE,
                    "%u x %u symbols is past the limit of 2^44 cells; use a band", j->query.length,
                    j->target.length);
    if (r->wants_cigar && (m + 1024) * width > MAX_TRACED_CELLS &&
        (j->is_banded || (m + 1024) * longest_span(r, m) > MAX_TRACED_CELLS))
        return FAIL(message, ALNPLUG_TOO_LARGE,
                    "%u x %u symbols is past the limit of 2^38 cells for a CIGAR; use a band, or "
                    "ask for the score only",
                    j->query.length, j->target.length);

    const scheme *s = &r->scheme;
    const int64_t gapped = r->mode == ALNPLUG_LOCAL                   ? 0
                           : r->free_ends & ALNPLUG_FREE_TARGET_BEGIN ? m
                                                                      : m + n;
    const int64_t bound = llabs(j->initial_score) + s->magnitude * min64(m, n) +
                          2 * (int64_t)(s->most_open + s->most_extend) + s->most_extend * gapped;
    if (bound >= ALNPLUG_SCORE_LIMIT)
        return FAIL(message, ALNPLUG_OVERFLOW,
                    "with this scoring, %u x %u symbols could reach a score of 2^29",
                    j->query.length, j->target.length);
    return ALNPLUG_OK;
}

alnplug_status job_read(const pairwise_request *r, uint64_t index, job *out,
                        alnplug_message *message) {
    const void *bytes = r->base.jobs + index * r->base.job_stride;
    uint32_t flags = 0;
    TRY(r->is_search ? read_search_job(r, bytes, out, &flags, message)
                     : read_align_job(r, bytes, out, &flags, message));
    if (out->query.flags != 0 || !pool_holds(&r->queries, out->query))
        TRY(pool_check_sequence(&r->queries, out->query, "the query", message));
    TRY(apply_flags(r, flags, out, message));
    return job_check_limits(r, out, message);
}

void hits_fill(const pairwise_request *r, uint64_t index, uint32_t rank, alnplug_status status) {
    const alnplug_hit hit = {.status = status};
    for (; rank < r->top; rank++)
        hit_write(r, index, rank, &hit);
}

bool hit_precedes(const alnplug_hit *a, const alnplug_hit *b) {
    if (a->status != ALNPLUG_OK || b->status != ALNPLUG_OK)
        return a->status == ALNPLUG_OK;
    if (a->score != b->score)
        return a->score > b->score;
    if (a->target != b->target)
        return a->target < b->target;
    return (a->flags & ALNPLUG_HIT_REVERSE) < (b->flags & ALNPLUG_HIT_REVERSE);
}

int hit_order(const void *a, const void *b) {
    return hit_precedes(b, a) - hit_precedes(a, b);
}
