/* Checking a slice's jobs, and counting the room that they need. */
#include "runtime/util.h"
#include "slice.h"

#include <string.h>

#define PREFETCH_JOBS 48

int64_t load_weight(const batch *b, const load *l) {
    const pairwise_request *r = b->request;
    const size_t per_hit = sizeof(gpu_hit) + sizeof(uint32_t) +
                           (r->mode == ALNPLUG_EXTEND ? sizeof(gpu_end) : 0) +
                           (r->wants_cigar ? GPU_QUEUES * sizeof(uint32_t) : 0) +
                           (batch_has_bounds(b) ? GPU_BOUNDS * sizeof(uint16_t) : 0);
    return l->jobs * (int64_t)(sizeof(gpu_job) + per_hit * b->params.hits_per_job) +
           l->runs * (int64_t)sizeof(gpu_run) + l->candidates * (int64_t)sizeof(gpu_end) +
           l->stream_bytes;
}

void load_add(load *sum, const load *l) {
    sum->jobs += l->jobs;
    sum->runs += l->runs;
    sum->candidates += l->candidates;
    sum->stream_bytes += l->stream_bytes;
    sum->query_symbols += l->query_symbols;
    sum->longest_query = max64(sum->longest_query, l->longest_query);
    sum->tallest_column = max64(sum->tallest_column, l->tallest_column);
    sum->largest_slab = max64(sum->largest_slab, l->largest_slab);
    sum->most_traced_cells = max64(sum->most_traced_cells, l->most_traced_cells);
    sum->cells += l->cells;
}

/* All hits of a queue are traced in slabs of one size. */
static int64_t load_least_scratch(const batch *b, const load *l) {
    return max64(l->largest_slab,
                 b->request->wants_cigar
                     ? least_trace_bytes(b->request, b->card, l->longest_query, l->tallest_column)
                     : 0);
}

int64_t load_excess(const batch *b, const load *l) {
    const chunk_share share = share_of(b->card);
    return max64(load_weight(b, l) - share.chunk, 0) +
           max64(load_least_scratch(b, l) - share.scratch, 0);
}

static int64_t traced_rows(const batch *b, const job *j) {
    return j->is_banded ? job_width(j)
                        : min64(j->target.length, longest_span(b->request, j->query.length));
}

/* A long query and a tall column of two jobs must not make a slab for both. */
static bool would_outgrow(const slice *s, const batch *b, const job *j) {
    if (s->load.jobs == 0 || !b->request->wants_cigar)
        return false;
    const load both = {.longest_query = max64(s->load.longest_query, j->query.length),
                       .tallest_column = max64(s->load.tallest_column, traced_rows(b, j))};
    return (both.longest_query > s->load.longest_query ||
            both.tallest_column > s->load.tallest_column) &&
           load_excess(b, &both) > 0;
}

static bool may_split(int64_t query_length, int64_t target_length) {
    return target_length >= 4 * query_length + SHORTEST_STRIDE;
}

split item_split(const batch *b, const gpu_job *j) {
    if (!may_split(j->query_length, j->target_length) || j->band_low > -GPU_NO_BAND ||
        j->band_high < GPU_NO_BAND)
        return NO_SPLIT;
    return split_choose(b->request, b->card, j->query_length,
                        (double)j->target_length * (double)b->request->base.job_count);
}

/* A job's sequences, and the edge between its stripes or the slab of its traceback. */
static load least_load(const batch *b, const job *j) {
    const pairwise_request *r = b->request;
    const gpu_job lengths = {.query_length = (int32_t)j->query.length,
                             .target_length = (int32_t)j->target.length,
                             .band_low = j->band_low,
                             .band_high = j->band_high};
    const split how = r->is_search ? b->volume.split : item_split(b, &lengths);
    const shape widest = {LAUNCH_WIDE, (uint8_t)__builtin_ctz((unsigned)b->card->info.lanes),
                          GPU_TRACE_COLUMNS};
    load l = {.longest_query = j->query.length, .tallest_column = traced_rows(b, j)};
    if (b->resident_queries == NULL)
        l.stream_bytes += (int64_t)pack_bytes(&b->queries, 0, j->query.length);
    if (b->resident_targets == NULL)
        l.stream_bytes += (int64_t)pack_bytes(&b->targets, 0, j->target.length);
    if (j->query.length >= (uint32_t)widest.columns << widest.lane_bits)
        l.largest_slab = slab_bytes(r, b->card, widest,
                                    min64(split_longest(how, j->target.length), job_width(j)));
    return l;
}

/* No job needs as much as a byte for each cell, which settles nearly all at once. */
static bool is_declined(const batch *b, const job *j) {
    const int64_t most = share_of_lone_job(b->card);
    if (!b->task->may_decline ||
        (j->query.length + 1024L) * (job_width(j) + 16) + j->target.length < most)
        return false;
    const load least = least_load(b, j);
    return share_bytes(share_of(b->card)) + load_excess(b, &least) > most;
}

/* Returns the bytes that the sequence takes on its own. */
static int64_t extent_add(extent *e, const packer *p, uint64_t offset, uint64_t length) {
    const int64_t bytes = (int64_t)pack_bytes(p, offset, length);
    e->begin = offset < e->begin ? offset : e->begin;
    e->end = offset + length > e->end ? offset + length : e->end;
    e->bytes += bytes;
    return bytes;
}

bool extent_settle(extent *e, const packer *p) {
    const int64_t whole = e->bytes > 0 ? (int64_t)pack_bytes(p, e->begin, e->end - e->begin) : 0;
    e->is_whole = whole > 0 && whole <= e->bytes + e->bytes / 16;
    e->bytes = e->is_whole ? whole : e->bytes;
    return e->is_whole;
}

static void describe_item(const job *j, item *it) {
    it->device = (gpu_job){.query = j->query.offset,
                           .target = j->target.offset,
                           .query_length = (int32_t)j->query.length,
                           .target_length = (int32_t)j->target.length,
                           .band_low = j->band_low,
                           .band_high = j->band_high,
                           .initial_score = j->initial_score,
                           .min_score = (int32_t)max64(j->min_score, 1 - GPU_SCORE_LIMIT)};
    it->query_flags = (uint8_t)j->query.flags;
    it->target_flags = (uint8_t)j->target.flags;
}

/* Returns the mean rows of its segments. */
static int64_t add_search_targets(const batch *b, const job *j, item *it) {
    it->segments = volume_range(&b->volume, j, &it->device.target);
    it->rows = (int32_t)min64(b->volume.longest_segment, j->target.length);
    it->device.target_length = (int32_t)it->segments;
    it->device.flags = GPU_JOB_SEGMENTS;
    if (j->strands == ALNPLUG_REVERSE) {
        it->device.flags |= GPU_JOB_REVERSE_ONLY;
        it->query_flags ^= ALNPLUG_REVERSED | ALNPLUG_COMPLEMENTED;
    } else if (j->strands != ALNPLUG_FORWARD) {
        it->device.flags |= GPU_JOB_BOTH_STRANDS;
    }
    return min64(b->volume.mean_segment, it->rows);
}

static int64_t add_align_target(slice *s, const batch *b, item *it) {
    const split how = item_split(b, &it->device);
    it->segments = split_count(how, it->device.target_length);
    it->rows = (int32_t)split_longest(how, it->device.target_length);
    if (it->segments > 1) {
        s->segment_bytes += it->segments * sizeof(gpu_segment);
        s->load.stream_bytes += it->segments * (int64_t)sizeof(gpu_segment);
    }
    if (b->resident_targets == NULL && !item_repeats_target(s, it))
        s->load.stream_bytes += extent_add(&s->targets, &b->targets, it->device.target,
                                           (uint64_t)it->device.target_length);
    return it->rows;
}

static void add_job(slice *s, const batch *b, const job *j, uint64_t index) {
    load *l = &s->load;
    item *it = &s->scratch->items[l->jobs];
    describe_item(j, it);
    s->origins[l->jobs] = (uint16_t)(index - s->begin);
    const int64_t rows =
        b->request->is_search ? add_search_targets(b, j, it) : add_align_target(s, b, it);
    if (it->segments == 0) {
        if (batch_is_first_round(b))
            hits_fill(b->request, index, 0, ALNPLUG_NO_HIT);
        return;
    }
    const int64_t query_bytes =
        b->resident_queries != NULL
            ? 0
            : extent_add(&s->queries, &b->queries, j->query.offset, j->query.length);
    const int64_t candidates =
        (int64_t)it->segments * (it->device.flags & GPU_JOB_BOTH_STRANDS ? 2 : 1);
    it->device.first_end = (uint32_t)l->candidates;
    const load one = {.jobs = 1,
                      .candidates = candidates,
                      .stream_bytes = query_bytes,
                      .query_symbols = j->query.length,
                      .longest_query = j->query.length,
                      .tallest_column = b->request->wants_cigar ? traced_rows(b, j) : 0,
                      .most_traced_cells = j->query.length * job_width(j),
                      .cells = (double)candidates *
                               (double)((j->query.length + 1) * (min64(rows, job_width(j)) + 1))};
    load_add(l, &one);
}

/* Most jobs differ from an accepted one only in their sequences. If those are no longer, no limit
 * can be passed, and this adds them with no further check, unless a target might be split. Returns
 * the first job that it leaves. */
static uint64_t add_like_jobs(slice *s, const batch *b, uint64_t model_index, int64_t room) {
    const pairwise_request *r = b->request;
    const alnplug_align_job *jobs = (const alnplug_align_job *)r->base.jobs,
                            model = jobs[model_index];
    const item first = s->scratch->items[s->load.jobs - 1];
    const int64_t band = (int64_t)first.device.band_high - first.device.band_low + 1,
                  per_job = load_weight(b, &(load){.jobs = 1, .candidates = 1});
    const size_t tail = offsetof(alnplug_align_job, flags);
    const uint64_t end = s->end;
    extent queries = s->queries, targets = s->targets;
    alnplug_sequence last_target = model.target;
    int64_t count = 0, bytes = 0, symbols = 0, tallest = 0, most_cells = 0, cells = 0;
    item *items = &s->scratch->items[s->load.jobs];
    uint16_t *origins = &s->origins[s->load.jobs];
    uint64_t index = model_index + 1;
    for (; index < end && (count + 1) * per_job + bytes < room; index++, count++) {
        const alnplug_align_job *j = &jobs[index];
        __builtin_prefetch(index + PREFETCH_JOBS < end ? j + PREFETCH_JOBS : j);
        __builtin_prefetch(&items[index + PREFETCH_JOBS < end ? count + PREFETCH_JOBS : 0], 1);
        const alnplug_sequence query = j->query, target = j->target;
        if (query.length > s->like_query || target.length > s->like_target ||
            query.flags != model.query.flags || target.flags != model.target.flags ||
            memcmp(&j->flags, &model.flags, sizeof *j - tail) != 0 ||
            !pool_holds(&r->queries, query) || !pool_holds(&r->targets, target) ||
            may_split(query.length, target.length))
            break;
        item *it = &items[count];
        *it = first;
        it->device.query = query.offset;
        it->device.target = target.offset;
        it->device.query_length = (int32_t)query.length;
        it->rows = it->device.target_length = (int32_t)target.length;
        it->device.first_end += (uint32_t)count + 1;
        origins[count] = (uint16_t)(index - s->begin);
        if (b->resident_queries == NULL)
            bytes += extent_add(&queries, &b->queries, query.offset, query.length);
        if (b->resident_targets == NULL &&
            (target.offset != last_target.offset || target.length != last_target.length))
            bytes += extent_add(&targets, &b->targets, target.offset, target.length);
        last_target = target;
        const int64_t width = min64(band, target.length);
        symbols += query.length;
        tallest = max64(tallest, width);
        most_cells = max64(most_cells, query.length * width);
        cells += (query.length + 1L) * (width + 1);
    }
    s->queries = queries;
    s->targets = targets;
    load_add(&s->load, &(load){.jobs = count,
                               .candidates = count,
                               .stream_bytes = bytes,
                               .query_symbols = symbols,
                               .tallest_column = tallest,
                               .most_traced_cells = most_cells,
                               .cells = (double)cells});
    return index;
}

/* Widens the lengths that need no check, if a job like this one would pass with both. */
static bool is_model(slice *s, const batch *b, job j) {
    const pairwise_request *r = b->request;
    if (r->is_search || r->base.job_stride != sizeof(alnplug_align_job) ||
        s->scratch->items[s->load.jobs - 1].segments != 1)
        return false;
    const uint32_t query = j.query.length, target = j.target.length;
    j.query.length = s->like_query = (uint32_t)max64(s->like_query, query);
    j.target.length = s->like_target = (uint32_t)max64(s->like_target, target);
    if (job_check_limits(r, &j, NULL) != ALNPLUG_OK || is_declined(b, &j)) {
        s->like_query = query;
        s->like_target = target;
    }
    return true;
}

void slice_measure(slice *s, const batch *b) {
    const int64_t limit = share_of(b->card).chunk / SLICES_PER_CHUNK;
    s->load = (load){.stream_bytes = 2 * (int64_t)STREAM_MARGIN};
    s->segment_bytes = s->like_query = s->like_target = 0;
    s->is_uniform = false;
    s->queries = s->targets = (extent){.begin = UINT64_MAX};
    uint64_t index = s->begin;
    do {
        job j;
        alnplug_status status = job_read(b->request, index, &j, NULL);
        if (status == ALNPLUG_OK && is_declined(b, &j))
            status = ALNPLUG_TOO_LARGE;
        if (status == ALNPLUG_OK && would_outgrow(s, b, &j))
            break;
        if (status == ALNPLUG_OK)
            add_job(s, b, &j, index);
        else if (batch_is_first_round(b))
            task_refuse(b->task, index, status);
        if (status != ALNPLUG_OK || !is_model(s, b, j)) {
            index++;
        } else if (index == s->begin && uniform_measure(s, b, limit)) {
            index = s->end;
        } else {
            index = add_like_jobs(s, b, index, limit - load_weight(b, &s->load));
        }
    } while (index < s->end && load_weight(b, &s->load) < limit);
    s->end = index;
    extent_settle(&s->queries, &b->queries);
    extent_settle(&s->targets, &b->targets);
    s->load.stream_bytes = round_up((int64_t)s->segment_bytes + 2 * (int64_t)STREAM_MARGIN +
                                        s->queries.bytes + s->targets.bytes,
                                    sizeof(gpu_segment));
}
