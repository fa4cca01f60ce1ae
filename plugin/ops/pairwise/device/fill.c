/* Writing a slice to a chunk: its segments, its queries, its targets, and its jobs in their order.
 * Queries and targets are separate streams, since their symbols may differ in width. */
#include "slice.h"

#include "device/uncached.h"
#include "runtime/util.h"

#include <string.h>

#define PREFETCH_ITEMS 12
#define PREFETCH_LINES 4
#define WRITE_AHEAD 1024 /* bytes */

/* One side of a slice's jobs. */
typedef struct stream_writer {
    const packer *packer;
    const extent *extent;
    bool is_target;
    bool is_resident; /* or in a volume: there is nothing to pack */
    uint8_t *chunk;
    size_t at;
} stream_writer;

static void prefetch_sequence(const stream_writer *w, uint64_t offset) {
    const pool *source = w->packer->pool;
    __builtin_prefetch(w->chunk + w->at + WRITE_AHEAD, 1);
    __builtin_prefetch(w->chunk + w->at + WRITE_AHEAD + 64, 1);
    for (uint64_t line = 0; source->bits == 8 && line < PREFETCH_LINES; line++)
        if (offset + 64 * line < source->length)
            __builtin_prefetch(source->data + offset + 64 * line);
}

/* Replaces each item's offset with its place in the stream. */
static void pack_one_by_one(slice *s, stream_writer *w) {
    uint64_t place = 0;
    bool repeats = false;
    for (int64_t i = 0; i < s->load.jobs; i++) {
        gpu_job *j = &s->scratch->items[i].device;
        const gpu_job *coming =
            &s->scratch->items[min64(i + PREFETCH_ITEMS, s->load.jobs - 1)].device;
        prefetch_sequence(w, w->is_target ? coming->target : coming->query);
        uint64_t *offset = w->is_target ? &j->target : &j->query;
        const uint64_t length = (uint64_t)(w->is_target ? j->target_length : j->query_length);
        if (!repeats) {
            place = pack(w->packer, *offset, length, w->chunk + w->at, w->at);
            w->at += pack_bytes(w->packer, *offset, length);
        }
        repeats = w->is_target && i + 1 < s->load.jobs &&
                  item_repeats_target(s, &s->scratch->items[i + 1]);
        *offset = place;
    }
}

/* Writes the stream's guard, and its sequences unless they are packed whole. Returns what must be
 * added to each item's offset to give its place. */
static uint64_t begin_side(slice *s, stream_writer *w) {
    const extent *e = w->extent;
    if (w->is_resident)
        return RESIDENT_FIRST(w->packer->log);
    const size_t first =
        (size_t)round_up((int64_t)w->at + PACK_GUARD, e->is_whole ? CACHE_LINE : 4);
    memset(w->chunk + w->at, 0, first - w->at);
    w->at = first;
    if (e->is_whole)
        return pack_place(w->packer, e->begin, w->at) - e->begin;
    pack_one_by_one(s, w);
    return 0;
}

static void finish_side(stream_writer *w) {
    const extent *e = w->extent;
    if (e->is_whole) {
        pack(w->packer, e->begin, e->end - e->begin, w->chunk + w->at, w->at);
        w->at += (size_t)e->bytes;
    }
    if (!w->is_resident)
        memset(w->chunk + w->at, 0, PACK_SLACK);
}

static void write_jobs(slice *s, const batch *b, uint8_t *chunk, uint64_t query_shift,
                       uint64_t target_shift) {
    gpu_job *jobs = (gpu_job *)(chunk + b->table_bytes) + s->first_job;
    const bool is_search = b->request->is_search, is_large = batch_is_large(b);
    size_t segment = s->stream_offset / sizeof(gpu_segment);
    for (int64_t place = 0; place < slice_item_count(s); place++) {
        __builtin_prefetch(slice_item(s, min64(place + PREFETCH_ITEMS, slice_item_count(s) - 1)));
        const item *it = slice_item(s, place);
        gpu_job j = it->device;
        j.first_end += s->first_end;
        j.query = stream_start(j.query + query_shift, (uint32_t)j.query_length, it->query_flags);
        if (!is_search)
            j.target =
                stream_start(j.target + target_shift, (uint32_t)j.target_length, it->target_flags);
        if (!is_search && it->segments > 1) {
            split_write(item_split(b, &it->device),
                        (gpu_segment){.start = j.target, .end = j.target_length},
                        (gpu_segment *)chunk + segment);
            j.flags |= GPU_JOB_SEGMENTS;
            j.target = segment;
            j.target_length = (int32_t)it->segments;
            segment += it->segments;
        }
        if (s->is_uniform)
            uniform_write(s, b, j, jobs);
        else
            store_words(&jobs[place], &j, sizeof j, is_large);
        s->places[s->scratch->order[place] & 0xffff] = (uint16_t)place;
    }
}

/* The jobs go before the whole streams, which would push the items out of the cache. */
void slice_pack(slice *s, const batch *b, uint8_t *chunk) {
    const size_t at = s->stream_offset + s->segment_bytes;
    stream_writer queries = {&b->queries, &s->queries, false, b->resident_queries != NULL,
                             chunk,       at};
    stream_writer targets = {&b->targets, &s->targets,
                             true,        b->resident_targets != NULL || b->request->is_search,
                             chunk,       at + STREAM_MARGIN + (size_t)s->queries.bytes};
    const uint64_t query_shift = begin_side(s, &queries);
    write_jobs(s, b, chunk, query_shift, begin_side(s, &targets));
    finish_side(&queries);
    finish_side(&targets);
    uncached_finish();
}
