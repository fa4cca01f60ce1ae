/* A chunk's buffers, and what happens when its kernels have finished. */
#include "chunk.h"

#include "runtime/message.h"
#include "runtime/util.h"

#include <string.h>

/* A batch's first chunks close early, so that the device starts soon. Each has four times the cells
 * of the one before. Scores of long pairs are the exception: it takes four full chunks of them to
 * fill the card. */
#define EARLY_CHUNKS 2
#define EARLY_CELLS_PER_WARP 5e6

static int64_t chunk_weight(const batch *b, const load *l) {
    return b->table_bytes + (int64_t)sizeof(gpu_counters) + load_weight(b, l);
}

alnplug_status chunk_open(chunk *c, const batch *b, const slice *first, uint64_t jobs_left,
                          alnplug_message *message) {
    c->batch = b;
    c->slices = NULL;
    c->load = (load){0};
    c->excess = load_excess(b, &first->load);
    c->awaits_cigars = false;
    if (c->volume.bytes == 0)
        c->volume_id = 0;
    const int64_t least = chunk_weight(b, &first->load), most = share_of(c->card).chunk;
    const double wanted = (double)least + (double)load_weight(b, &first->load) * (double)jobs_left /
                                              (double)(first->end - first->begin);
    const int64_t bytes = buffer_size(least, wanted < (double)most ? (int64_t)wanted : most, most);
    if (c->stream == NULL)
        TRY(stream_create(c->card->device, &c->stream, message));
    TRY(card_reserve_pinned(c->card, &c->host, bytes, message));
    return card_reserve(c->card, &c->data, (int64_t)c->host.bytes, message);
}

bool chunk_add(chunk *c, slice *s) {
    const bool closes_early = c->load.longest_query < LONG_QUERY || c->batch->request->wants_cigar;
    if (c->part < EARLY_CHUNKS && closes_early &&
        c->load.cells > EARLY_CELLS_PER_WARP * c->card->info.warps * (1 << 2 * c->part))
        return false;
    load sum = c->load;
    load_add(&sum, &s->load);
    if (chunk_weight(c->batch, &sum) > (int64_t)c->host.bytes ||
        load_excess(c->batch, &sum) > c->excess)
        return false;
    s->first_job = (uint32_t)c->load.jobs;
    s->first_end = (uint32_t)c->load.candidates;
    s->stream_offset = c->host.bytes - (size_t)sum.stream_bytes;
    s->next = c->slices;
    c->slices = s;
    c->load = sum;
    return true;
}

alnplug_status chunk_end_stage(chunk *c, int stage, alnplug_status queued,
                               alnplug_message *message) {
    return timeline_end_stage(
        (stage_site){c->batch->task, c->part, c->card, c->stream, &c->timeline}, stage, queued,
        message);
}

/* The scratch or the CIGAR buffer was too small for what the device found. */
static alnplug_status trace_again(chunk *c, const gpu_counters *counters,
                                  alnplug_message *message) {
    const int64_t scratch = (int64_t)counters->scratch_wanted * GPU_SCRATCH_UNIT +
                            (int64_t)c->params.progress_words * 4;
    const int64_t cigars = (int64_t)counters->cigar_words * 4;
    TRY(card_reserve(c->card, &c->scratch,
                     buffer_size(scratch, 16 * scratch, share_of(c->card).scratch), message));
    TRY(card_reserve(c->card, &c->cigars,
                     buffer_size(cigars, cigars, share_of(c->card).most_cigars), message));
    TRY(chunk_end_stage(
        c, NO_STAGE,
        stream_zero(c->stream, (device_copy){&c->data, c->params.counters, sizeof *counters, NULL},
                    message),
        message));
    return chunk_launch_trace(c, message);
}

static alnplug_status fetch_cigars(chunk *c, size_t bytes, alnplug_message *message) {
    c->awaits_cigars = true;
    TRY(card_reserve_pinned(c->card, &c->host_cigars,
                            buffer_size((int64_t)bytes, 0, (int64_t)c->cigars.bytes), message));
    TRY(chunk_end_stage(c, NO_STAGE, ALNPLUG_OK, message));
    return chunk_end_stage(c, ALNPLUG_STAGE_COPY_OUT,
                           stream_download(c->stream,
                                           (device_copy){&c->cigars, 0, bytes, c->host_cigars.host},
                                           message),
                           message);
}

alnplug_status chunk_collect(chunk *c, alnplug_message *message) {
    TRY(stream_query(c->stream, message));
    const gpu_counters *counters = (const gpu_counters *)(c->host.host + c->params.counters);
    const size_t words = counters->cigar_words;
    if (counters->scratch_wanted > 0 || words > c->params.cigar_capacity) {
        TRY(trace_again(c, counters, message));
        return ALNPLUG_PENDING;
    }
    if (words > EARLY_CIGAR_WORDS && !c->awaits_cigars) {
        TRY(fetch_cigars(c, words * 4, message));
        return ALNPLUG_PENDING;
    }
    uint32_t *cigars = NULL;
    if (words > 0) {
        const double began = task_clock(c->batch->task);
        TRY(task_room(c->batch->task, words, &cigars, message));
        memcpy(cigars, c->host_cigars.host, words * 4);
        task_add_time(c->batch->task, ALNPLUG_STAGE_DELIVER, began);
    }
    c->results = (results){(const gpu_job *)(c->host.host + c->params.jobs),
                           (const gpu_hit *)(c->host.host + c->params.hits),
                           (const gpu_end *)(c->host.host + c->params.extensions), cigars};
    return ALNPLUG_OK;
}

static void trim(chunk *c, chunk_share keep) {
    card_trim(c->card, &c->host, keep.chunk);
    card_trim(c->card, &c->data, keep.chunk);
    card_trim(c->card, &c->scratch, keep.most_scratch);
    card_trim(c->card, &c->cigars, keep.most_cigars);
    card_trim(c->card, &c->host_cigars, keep.most_cigars);
    card_trim(c->card, &c->volume, keep.volume);
}

void chunk_shrink(chunk *c) {
    trim(c, share_of(c->card));
}

void chunk_free(chunk *c) {
    trim(c, (chunk_share){0});
    if (c->stream != NULL)
        stream_destroy(c->stream);
}
