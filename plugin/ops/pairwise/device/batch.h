/* What all the slices and chunks of a task share. But for `shapes`, it is constant while any
 * of them is at work. */
#ifndef PAIRWISE_DEVICE_BATCH_H
#define PAIRWISE_DEVICE_BATCH_H

#include "resident_pool.h"
#include "runtime/task.h"
#include "volume.h"

/* The largest table: eight symbols of eight bytes for each quality. */
#define TABLE_BYTES (256 * 8 * 8)
#define SHAPE_MEMO_BITS 11
#define LARGE_BATCH_JOBS (1 << 16)

typedef struct batch {
    task *task;
    const pairwise_request *request;
    const card *card;                              /* plans, and so kernels, are chosen for it */
    resident *resident_queries, *resident_targets; /* or NULL */
    packer queries, targets;
    volume volume;
    uint64_t volume_id; /* unique in the instance */
    gpu_params params;  /* the fields that belong to the batch */
    uint32_t table_bytes;
    int8_t table[TABLE_BYTES];
    _Atomic uint64_t shapes[1 << SHAPE_MEMO_BITS]; /* see plan.c */
} batch;

void batch_init(batch *b, task *t, const card_set *set);

/* Call it before the first jobs, and again for as long as batch_has_more() after the last. */
alnplug_status batch_begin_round(batch *b, alnplug_message *message);

static inline bool batch_has_more(const batch *b) {
    return b->volume.end < b->request->target_count;
}
static inline bool batch_is_first_round(const batch *b) {
    return b->volume.begin == 0;
}

/* Its chunks would not stay in a cache. */
static inline bool batch_is_large(const batch *b) {
    return b->request->base.job_count >= LARGE_BATCH_JOBS;
}

/* Whether the window kernels can serve it, and whether scoring may leave bounds for them. */
static inline bool batch_has_windows(const batch *b) {
    return b->request->wants_cigar && b->queries.log == 2 && b->card->info.lanes > 1;
}
static inline bool batch_has_bounds(const batch *b) {
    return batch_has_windows(b) && b->request->mode == ALNPLUG_LOCAL && !b->request->is_search;
}

void batch_free(batch *b);

#endif
