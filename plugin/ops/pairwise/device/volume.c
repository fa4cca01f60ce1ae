#include "volume.h"

#include "runtime/util.h"

#include <stdlib.h>
#include <string.h>

/* What the jobs allow, for all volumes. */
static void survey_jobs(volume *v, const pairwise_request *r, const card *c) {
    double target_rows = 0, queries = 0;
    for (uint32_t i = 0; i < r->target_count; i++)
        target_rows += r->target_list[i].length;
    int64_t longest = 0;
    bool has_band = false;
    v->is_sorted = true;
    for (uint64_t i = 0; i < r->base.job_count; i++) {
        job j;
        if (job_read(r, i, &j, NULL) != ALNPLUG_OK || j.target_count == 0)
            continue;
        longest = max64(longest, j.query.length);
        has_band |= j.is_banded;
        v->is_sorted &= j.target_count == r->target_count;
        queries += (j.strands == (ALNPLUG_FORWARD | ALNPLUG_REVERSE) ? 2.0 : 1.0) * j.target_count /
                   r->target_count;
    }
    v->split = has_band ? NO_SPLIT : split_choose(r, c, longest, queries * target_rows);
}

/* A job that wants a target past the limit is refused, so such a target is never read. */
static alnplug_sequence target_at(const pairwise_request *r, uint32_t index) {
    alnplug_sequence target = r->target_list[index];
    if (target.length > MAX_TARGET_LENGTH)
        target.length = 0;
    return target;
}

static int descending(const void *a, const void *b) {
    const uint64_t x = *(const uint64_t *)a, y = *(const uint64_t *)b;
    return (x < y) - (x > y);
}

static void fill(volume *v, const pairwise_request *r, const packer *p, const uint64_t *order,
                 size_t at) {
    int64_t rows = 0;
    v->longest_segment = 0;
    for (uint32_t k = 0; k < v->end - v->begin; k++) {
        const uint32_t index = (uint32_t)order[k];
        const alnplug_sequence target = target_at(r, index);
        uint64_t place = RESIDENT_FIRST(p->log) + target.offset;
        if (at > 0) {
            place = pack(p, target.offset, target.length, v->data + at, at);
            at += pack_bytes(p, target.offset, target.length);
        }
        const gpu_segment whole = {.start = stream_start(place, target.length, target.flags),
                                   .end = (int32_t)target.length,
                                   .target = index};
        split_write(v->split, whole, (gpu_segment *)v->data + v->first_segments[k]);
        v->first_segments[k + 1] = v->first_segments[k] + split_count(v->split, target.length);
        v->longest_segment = max64(v->longest_segment, split_longest(v->split, target.length));
        rows += target.length;
    }
    v->mean_segment = rows / max64(v->first_segments[v->end - v->begin], 1);
}

alnplug_status volume_next(volume *v, const pairwise_request *r, const packer *p, bool is_resident,
                           const card *c) {
    if (v->end == 0)
        survey_jobs(v, r, c);
    free(v->first_segments);
    size_t segment_bytes = 0, sequence_bytes = 0;
    for (v->begin = v->end; v->end < r->target_count; v->end++) {
        const alnplug_sequence target = target_at(r, v->end);
        const size_t segments = split_count(v->split, target.length) * sizeof(gpu_segment);
        const size_t sequence = is_resident ? 0 : pack_bytes(p, target.offset, target.length);
        if (v->end > v->begin && (int64_t)(segment_bytes + segments + sequence_bytes + sequence) +
                                         PACK_GUARD + PACK_SLACK >
                                     share_of(c).volume)
            break;
        segment_bytes += segments;
        sequence_bytes += sequence;
    }

    const uint32_t count = v->end - v->begin;
    v->bytes = segment_bytes + PACK_GUARD + sequence_bytes + PACK_SLACK;
    if (v->room < v->bytes) {
        free(v->data);
        v->data = malloc(v->bytes);
        v->room = v->data != NULL ? v->bytes : 0;
    }
    v->first_segments = calloc((size_t)count + 1, sizeof *v->first_segments);
    uint64_t *order = calloc((size_t)count + 1, sizeof *order);
    const bool has_memory = v->data != NULL && v->first_segments != NULL && order != NULL;
    if (has_memory) {
        memset(v->data + segment_bytes, 0, PACK_GUARD);
        memset(v->data + v->bytes - PACK_SLACK, 0, PACK_SLACK);
        for (uint32_t k = 0; k < count; k++)
            order[k] = (uint64_t)split_longest(v->split, target_at(r, v->begin + k).length) << 32 |
                       (v->begin + k);
        if (v->is_sorted)
            qsort(order, count, sizeof *order, descending);
        fill(v, r, p, order, is_resident ? 0 : segment_bytes + PACK_GUARD);
    }
    free(order);
    return has_memory ? ALNPLUG_OK : ALNPLUG_OUT_OF_MEMORY;
}

void volume_free(volume *v) {
    free(v->data);
    free(v->first_segments);
    v->data = NULL;
    v->first_segments = NULL;
}

uint32_t volume_range(const volume *v, const job *j, uint64_t *first) {
    const int64_t begin = clamp64(j->first_target, v->begin, v->end) - v->begin;
    const int64_t end =
        clamp64((int64_t)j->first_target + j->target_count, v->begin, v->end) - v->begin;
    *first = v->first_segments[begin];
    return v->first_segments[end] - v->first_segments[begin];
}
