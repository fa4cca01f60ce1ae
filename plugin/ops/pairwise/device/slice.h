/* Neighbouring jobs of a batch: what one thread plans, packs or delivers at a time. */
#ifndef PAIRWISE_DEVICE_SLICE_H
#define PAIRWISE_DEVICE_SLICE_H

#include "batch.h"
#include "shape.h"

#define SLICE_JOBS 8192
/* From here on the saved columns outweigh all else, and one unit keeps a warp for milliseconds. */
#define LONG_QUERY 4096
#define SLICES_PER_CHUNK 32 /* at least, so that many threads fill one chunk */

/* A job as it is planned. The starts in `device` are offsets in the pools until it is packed. */
typedef struct item {
    gpu_job device;
    uint32_t segments;
    int32_t rows; /* of its longest segment */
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
    int64_t stream_bytes; /* segments and sequences */
    int64_t query_symbols, longest_query;
    int64_t tallest_column;    /* that may be traced */
    int64_t largest_slab;      /* of a run */
    int64_t most_traced_cells; /* of one hit */
    double cells;
} load;

/* Where a slice's queries, or its targets, lie in their pool. If they leave few gaps they are
 * packed whole, as one sequence, which is much faster for short ones. */
typedef struct extent {
    uint64_t begin, end;
    int64_t bytes; /* once packed */
    bool is_whole;
} extent;

/* Packs it whole if that takes little more than `bytes`. Returns is_whole. */
bool extent_settle(extent *e, const packer *p);

/* A stream's bytes besides its symbols. */
#define STREAM_MARGIN (PACK_GUARD + 64 + PACK_SLACK)

/* What a slice needs only until it is packed. A few serve all slices, and so stay in the cache. */
typedef struct plan_scratch {
    struct plan_scratch *next;
    item items[SLICE_JOBS]; /* those that go to the device, in the batch's order */
    uint64_t order[SLICE_JOBS], spare[SLICE_JOBS]; /* a sort key, and an item in the low 16 bits */
} plan_scratch;

typedef struct slice {
    struct slice *next;
    uint64_t begin, end; /* jobs of the batch */
    load load;
    size_t segment_bytes; /* load.stream_bytes has these, then the two extents */
    extent queries, targets;
    bool is_uniform; /* the first item stands for all */

    uint32_t like_query, like_target; /* while it is measured: lengths that pass every limit */

    /* Its place in a chunk. */
    uint32_t first_job, first_end;
    size_t stream_offset;

    plan_scratch *scratch;
    uint16_t origins[SLICE_JOBS]; /* each item's job, from the slice's first */
    uint16_t places[SLICE_JOBS];  /* once packed: its place in the order */
    planned_run runs[SLICE_JOBS + 1];
} slice;

static inline const item *slice_item(const slice *s, int64_t place) {
    return &s->scratch->items[s->scratch->order[place] & 0xffff];
}

/* The bytes of a chunk that a load takes. */
int64_t load_weight(const batch *b, const load *l);
void load_add(load *sum, const load *l);

/* What it cannot do without, beyond a chunk's share. */
int64_t load_excess(const batch *b, const load *l);

/* Checks and measures jobs from s->begin on, and lowers s->end to what fits a slice. Jobs that do
 * not go to the device get their hits here. */
void slice_measure(slice *s, const batch *b);

/* For a slice that holds its first job alone. If the jobs that follow, as far as `room` goes, are
 * the same but for their offsets, this adds them and ends the slice. */
bool uniform_measure(slice *s, const batch *b, int64_t room);

/* Writes them all, given the first. */
void uniform_write(const slice *s, const batch *b, gpu_job first, gpu_job *out);

static inline int64_t slice_item_count(const slice *s) {
    return s->is_uniform ? 1 : s->load.jobs;
}

/* Gives each item a shape, and sorts them into runs. */
void slice_plan(slice *s, batch *b);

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

/* How an align job's target is split. */
split item_split(const batch *b, const gpu_job *j);

/* Whether an align job shares the packed target of the item before it. */
static inline bool item_repeats_target(const slice *s, const item *it) {
    return it > s->scratch->items && it[-1].device.target == it->device.target &&
           it[-1].device.target_length == it->device.target_length;
}

#endif
