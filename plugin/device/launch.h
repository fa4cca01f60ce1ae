/* One launch of errands, from any number of batches with the same scoring, with the stream and the
 * buffers that carry it. Nothing is copied: the kernel works in the pinned chunk. */
#ifndef DEVICE_LAUNCH_H
#define DEVICE_LAUNCH_H

#include "ops/dna_pair_device.h"
#include "timeline.h"

typedef struct shuttle {
    card *card;
    int64_t budget;       /* of scratch; the chunk gets a sixteenth as much, up to 64 MiB */
    int64_t most_for_one; /* a job that alone needs more than the budget may take this much */
    device_stream *stream;
    device_memory chunk, scratch;
    errand *errands;
    size_t count, capacity;
    room used;
    moment *timeline;
} shuttle;

/* Takes the task's jobs from *cursor on, while there is room. */
alnplug_status shuttle_load(shuttle *s, task *t, uint64_t *cursor, alnplug_message *message);

/* Packs the errands and queues their kernel. A task with hooks must be alone, and this its part. */
alnplug_status shuttle_launch(shuttle *s, uint32_t part, alnplug_message *message);

/* Writes the hits, if the kernel has run, and leaves the shuttle empty. */
void shuttle_unload(shuttle *s, bool has_run, uint32_t part);

void shuttle_free(shuttle *s);

#endif
