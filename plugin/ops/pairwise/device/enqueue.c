/* Queueing a chunk's copies and kernels. */
#include "chunk.h"

#include "device/operation.h"
#include "runtime/message.h"
#include "runtime/util.h"

#include <stdlib.h>
#include <string.h>

#define TRACE_PROGRESS_WORDS 65536
#define CELLS_PER_SAVED_BYTE 16
#define MULTI_WARP_QUERY 1024 /* no shorter one is traced by several warps */

typedef struct score_launch {
    uint32_t first_run, runs, units, stripes, columns;
    int64_t slab_bytes;
} score_launch;

static int64_t hit_count(const chunk *c) {
    return c->load.jobs * c->params.hits_per_job;
}

static uint32_t take(uint32_t *offset, int64_t count, size_t size) {
    const uint32_t first = *offset;
    *offset += (uint32_t)((size_t)count * size);
    return first;
}

static void lay_out(chunk *c) {
    const pairwise_request *r = c->batch->request;
    gpu_params *p = &c->params;
    *p = c->batch->params;
    p->job_count = (uint32_t)c->load.jobs;
    if (r->is_search || c->load.candidates > c->load.jobs)
        p->flags |= GPU_RANKED;
    else if (batch_has_bounds(c->batch))
        p->flags |= GPU_BOUNDED;
    uint32_t offset = c->batch->table_bytes;
    p->jobs = take(&offset, c->load.jobs, sizeof(gpu_job));
    p->runs = take(&offset, c->load.runs, sizeof(gpu_run));
    p->counters = take(&offset, 1, sizeof(gpu_counters));
    p->hits = take(&offset, hit_count(c), sizeof(gpu_hit));
    p->extensions = take(&offset, r->mode == ALNPLUG_EXTEND ? hit_count(c) : 0, sizeof(gpu_end));
    p->ends = take(&offset, c->load.candidates, sizeof(gpu_end));
    p->winners = take(&offset, hit_count(c), sizeof(uint32_t));
    p->bounds =
        take(&offset, p->flags & GPU_BOUNDED ? c->load.jobs : 0, GPU_BOUNDS * sizeof(uint16_t));
    p->queues = offset;
    memcpy(c->host.host, c->batch->table, c->batch->table_bytes);
    memset(c->host.host + p->counters, 0, sizeof(gpu_counters));
}

static int by_launch_and_cost(const void *a, const void *b) {
    const planned_run *x = a, *y = b;
    if (x->launch != y->launch)
        return x->launch - y->launch;
    if (x->cost != y->cost)
        return x->cost > y->cost ? -1 : 1;
    return x->run.first_job < y->run.first_job ? -1 : 1;
}

/* Writes the runs of all slices, the longest first so that a launch ends with short ones. */
static alnplug_status write_runs(chunk *c, score_launch *launches, alnplug_message *message) {
    planned_run *all = malloc((size_t)c->load.runs * sizeof *all);
    if (all == NULL)
        return FAIL_MEMORY(message, "a plan");
    uint32_t count = 0;
    for (const slice *s = c->slices; s != NULL; s = s->next)
        for (int64_t i = 0; i < s->load.runs; i++, count++) {
            all[count] = s->runs[i];
            all[count].run.first_job += s->first_job;
        }
    qsort(all, count, sizeof *all, by_launch_and_cost);
    gpu_run *runs = (gpu_run *)(c->host.host + c->params.runs);
    for (uint32_t i = 0; i < count; i++) {
        score_launch *l = &launches[all[i].launch];
        if (l->runs++ == 0)
            l->first_run = i;
        runs[i] = all[i].run;
        runs[i].first_unit = l->units;
        l->units += all[i].units;
        l->stripes = (uint32_t)max64(l->stripes, all[i].stripes);
        l->columns = (uint32_t)max64(l->columns, all[i].run.columns);
        l->slab_bytes = max64(l->slab_bytes, all[i].slab_bytes);
    }
    free(all);
    return ALNPLUG_OK;
}

static int64_t progress_words(const score_launch *multi_warp) {
    return round_up((int64_t)multi_warp->units * multi_warp->stripes, 64);
}

/* Others may have filled the card, and then the usual size must do. */
static alnplug_status reserve_ample(chunk *c, device_memory *memory, int64_t ample, int64_t usual,
                                    alnplug_message *message) {
    const alnplug_status status = card_reserve(c->card, memory, max64(usual, ample), message);
    return status == ALNPLUG_OUT_OF_MEMORY && ample > usual
               ? card_reserve(c->card, memory, usual, message)
               : status;
}

/* Scoring states its needs. Those of traceback are a guess, which the device corrects. */
static alnplug_status reserve_buffers(chunk *c, const score_launch *launches,
                                      alnplug_message *message) {
    const chunk_share allowed = share_of(c->card);
    int64_t least = 0, wanted = 0, cigars = 0;
    for (int i = 0; i < GPU_SCORE_LAUNCHES; i++) {
        const int64_t progress = i == LAUNCH_MULTI_WARP ? 4 * progress_words(&launches[i]) : 0;
        least = max64(least, progress + launches[i].slab_bytes);
        wanted = max64(wanted,
                       progress + launches[i].slab_bytes *
                                      min64(launches[i].units, 2 * (int64_t)c->card->info.warps));
    }
    int64_t for_long_pairs = wanted;
    if (c->batch->request->wants_cigar) {
        for_long_pairs +=
            min64(hit_count(c), 4L * c->card->info.warps) *
            min64(c->load.most_traced_cells / CELLS_PER_SAVED_BYTE, allowed.most_scratch);
        if (c->card->info.has_multi_warp && c->load.longest_query >= MULTI_WARP_QUERY)
            c->params.progress_words =
                (uint32_t)min64(TRACE_PROGRESS_WORDS, allowed.scratch / 4096 * 64);
        least = max64(least, (int64_t)c->params.progress_words * 4 + GPU_SCRATCH_UNIT);
        wanted = max64(wanted, min64(hit_count(c), allowed.scratch) *
                                   min64(c->load.most_traced_cells + 65536, INT32_MAX));
        cigars = 16 * hit_count(c) + c->load.query_symbols * c->params.hits_per_job / 4;
    }
    const bool is_long = c->load.longest_query >= LONG_QUERY;
    TRY(reserve_ample(c, &c->scratch,
                      is_long ? buffer_size(least, for_long_pairs, allowed.most_scratch) : 0,
                      buffer_size(least, wanted, allowed.scratch), message));
    return reserve_ample(c, &c->cigars,
                         is_long ? buffer_size(0, 4 * cigars, allowed.most_cigars) : 0,
                         buffer_size(0, cigars, allowed.cigars), message);
}

static alnplug_status copy_in(chunk *c, alnplug_message *message) {
    const volume *v = &c->batch->volume;
    if (c->batch->request->is_search && c->volume_id != c->batch->volume_id) {
        c->volume_id = 0;
        TRY(card_reserve(c->card, &c->volume,
                         buffer_size((int64_t)v->bytes, 0, share_of(c->card).volume), message));
        TRY(stream_upload(c->stream, (device_copy){&c->volume, 0, v->bytes, v->data}, message));
        c->volume_id = c->batch->volume_id;
    }
    const size_t bytes = (size_t)c->load.stream_bytes, streams = c->host.bytes - bytes;
    TRY(stream_upload(c->stream, (device_copy){&c->data, 0, c->params.hits, c->host.host},
                      message));
    return stream_upload(c->stream, (device_copy){&c->data, streams, bytes, c->host.host + streams},
                         message);
}

static alnplug_status run_kernel(chunk *c, device_launch launch, alnplug_message *message) {
    const batch *b = c->batch;
    const device_memory *targets = b->request->is_search ? &c->volume : &c->data;
    launch.module = device_operation_of(b->task)->kernels;
    launch.buffers[GPU_BUFFER_CHUNK] = &c->data;
    launch.buffers[GPU_BUFFER_QUERIES] =
        b->resident_queries != NULL ? resident_on(b->resident_queries, c->card) : &c->data;
    launch.buffers[GPU_BUFFER_TARGETS] =
        b->resident_targets != NULL ? resident_on(b->resident_targets, c->card) : targets;
    launch.buffers[GPU_BUFFER_SEGMENTS] = targets;
    launch.buffers[GPU_BUFFER_SCRATCH] = &c->scratch;
    launch.buffers[GPU_BUFFER_CIGARS] = &c->cigars;
    return stream_launch(c->stream, &launch, message);
}

static alnplug_status clear_progress(chunk *c, const gpu_params *p, alnplug_message *message) {
    if (p->progress_words == 0)
        return ALNPLUG_OK;
    return stream_zero(c->stream,
                       (device_copy){&c->scratch, 0, (size_t)p->progress_words * 4, NULL}, message);
}

/* The launches from `first` to before `end`. */
static alnplug_status score(chunk *c, const score_launch *launches, int first, int end,
                            alnplug_message *message) {
    const pairwise_request *r = c->batch->request;
    for (int i = first; i < end; i++) {
        const score_launch *l = &launches[i];
        if (l->units == 0)
            continue;
        gpu_params p = c->params;
        p.launch = (uint32_t)i;
        p.runs += l->first_run * (uint32_t)sizeof(gpu_run);
        p.run_count = l->runs;
        p.unit_count = l->units;
        p.scratch_bytes = c->scratch.bytes;
        p.slab_bytes = (uint64_t)l->slab_bytes;
        p.profile_stride = profile_stride(c->card, i, (int)l->columns);
        p.multi_warp_stripes = i == LAUNCH_MULTI_WARP ? l->stripes : 0;
        p.progress_words = i == LAUNCH_MULTI_WARP ? (uint32_t)progress_words(l) : 0;
        TRY(clear_progress(c, &p, message));
        TRY(run_kernel(
            c,
            (device_launch){.kernel = (int)score_kernel(r, c->batch->card, i),
                            .most_warps = l->units * (uint32_t)max64(p.multi_warp_stripes, 1),
                            .shared_bytes = profile_bytes(r, c->card, i, (int)l->columns),
                            .params = &p},
            message));
    }
    return ALNPLUG_OK;
}

static alnplug_status rank(chunk *c, const score_launch *launches, alnplug_message *message) {
    const device_launch kernel = {
        .kernel = GPU_KERNEL_rank, .most_warps = c->params.job_count, .params = &c->params};
    TRY(run_kernel(c, kernel, message));
    return score(c, launches, LAUNCH_ENDS, GPU_SCORE_LAUNCHES, message);
}

static alnplug_status trace(chunk *c, alnplug_message *message) {
    const pairwise_request *r = c->batch->request;
    c->params.scratch_bytes = c->scratch.bytes;
    c->params.cigar_capacity = (uint32_t)min64((int64_t)c->cigars.bytes / 4, UINT32_MAX);
    gpu_params p = c->params;
    TRY(run_kernel(
        c,
        (device_launch){.kernel = GPU_KERNEL_triage,
                        .most_warps = (uint32_t)divide_up(hit_count(c), c->card->info.lanes),
                        .params = &p},
        message));
    p.profile_stride = profile_stride(c->card, LAUNCH_WIDE, GPU_TRACE_COLUMNS);
    p.launch = batch_has_windows(c->batch) ? 0 : GPU_WINDOWS;
    for (; r->wants_cigar && p.launch < GPU_QUEUES; p.launch++) {
        const bool allows_multi_warp = p.progress_words > 0 && p.launch >= GPU_WINDOWS;
        const int64_t warps = hit_count(c) * (allows_multi_warp ? c->card->info.warps : 1);
        if (allows_multi_warp)
            TRY(clear_progress(c, &p, message));
        TRY(run_kernel(
            c,
            (device_launch){.kernel = (int)trace_kernel(r, p.launch),
                            .most_warps = (uint32_t)min64(warps, UINT32_MAX),
                            .shared_bytes = profile_bytes(
                                r, c->card, allows_multi_warp ? LAUNCH_MULTI_WARP : LAUNCH_WIDE,
                                GPU_TRACE_COLUMNS),
                            .params = &p},
            message));
        if (p.launch >= GPU_WINDOWS && c->load.most_traced_cells <= GPU_QUEUE_CELLS(p.launch))
            break;
    }
    return ALNPLUG_OK;
}

static alnplug_status copy_out(chunk *c, alnplug_message *message) {
    const gpu_params *p = &c->params;
    TRY(stream_download(
        c->stream,
        (device_copy){&c->data, p->counters, p->ends - p->counters, c->host.host + p->counters},
        message));
    if (!c->batch->request->wants_cigar)
        return ALNPLUG_OK;
    const int64_t bytes = 4 * min64(EARLY_CIGAR_WORDS, p->cigar_capacity);
    TRY(card_reserve_pinned(c->card, &c->host_cigars, bytes, message));
    return stream_download(
        c->stream, (device_copy){&c->cigars, 0, (size_t)bytes, c->host_cigars.host}, message);
}

alnplug_status chunk_launch_trace(chunk *c, alnplug_message *message) {
    TRY(chunk_end_stage(c, ALNPLUG_STAGE_TRACE, trace(c, message), message));
    return chunk_end_stage(c, ALNPLUG_STAGE_COPY_OUT, copy_out(c, message), message);
}

alnplug_status chunk_launch(chunk *c, alnplug_message *message) {
    score_launch launches[GPU_SCORE_LAUNCHES] = {{0}};
    lay_out(c);
    TRY(write_runs(c, launches, message));
    task_end_stage(c->batch->task, c->part, ALNPLUG_STAGE_PLAN, ALNPLUG_OK);
    task_end_stage(c->batch->task, c->part, ALNPLUG_STAGE_PACK, ALNPLUG_OK);
    TRY(reserve_buffers(c, launches, message));
    TRY(chunk_end_stage(c, NO_STAGE, ALNPLUG_OK, message));
    TRY(chunk_end_stage(c, ALNPLUG_STAGE_COPY_IN, copy_in(c, message), message));
    TRY(chunk_end_stage(c, ALNPLUG_STAGE_SCORE, score(c, launches, 0, LAUNCH_ENDS, message),
                        message));
    if (c->params.flags & GPU_RANKED)
        TRY(chunk_end_stage(c, ALNPLUG_STAGE_RANK, rank(c, launches, message), message));
    return chunk_launch_trace(c, message);
}
