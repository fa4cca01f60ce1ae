/* Writing a slice to a chunk: its pieces, its queries, its targets, and its jobs in their order.
 * Queries and targets are separate streams, since their symbols may differ in width. */
#include "slice.h"

#include <string.h>

#define PREFETCH_ITEMS 12
#define PREFETCH_LINES 4
#define WRITE_AHEAD 1024 /* bytes */

typedef struct stream_writer {
    const packer *packer;
    bool is_resident;
    uint8_t *chunk;
    size_t at;
} stream_writer;

static stream_writer writer_begin(const packer *p, bool is_resident, uint8_t *chunk, size_t at) {
    memset(chunk + at, 0, PACK_GUARD);
    return (stream_writer){p, is_resident, chunk, at + PACK_GUARD};
}

static uint64_t writer_add(stream_writer *w, uint64_t offset, int32_t length) {
    if (w->is_resident)
        return RESIDENT_FIRST(w->packer->log) + offset;
    const uint64_t place = pack(w->packer, offset, (uint64_t)length, w->chunk + w->at, w->at);
    w->at += pack_bytes(w->packer, offset, (uint64_t)length);
    return place;
}

static void writer_prefetch(const stream_writer *w, uint64_t offset) {
    const pool *source = w->packer->pool;
    __builtin_prefetch(w->chunk + w->at + WRITE_AHEAD, 1);
    __builtin_prefetch(w->chunk + w->at + WRITE_AHEAD + 64, 1);
    for (uint64_t line = 0; !w->is_resident && source->bits == 8 && line < PREFETCH_LINES; line++)
        if (offset + 64 * line < source->length)
            __builtin_prefetch(source->data + offset + 64 * line);
}

/* Reading the pools and writing the chunk both go in order, since neither is in the cache. */
void slice_pack(slice *s, const batch *b, uint8_t *chunk) {
    size_t piece = s->stream_offset / sizeof(gpu_piece);
    const size_t queries_at = s->stream_offset + s->piece_bytes;
    stream_writer queries =
        writer_begin(&b->queries, b->resident_queries != NULL, chunk, queries_at);
    stream_writer targets = writer_begin(&b->targets, b->resident_targets != NULL, chunk,
                                         queries_at + PACK_GUARD + s->query_bytes + PACK_SLACK);
    uint64_t target = 0;
    bool repeats = false;
    for (int64_t i = 0; i < s->load.jobs; i++) {
        item *it = &s->items[i];
        if (i + PREFETCH_ITEMS < s->load.jobs) {
            writer_prefetch(&queries, it[PREFETCH_ITEMS].device.query);
            if (!b->request->is_search)
                writer_prefetch(&targets, it[PREFETCH_ITEMS].device.target);
        }
        gpu_job *j = &it->device;
        j->first_end += s->first_end;
        j->query = stream_start(writer_add(&queries, j->query, j->query_length),
                                (uint32_t)j->query_length, it->query_flags);
        s->origins[i] = it->index;
        if (b->request->is_search)
            continue;
        if (!repeats)
            target = writer_add(&targets, j->target, j->target_length);
        repeats = i + 1 < s->load.jobs && item_repeats_target(s, it + 1);
        j->target = stream_start(target, (uint32_t)j->target_length, it->target_flags);
        if (it->pieces > 1) {
            cut_write(item_cut(b, j), (gpu_piece){.start = j->target, .end = j->target_length},
                      (gpu_piece *)chunk + piece);
            j->flags |= GPU_JOB_PIECES;
            j->target = piece;
            j->target_length = (int32_t)it->pieces;
            piece += it->pieces;
        }
    }
    memset(chunk + queries.at, 0, PACK_SLACK);
    memset(chunk + targets.at, 0, PACK_SLACK);
    gpu_job *jobs = (gpu_job *)(chunk + b->table_bytes) + s->first_job;
    for (int64_t place = 0; place < s->load.jobs; place++) {
        __builtin_prefetch(slice_item(s, min64(place + PREFETCH_ITEMS, s->load.jobs - 1)));
        jobs[place] = slice_item(s, place)->device;
        s->places[s->order[place] & 0xffff] = (uint16_t)place;
    }
}
