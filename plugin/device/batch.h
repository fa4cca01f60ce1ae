/* What all the slices and chunks of a task share. It is constant while any of them is at work. */
#ifndef DEVICE_BATCH_H
#define DEVICE_BATCH_H

#include "common/task.h"
#include "resident.h"
#include "volume.h"

/* The largest table: eight symbols of eight bytes for each quality. */
#define TABLE_BYTES (256 * 8 * 8)

typedef struct batch {
    task *task;
    const request *request;
    const card *card;                              /* the one that plans are made for */
    resident *resident_queries, *resident_targets; /* or NULL */
    packer queries, targets;
    volume volume;
    uint64_t volume_id; /* unique in the instance */
    gpu_params params;  /* the fields that belong to the batch */
    uint32_t table_bytes;
    int8_t table[TABLE_BYTES];
} batch;

void batch_init(batch *b, task *t, registry *pools);

/* Call it before the first jobs, and again for as long as batch_has_more() after the last. */
alnplug_status batch_begin_round(batch *b, alnplug_message *message);

static inline bool batch_has_more(const batch *b) {
    return b->volume.end < b->request->target_count;
}
static inline bool batch_is_first_round(const batch *b) {
    return b->volume.begin == 0;
}

void batch_free(batch *b, registry *pools);

#endif
