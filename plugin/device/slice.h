/* Neighbouring jobs of a batch: what one thread plans, packs or delivers at a time. */
#ifndef DEVICE_SLICE_H
#define DEVICE_SLICE_H

#include "batch.h"
#include "shape.h"

#define SLICE_JOBS 8192
#define SLICES_PER_CHUNK 32 /* at least, so that many threads fill one chunk */
#define SHAPE_MEMO 1024

/* A job as it is planned. The starts in `device` are offsets in the pools until it is packed. */
typedef struct item {
    gpu_job device;
    uint32_t pieces;
    int32_t rows;   /* of its longest piece */
    uint16_t index; /* from the slice's first job */
    uint8_t query_flags, target_flags;
    shape shape;
} item;

typedef struct planned_run {
    gpu_run run;
    int launch;
    uint32_t units, stripes;
    int64_t slab_bytes;
    double cost; /* of its longest unit, roughly */
} planned_run;

/* What a slice, or a whole chunk, holds. */
typedef struct load {
    int64_t jobs, runs, candidates;
    int64_t stream_bytes; /* pieces and sequences */
    int64_t query_symbols, longest_query;
    int64_t most_traced_cells; /* of one hit */
    double cells;
} load;

typedef struct slice {
    struct slice *next;
    uint64_t begin, end; /* jobs of the batch */
    load load;
    size_t piece_bytes, query_bytes; /* the first two parts of load.stream_bytes */

    uint32_t like_query, like_target; /* while it is measured: lengths that pass every limit */

    /* Its place in a chunk. */
    uint32_t first_job, first_end;
    size_t stream_offset;

    item items[SLICE_JOBS]; /* those that go to the device, in the batch's order */
    uint64_t order[SLICE_JOBS], spare[SLICE_JOBS]; /* a sort key, and an item in the low 16 bits */
    uint16_t origins[SLICE_JOBS],
        places[SLICE_JOBS]; /* once packed: each item's `index`, and its place in the order */
    planned_run runs[SLICE_JOBS];
    struct {
        shape_key key;
        shape shape;
    } memo[SHAPE_MEMO];
    alnplug_ticket memo_ticket; /* the batch that the memo is for */
} slice;

static inline const item *slice_item(const slice *s, int64_t place) {
    return &s->items[s->order[place] & 0xffff];
}

/* The bytes of a chunk that a load takes. */
int64_t load_weight(const batch *b, const load *l);
void load_add(load *sum, const load *l);

/* Checks and measures jobs from s->begin on, and lowers s->end to what fits a slice. Jobs that do
 * not go to the device get their hits here. */
void slice_measure(slice *s, const batch *b);

/* Gives each item a shape, and sorts them into runs. */
void slice_plan(slice *s, const batch *b);

/* Writes the slice to its place in a chunk's pinned buffer. */
void slice_pack(slice *s, const batch *b, uint8_t *chunk);

/* What came back from the device, for a whole chunk. */
typedef struct results {
    const gpu_job *jobs;
    const gpu_hit *hits;
    const gpu_end *extensions;
    const uint32_t *cigars; /* in the host's block */
} results;

void slice_deliver(const slice *s, const batch *b, const results *from);

/* How an align job's target is cut. */
cut item_cut(const batch *b, const gpu_job *j);

/* Whether an align job shares the packed target of the item before it. */
static inline bool item_repeats_target(const slice *s, const item *it) {
    return it > s->items && it[-1].device.target == it->device.target &&
           it[-1].device.target_length == it->device.target_length;
}

#endif
