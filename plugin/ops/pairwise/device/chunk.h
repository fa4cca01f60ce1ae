/* Slices of one batch that go to the device together, with the stream and the buffers that carry
 * them. Chunks are reused. One buffer has the same layout in pinned memory and on the device:
 *
 *     table, jobs, runs, counters | hits, extensions | ends, winners, bounds, queues | | streams
 *
 * The first part and the last are copied in. The counters and the second part are copied out. */
#ifndef PAIRWISE_DEVICE_CHUNK_H
#define PAIRWISE_DEVICE_CHUNK_H

#include "device/timeline.h"
#include "slice.h"

/* CIGAR words that come back with the hits. More take a second copy, once their number is known. */
#define EARLY_CIGAR_WORDS 16384

typedef struct chunk {
    card *card;
    device_stream *stream;
    device_memory host, data, scratch, cigars, host_cigars, volume;
    uint64_t volume_id; /* of what `volume` holds */

    const batch *batch;
    uint32_t part;
    slice *slices;
    load load;
    int64_t excess; /* that its lease has beyond a share */
    gpu_params params;
    bool awaits_cigars;
    results results;
    moment *timeline;
} chunk;

/* Makes the chunk empty, with room for `first`, and for `jobs_left` more jobs like its own if the
 * budget allows. */
alnplug_status chunk_open(chunk *c, const batch *b, const slice *first, uint64_t jobs_left,
                          alnplug_message *message);

/* Gives a slice its place, unless there is no room. */
bool chunk_add(chunk *c, slice *s);

/* Queues the copies and the kernels, once every slice is packed. */
alnplug_status chunk_launch(chunk *c, alnplug_message *message);

/* Never waits. ALNPLUG_OK means that c->results can be delivered, and ALNPLUG_PENDING that the
 * device is still at work. */
alnplug_status chunk_collect(chunk *c, alnplug_message *message);

/* Gives back what the chunk took beyond its budget. */
void chunk_shrink(chunk *c);

void chunk_free(chunk *c);

/* Between chunk.c and enqueue.c. */
alnplug_status chunk_launch_trace(chunk *c, alnplug_message *message);
alnplug_status chunk_end_stage(chunk *c, int stage, alnplug_status queued,
                               alnplug_message *message);

#endif
