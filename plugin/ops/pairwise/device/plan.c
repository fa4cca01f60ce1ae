/* Grouping a slice's jobs by shape and length, so that the pairs of a warp finish together. */
#include "range.h"
#include "runtime/util.h"
#include "slice.h"

#include <stdatomic.h>
#include <string.h>

/* The share of its lanes that counts as the whole card: it is nearly busy before it is full. */
#define BUSY_SHARE 0.75
#define SCREENED_PER_HIT 64 /* targets, so that finding the ends afterwards costs little */
#define ENDS_COLUMNS 16
#define MEMO_WAYS 8   /* entries in which a key may lie */
#define DIGITS 1024   /* of the sort */
#define MANY_UNITS 32 /* of one job, so that the gaps in the last matter little */

/* Similar jobs share a shape: sizes below 2^31 count only by their two highest bits. */
static uint64_t size_class(int64_t size) {
    const int dropped = 62 - __builtin_clzll((uint64_t)size | 2);
    return (uint64_t)(2 * (int64_t)dropped + (size >> dropped));
}

static int32_t largest_in_class(uint64_t class) {
    return (int32_t)(class < 4 ? class : ((3 + class % 2) << (class / 2 - 1)) - 1);
}

static int64_t band_rows(const item *it) {
    return min64(it->rows, (int64_t)it->device.band_high - it->device.band_low + 1);
}

static int64_t stripes_of(const item *it) {
    return it->device.query_length / (it->shape.columns << it->shape.lane_bits) + 1;
}

static uint32_t strands_of(const item *it) {
    return it->device.flags & GPU_JOB_BOTH_STRANDS ? 2 : 1;
}

/* The ranking needs the ends of a target's segments. */
static bool may_screen(const batch *b, const item *it) {
    const volume *v = &b->volume;
    return b->request->is_search && b->request->scheme.alphabet.is_matrix &&
           v->first_segments[v->end - v->begin] == v->end - v->begin &&
           it->segments / SCREENED_PER_HIT >= b->params.hits_per_job;
}

/* An entry of the batch's memo is one word, the key above the shape, so threads need no lock. */
static shape shape_of(batch *b, const item *it, double lanes_per_cell) {
    const int32_t columns = it->device.query_length | 1;
    const int64_t band = band_rows(it);
    const double lanes = lanes_per_cell * (double)((it->device.query_length + 1) * (band + 1));
    const int launch = safe_launch(b->request, b->card, &it->device, it->rows, may_screen(b, it));
    const uint64_t rows = size_class(it->rows), in_band = size_class(band),
                   share = size_class(min64((int64_t)lanes, INT32_MAX));
    const uint64_t key =
        (uint64_t)columns << 21 | rows << 15 | in_band << 9 | share << 3 | (uint64_t)launch;
    _Atomic uint64_t *const first =
        &b->shapes[(key * 0x9e3779b97f4a7c15U >> (64 - SHAPE_MEMO_BITS)) / MEMO_WAYS * MEMO_WAYS];
    _Atomic uint64_t *entry = first;
    for (int way = 0; way < MEMO_WAYS; way++) {
        const uint64_t known = atomic_load_explicit(entry = first + way, memory_order_relaxed);
        if (known >> 13 == key)
            return (shape){known >> 10 & 7, known >> 7 & 7, known & 127};
        if (known == 0)
            break;
    }
    const shape s =
        shape_choose(b->request, b->card,
                     &(shape_key){columns, largest_in_class(rows), largest_in_class(in_band),
                                  largest_in_class(share), launch});
    atomic_store_explicit(entry,
                          key << 13 | (uint64_t)(s.launch << 10 | s.lane_bits << 7 | s.columns),
                          memory_order_relaxed);
    return s;
}

/* A number of 14 bits that falls as `value` rises, exactly up to 1,024. */
static uint64_t falling(int64_t value) {
    const int dropped = (int)max64(54 - __builtin_clzll((uint64_t)value | 1), 0);
    return 0x3fff - (uint64_t)((int64_t)dropped * 512 + (value >> dropped));
}

/* Items of one run must agree in the top 25 bits. Within a run, the longest come first. */
static uint64_t sort_key(const item *it) {
    uint64_t key = (uint64_t)it->shape.launch << 7 |
                   (uint64_t)(it->shape.lane_bits * GPU_MAX_COLUMNS + it->shape.columns) / 2;
    key = key << 1 | (strands_of(it) - 1);
    key = key << 14 | falling(it->segments);
    key = key << 9 | falling(it->device.query_length < it->shape.columns << it->shape.lane_bits
                                 ? 32
                                 : stripes_of(it) * 32) >>
                         5;
    return key << 14 | falling(band_rows(it));
}

/* Reads from one machine mostly have one length, and then need no plan of their own. */
static bool is_alike(const item *a, const item *b) {
    const gpu_job *x = &a->device, *y = &b->device;
    return x->query_length == y->query_length && a->rows == b->rows && a->segments == b->segments &&
           x->flags == y->flags && x->band_low == y->band_low && x->band_high == y->band_high &&
           x->initial_score == y->initial_score;
}

/* A radix sort over those bits of the keys that differ. */
static void sort_order(slice *s, uint64_t differing) {
    uint64_t *from = s->scratch->order, *to = s->scratch->spare;
    for (differing &= ~(uint64_t)0xffff; differing != 0;) {
        const int shift = __builtin_ctzll(differing);
        differing &= ~((uint64_t)(DIGITS - 1) << shift);
        uint16_t starts[DIGITS + 1] = {0};
        for (int64_t i = 0; i < s->load.jobs; i++)
            starts[(from[i] >> shift) % DIGITS + 1]++;
        for (int digit = 1; digit < DIGITS; digit++)
            starts[digit] += starts[digit - 1];
        for (int64_t i = 0; i < s->load.jobs; i++)
            to[starts[(from[i] >> shift) % DIGITS]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != s->scratch->order)
        memcpy(s->scratch->order, from, (size_t)s->load.jobs * sizeof *from);
}

static int64_t pairs_per_unit(const batch *b, shape s) {
    return (int64_t)launch_halves(s.launch) * (b->card->info.lanes >> s.lane_bits);
}

/* A warp sweeps as many stripes as its longest query has. So a job that can fill many warps by
 * itself, with segments of like length, shares none with shorter queries. A screen's pairs
 * have one query. */
static bool shares_run(const slice *s, const batch *b, int64_t begin, int64_t place) {
    const item *first = slice_item(s, begin), *it = slice_item(s, place);
    if (s->scratch->order[place] >> 39 != s->scratch->order[begin] >> 39 ||
        it->segments != first->segments || it->shape.launch == LAUNCH_SCREEN)
        return false;
    return (int64_t)it->segments * strands_of(it) < MANY_UNITS * pairs_per_unit(b, it->shape) ||
           (b->request->is_search && !b->volume.is_sorted) || stripes_of(it) == stripes_of(first);
}

static void add_planned(slice *s, planned_run run) {
    s->runs[s->load.runs++] = run;
    s->load.largest_slab = max64(s->load.largest_slab, run.slab_bytes);
}

static void add_run(slice *s, const batch *b, int64_t begin, int64_t end) {
    const item *first = slice_item(s, begin);
    const int width = first->shape.columns << first->shape.lane_bits;
    int64_t columns = 0, rows = 0;
    for (int64_t i = begin; i < min64(end, slice_item_count(s)); i++) {
        const item *it = slice_item(s, i);
        columns = max64(columns, it->device.query_length);
        rows = max64(rows, band_rows(it));
    }
    const int64_t pairs = (end - begin) * first->segments * strands_of(first),
                  stripes = columns / width + 1;
    add_planned(
        s, (planned_run){.run = {.first_job = (uint32_t)begin,
                                 .job_count = (uint32_t)(end - begin),
                                 .segments = first->segments,
                                 .strands = strands_of(first),
                                 .lane_bits = first->shape.lane_bits,
                                 .columns = first->shape.columns},
                         .launch = first->shape.launch,
                         .units = (uint32_t)divide_up(pairs, pairs_per_unit(b, first->shape)),
                         .stripes = (uint32_t)stripes,
                         .slab_bytes = columns >= width
                                           ? slab_bytes(b->request, b->card, first->shape, rows)
                                           : 0,
                         .cost = (double)(stripes * first->shape.columns) * (double)rows});
}

/* A warp for each hit of the screened jobs, which the sort has brought together. */
static void add_ends(slice *s, const batch *b) {
    const shape each = {LAUNCH_ENDS, (uint8_t)__builtin_ctz(GPU_WARP), ENDS_COLUMNS};
    gpu_run run = {.segments = b->params.hits_per_job,
                   .strands = 1,
                   .lane_bits = each.lane_bits,
                   .columns = each.columns,
                   .of_winners = true};
    for (const planned_run *other = s->runs; other < s->runs + s->load.runs; other++)
        if (other->launch == LAUNCH_SCREEN && run.job_count++ == 0)
            run.first_job = other->run.first_job;
    if (run.job_count > 0)
        add_planned(s, (planned_run){.run = run,
                                     .launch = LAUNCH_ENDS,
                                     .units = run.job_count * run.segments,
                                     .slab_bytes = slab_bytes(b->request, b->card, each,
                                                              b->volume.longest_segment)});
}

void slice_plan(slice *s, batch *b) {
    /* The slice is taken to share the card with two chunks of others like it. */
    const double in_batch = (double)b->request->base.job_count / (double)(s->end - s->begin),
                 in_chunk = 1 + (double)share_of(b->card).chunk / (double)load_weight(b, &s->load),
                 beside = in_batch < 2 * in_chunk ? in_batch : 2 * in_chunk;
    const double lanes_per_cell =
        BUSY_SHARE * b->card->info.lanes * b->card->info.warps / (s->load.cells * beside);
    uint64_t differing = 0;
    for (int64_t i = 0; i < slice_item_count(s); i++) {
        item *it = &s->scratch->items[i];
        if (i > 0 && is_alike(it, it - 1)) {
            it->shape = it[-1].shape;
            s->scratch->order[i] = s->scratch->order[i - 1] + 1;
            continue;
        }
        it->shape = shape_of(b, it, lanes_per_cell);
        s->scratch->order[i] = sort_key(it) << 16 | (uint64_t)i;
        differing |= s->scratch->order[i] ^ s->scratch->order[0];
    }
    if (s->is_uniform) {
        add_run(s, b, 0, s->load.jobs);
        return;
    }
    sort_order(s, differing);
    for (int64_t begin = 0, i = 1; i <= s->load.jobs; i++) {
        if (i < s->load.jobs && shares_run(s, b, begin, i))
            continue;
        add_run(s, b, begin, i);
        begin = i;
    }
    add_ends(s, b);
}
