/* Turning the device's hits into the host's. */
#include "slice.h"

#include "runtime/util.h"

#define PREFETCH_HITS 32

/* Writes in place, since reading back a struct just written field by field is slow. */
static void read_hit(const batch *b, const results *from, size_t number, uint32_t rank,
                     alnplug_hit *hit) {
    const size_t index = number * b->params.hits_per_job + rank;
    const gpu_hit *in = &from->hits[index];
    if (in->candidate == GPU_NO_CANDIDATE) {
        *hit = (alnplug_hit){.status = ALNPLUG_NO_HIT};
        return;
    }
    *hit = (alnplug_hit){.score = in->score,
                         .query_end = (uint32_t)in->query_end,
                         .target_end = (uint32_t)in->target_end,
                         .query_begin = (uint32_t)in->query_begin,
                         .target_begin = (uint32_t)in->target_begin,
                         .cigar = in->cigar_count > 0 ? from->cigars + in->cigar : NULL,
                         .cigar_count = in->cigar_count};
    if (b->request->is_search) {
        const gpu_job *j = &from->jobs[number];
        const uint32_t strands = j->flags & GPU_JOB_BOTH_STRANDS ? 2 : 1;
        hit->target = volume_segments(&b->volume)[j->target + in->candidate / strands].target;
        if (j->flags & GPU_JOB_REVERSE_ONLY || in->candidate % strands == 1)
            hit->flags |= ALNPLUG_HIT_REVERSE;
    }
    if (b->request->mode == ALNPLUG_EXTEND) {
        const gpu_end *end = &from->extensions[index];
        hit->best_score = end->score;
        hit->best_query_end = (uint32_t)end->query_end;
        hit->best_target_end = (uint32_t)end->target_end;
        if (end->dropped & 1)
            hit->flags |= ALNPLUG_HIT_DROPPED;
        if (end->full_score > -GPU_SCORE_LIMIT) {
            hit->flags |= ALNPLUG_HIT_FULL;
            hit->full_score = end->full_score;
            hit->full_target_end = (uint32_t)end->full_target_end;
        }
    }
}

static alnplug_hit hit_at(const batch *b, const results *from, size_t number, uint32_t rank) {
    alnplug_hit hit;
    read_hit(b, from, number, rank, &hit);
    return hit;
}

/* Merges a later volume's hits with those in the host's array, from the back. */
static void merge_hits(const batch *b, const results *from, size_t number, uint64_t index) {
    const pairwise_request *r = b->request;
    const uint8_t *earlier = r->base.hits + index * r->top * r->base.hit_stride;
    size_t kept = 0;
    uint32_t added = 0;
    while (kept < r->top &&
           ((const alnplug_hit *)(earlier + kept * r->base.hit_stride))->status == ALNPLUG_OK)
        kept++;
    while (added < b->params.hits_per_job && hit_at(b, from, number, added).status == ALNPLUG_OK)
        added++;
    while (added > 0) {
        const size_t rank = kept + added - 1;
        alnplug_hit last = hit_at(b, from, number, added - 1);
        const alnplug_hit *old =
            kept > 0 ? (const alnplug_hit *)(earlier + (kept - 1) * r->base.hit_stride) : NULL;
        if (old != NULL && hit_precedes(&last, old)) {
            last = *old;
            kept--;
        } else {
            added--;
        }
        if (rank < r->top)
            hit_write(r, index, (uint32_t)rank, &last);
    }
}

void slice_deliver(const slice *s, const batch *b, const results *from) {
    const pairwise_request *r = b->request;
    for (int64_t i = 0; i < s->load.jobs; i++) {
        const size_t number = s->first_job + (size_t)s->places[i],
                     coming = s->first_job +
                              (size_t)s->places[min64(i + PREFETCH_HITS, s->load.jobs - 1)];
        const uint64_t index = s->begin + s->origins[i];
        __builtin_prefetch(&from->hits[coming * b->params.hits_per_job]);
        const int64_t later = min64((int64_t)index + PREFETCH_HITS, (int64_t)s->end - 1);
        __builtin_prefetch(r->base.hits + (uint64_t)later * r->top * r->base.hit_stride, 1);
        if (!batch_is_first_round(b)) {
            merge_hits(b, from, number, index);
            continue;
        }
        for (uint32_t rank = 0; rank < b->params.hits_per_job; rank++) {
            alnplug_hit other_size;
            const bool is_ours = r->base.hit_stride == sizeof other_size;
            read_hit(b, from, number, rank,
                     is_ours ? (alnplug_hit *)r->base.hits + index * r->top + rank : &other_size);
            if (!is_ours)
                hit_write(r, index, rank, &other_size);
        }
        if (b->params.hits_per_job < r->top)
            hits_fill(r, index, b->params.hits_per_job, ALNPLUG_NO_HIT);
    }
}
