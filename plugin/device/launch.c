#include "launch.h"

#include "runtime/message.h"
#include "runtime/util.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST_CHUNK ((int64_t)64 << 20)
/* Freeing memory waits for every kernel, so buffers grow in large steps. */
#define CHUNK_HEADROOM 4
#define SCRATCH_HEADROOM 16

static int64_t chunk_budget(const shuttle *s) {
    return min64(s->budget / 16, LARGEST_CHUNK);
}

static int64_t body_start(size_t count) {
    return GPU_MATRIX_BYTES + (int64_t)(count * sizeof(gpu_errand));
}

alnplug_status shuttle_load(shuttle *s, task *t, uint64_t *cursor, alnplug_message *message) {
    const double began = task_clock(t);
    for (; *cursor < t->request.job_count; ++*cursor) {
        if (s->count == s->capacity) {
            errand *more = realloc(s->errands, (2 * s->capacity + 64) * sizeof *more);
            if (more == NULL)
                return FAIL_MEMORY(message, "a plan");
            s->errands = more;
            s->capacity = 2 * s->capacity + 64;
        }
        room used = s->used;
        alnplug_status refusal = errand_plan(t, *cursor, &s->errands[s->count], &used);
        if (refusal == ALNPLUG_OK && used.scratch - s->used.scratch > s->most_for_one)
            refusal = ALNPLUG_TOO_LARGE;
        if (refusal != ALNPLUG_OK) {
            task_refuse(t, *cursor, refusal);
            continue;
        }
        if (s->count > 0 &&
            (used.scratch > s->budget || body_start(s->count + 1) + used.chunk > chunk_budget(s)))
            break;
        s->used = used;
        s->count++;
    }
    task_add_time(t, ALNPLUG_STAGE_PLAN, began);
    return ALNPLUG_OK;
}

static alnplug_status reserve(shuttle *s, alnplug_message *message) {
    const int64_t chunk = body_start(s->count) + s->used.chunk, scratch = s->used.scratch;
    if (s->stream == NULL)
        TRY(stream_create(s->card->device, &s->stream, message));
    if ((int64_t)s->chunk.bytes < chunk)
        TRY(card_reserve_pinned(s->card, &s->chunk,
                                buffer_size(chunk, CHUNK_HEADROOM * chunk, chunk_budget(s)),
                                message));
    if ((int64_t)s->scratch.bytes < scratch)
        TRY(card_reserve(s->card, &s->scratch,
                         buffer_size(scratch, SCRATCH_HEADROOM * scratch, s->budget), message));
    return ALNPLUG_OK;
}

static alnplug_status run_kernel(shuttle *s, const mimic *m, alnplug_message *message) {
    gpu_params params = {.flags = m->flags,
                         .best_substitution = m->highest,
                         .job_count = (uint32_t)s->count,
                         .jobs = GPU_MATRIX_BYTES};
    for (int i = 0; i < 2; i++)
        params.deletion[i] = (gpu_gap){m->gaps[i].open, m->gaps[i].extend};
    device_launch launch = {.kernel = errand_kernel(m),
                            .most_warps = params.job_count,
                            .shared_bytes = (uint32_t)s->used.shared,
                            .params = &params};
    for (int i = 0; i < GPU_BUFFER_COUNT; i++)
        launch.buffers[i] = i == GPU_BUFFER_CHUNK ? &s->chunk : &s->scratch;
    return stream_launch(s->stream, &launch, message);
}

alnplug_status shuttle_launch(shuttle *s, uint32_t part, alnplug_message *message) {
    task *t = s->errands[0].task;
    const mimic *m = &t->request.mimic;
    TRY(reserve(s, message));
    const double began = task_clock(t);
    memcpy(s->chunk.host, m->matrix, sizeof m->matrix);
    gpu_errand *records = (gpu_errand *)(s->chunk.host + GPU_MATRIX_BYTES);
    for (size_t i = 0; i < s->count; i++)
        errand_pack(&s->errands[i], s->chunk.host, (uint32_t)body_start(s->count), &records[i]);
    task_add_time(t, ALNPLUG_STAGE_PACK, began);
    task_end_stage(t, part, ALNPLUG_STAGE_PLAN, ALNPLUG_OK);
    task_end_stage(t, part, ALNPLUG_STAGE_PACK, ALNPLUG_OK);
    const stage_site site = {t, part, s->card, s->stream, &s->timeline};
    TRY(timeline_end_stage(site, NO_STAGE, ALNPLUG_OK, message));
    return timeline_end_stage(site, ALNPLUG_STAGE_SCORE, run_kernel(s, m, message), message);
}

void shuttle_unload(shuttle *s, bool has_run, uint32_t part) {
    if (has_run && s->count > 0) {
        task *first = s->errands[0].task;
        const double began = task_clock(first);
        for (const errand *e = s->errands; e < s->errands + s->count; e++) {
            alnplug_message cause;
            const alnplug_status status =
                e->task->status == ALNPLUG_OK
                    ? errand_deliver(e, s->chunk.host + body_start(s->count), &cause)
                    : ALNPLUG_OK;
            if (status != ALNPLUG_OK)
                task_fail(e->task, status, &cause);
        }
        task_add_time(first, ALNPLUG_STAGE_DELIVER, began);
        task_end_stage(first, part, ALNPLUG_STAGE_DELIVER, first->status);
    }
    s->count = 0;
    s->used = (room){0};
    card_trim(s->card, &s->chunk, round_up(chunk_budget(s), 256));
    card_trim(s->card, &s->scratch, round_up(s->budget, 256));
}

void shuttle_free(shuttle *s) {
    card_trim(s->card, &s->chunk, 0);
    card_trim(s->card, &s->scratch, 0);
    if (s->stream != NULL)
        stream_destroy(s->stream);
    free(s->errands);
}
