/* The targets of a search, packed once. Those that exceed the budget go in several volumes, one
 * after another, and the hits are merged. */
#ifndef PAIRWISE_DEVICE_VOLUME_H
#define PAIRWISE_DEVICE_VOLUME_H

#include "ops/pairwise/job.h"
#include "resident_pool.h"
#include "split.h"

typedef struct volume {
    uint32_t begin, end; /* in the batch's list of targets */
    split split;
    bool is_sorted;           /* by length, which is possible if every job wants every target */
    uint32_t *first_segments; /* of each target, and one more */
    int64_t longest_segment, mean_segment;
    uint8_t *data; /* for the device: the segments, then the sequences unless they are resident */
    size_t bytes, room;
} volume;

/* Replaces a volume with the next. One that is all zero, but for data and room that it may
 * reuse, gives the first. */
alnplug_status volume_next(volume *v, const pairwise_request *r, const packer *p, bool is_resident,
                           const card *c);

void volume_free(volume *v);

static inline const gpu_segment *volume_segments(const volume *v) {
    return (const gpu_segment *)v->data;
}

/* How many segments a job has here, and the first of them. */
uint32_t volume_range(const volume *v, const job *j, uint64_t *first);

#endif
