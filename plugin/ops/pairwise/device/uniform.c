/* The commonest slice: reads of one length, whose jobs differ only in their offsets. One item
 * stands for all, so each job costs a few instructions to check, none to plan, and a few to write.
 */
#include "slice.h"

#include "device/uncached.h"
#include "runtime/util.h"

#include <string.h>

#define PREFETCH_JOBS 64

static bool differ_only_in_offsets(const alnplug_align_job *a, const alnplug_align_job *b) {
    const size_t rest = sizeof a->query - sizeof a->query.offset;
    return memcmp(&a->query.length, &b->query.length, rest) == 0 &&
           memcmp(&a->target.length, &b->target.length, rest) == 0 &&
           memcmp(&a->flags, &b->flags, sizeof *a - offsetof(alnplug_align_job, flags)) == 0;
}

/* `e` holds one sequence, and becomes the extent of `count` that begin from `lowest` to `highest`.
 * False if they leave the pool, or cannot be packed whole. */
static bool widen(extent *e, const packer *p, alnplug_sequence highest, uint64_t lowest,
                  int64_t count, bool is_resident) {
    if (!pool_holds(p->pool, highest))
        return false;
    *e = (extent){lowest, highest.offset + highest.length, e->bytes * count, false};
    return is_resident || extent_settle(e, p);
}

bool uniform_measure(slice *s, const batch *b, int64_t room) {
    const alnplug_align_job *jobs = (const alnplug_align_job *)b->request->base.jobs + s->begin,
                            model = *jobs;
    const load one = s->load;
    const int64_t margins = one.stream_bytes - s->queries.bytes - s->targets.bytes,
                  count =
                      min64((int64_t)(s->end - s->begin), room / (load_weight(b, &one) - margins));
    uint64_t lowest_query = model.query.offset, lowest_target = model.target.offset;
    alnplug_sequence query = model.query, target = model.target;
    for (int64_t i = 1; i < count; i++) {
        const alnplug_align_job *j = &jobs[i];
        __builtin_prefetch(&jobs[min64(i + PREFETCH_JOBS, count - 1)], 0, 2);
        if (!differ_only_in_offsets(j, &model))
            return false;
        lowest_query = j->query.offset < lowest_query ? j->query.offset : lowest_query;
        lowest_target = j->target.offset < lowest_target ? j->target.offset : lowest_target;
        query.offset = j->query.offset > query.offset ? j->query.offset : query.offset;
        target.offset = j->target.offset > target.offset ? j->target.offset : target.offset;
    }
    extent queries = s->queries, targets = s->targets;
    if (count < 2 ||
        !widen(&queries, &b->queries, query, lowest_query, count, b->resident_queries != NULL) ||
        !widen(&targets, &b->targets, target, lowest_target, count, b->resident_targets != NULL))
        return false;
    s->is_uniform = true;
    s->end = s->begin + (uint64_t)count;
    s->queries = queries;
    s->targets = targets;
    s->load.jobs = s->load.candidates = count;
    s->load.stream_bytes = margins + queries.bytes + targets.bytes;
    s->load.query_symbols *= count;
    s->load.cells *= (double)count;
    for (int64_t i = 0; i < count; i++)
        s->origins[i] = s->places[i] = (uint16_t)i;
    return true;
}

/* A start rises with the offset, whatever its flags. */
void uniform_write(const slice *s, const batch *b, gpu_job first, gpu_job *out) {
    const alnplug_align_job *jobs = (const alnplug_align_job *)b->request->base.jobs + s->begin;
    const uint64_t query = first.query - jobs->query.offset,
                   target = first.target - jobs->target.offset;
    const bool is_large = batch_is_large(b);
    for (int64_t i = 0; i < s->load.jobs; i++) {
        const uint64_t starts[] = {query + jobs[i].query.offset, target + jobs[i].target.offset};
        const uint64_t last = (uint64_t)first.flags << 32 | (first.first_end + (uint32_t)i);
        store_words(&out[i], starts, sizeof starts, is_large);
        store_words((char *)&out[i] + sizeof starts, (const char *)&first + sizeof starts,
                    offsetof(gpu_job, first_end) - sizeof starts, is_large);
        store_words((char *)&out[i] + offsetof(gpu_job, first_end), &last, sizeof last, is_large);
    }
}
