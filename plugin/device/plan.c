/* Grouping a slice's jobs by shape and length, so that the pairs of a warp finish together. */
#include "common/util.h"
#include "slice.h"

#include <string.h>

/* The share of its lanes that counts as the whole card: it is nearly busy before it is full. */
#define BUSY_SHARE 0.75

/* Rounds up to a number with this many significant bits, so that similar jobs share a key. */
static int32_t coarsen(int64_t value, int bits) {
    const int dropped = (int)max64(64 - __builtin_clzll((uint64_t)value | 1) - bits, 0);
    return (int32_t)min64(value | (((int64_t)1 << dropped) - 1), INT32_MAX);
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

static shape shape_of(slice *s, const batch *b, const item *it, double lanes_per_cell) {
    const int64_t rows = band_rows(it);
    const double share = lanes_per_cell * (double)((it->device.query_length + 1) * (rows + 1));
    const shape_key key = {it->device.query_length | 1, coarsen(it->rows, 2), coarsen(rows, 2),
                           coarsen((int64_t)share, 2),
                           safe_launch(b->request, b->card, &it->device, it->rows)};
    const size_t place =
        ((size_t)key.columns / 2 + (size_t)key.rows * 61 + (size_t)key.share * 397) % SHAPE_MEMO;
    const shape_key *known = &s->memo[place].key;
    if (known->columns != key.columns || known->rows != key.rows ||
        known->band_rows != key.band_rows || known->share != key.share ||
        known->launch != key.launch) {
        s->memo[place].key = key;
        s->memo[place].shape = shape_choose(b->request, b->card, known);
    }
    return s->memo[place].shape;
}

/* A number of 14 bits that falls as `value` rises, exactly up to 1,024. */
static uint64_t falling(int64_t value) {
    const int dropped = (int)max64(54 - __builtin_clzll((uint64_t)value | 1), 0);
    return 0x3fff - (uint64_t)((int64_t)dropped * 512 + (value >> dropped));
}

/* Items of one run must agree in the top 25 bits. Within a run, the longest come first. */
static uint64_t sort_key(const item *it) {
    uint64_t key = (uint64_t)it->shape.launch << 3 | it->shape.lane_bits;
    key = key << 5 | it->shape.columns / 2U;
    key = key << 1 | (strands_of(it) - 1);
    key = key << 14 | falling(it->pieces);
    key = key << 9 | falling(it->device.query_length < it->shape.columns << it->shape.lane_bits
                                 ? 32
                                 : stripes_of(it) * 32) >>
                         5;
    return key << 14 | falling(band_rows(it));
}

/* Reads from one machine mostly have one length, and then need no plan of their own. */
static bool is_alike(const item *a, const item *b) {
    const gpu_job *x = &a->device, *y = &b->device;
    return x->query_length == y->query_length && a->rows == b->rows && a->pieces == b->pieces &&
           x->flags == y->flags && x->band_low == y->band_low && x->band_high == y->band_high &&
           x->initial_score == y->initial_score;
}

/* A radix sort over those bytes of the keys that differ. */
static void sort_order(slice *s, uint64_t differing) {
    uint64_t *from = s->order, *to = s->spare;
    for (int shift = 16; shift < 64; shift += 8) {
        if ((differing >> shift & 0xff) == 0)
            continue;
        uint16_t starts[257] = {0};
        for (int64_t i = 0; i < s->load.jobs; i++)
            starts[(from[i] >> shift & 0xff) + 1]++;
        for (int digit = 1; digit < 256; digit++)
            starts[digit] += starts[digit - 1];
        for (int64_t i = 0; i < s->load.jobs; i++)
            to[starts[from[i] >> shift & 0xff]++] = from[i];
        uint64_t *sorted = to;
        to = from;
        from = sorted;
    }
    if (from != s->order)
        memcpy(s->order, from, (size_t)s->load.jobs * sizeof *from);
}

static void add_run(slice *s, const batch *b, int64_t begin, int64_t end) {
    const item *first = slice_item(s, begin);
    const int width = first->shape.columns << first->shape.lane_bits;
    int64_t columns = 0, rows = 0, saved_rows = -2;
    for (int64_t i = begin; i < end; i++) {
        const item *it = slice_item(s, i);
        columns = max64(columns, it->device.query_length);
        rows = max64(rows, band_rows(it));
    }
    if (columns >= width)
        saved_rows = rows;
    const int64_t pairs = (end - begin) * first->pieces * strands_of(first),
                  stripes = columns / width + 1;
    s->runs[s->load.runs++] = (planned_run){
        .run = {.first_job = (uint32_t)begin,
                .job_count = (uint32_t)(end - begin),
                .pieces = first->pieces,
                .strands = strands_of(first),
                .lane_bits = first->shape.lane_bits,
                .columns = first->shape.columns},
        .launch = first->shape.launch,
        .units = (uint32_t)divide_up(pairs, (int64_t)launch_halves(first->shape.launch) *
                                                (b->card->info.lanes >> first->shape.lane_bits)),
        .stripes = (uint32_t)stripes,
        .slab_bytes = slab_bytes(b->request, b->card, first->shape, saved_rows),
        .cost = (double)(stripes * first->shape.columns) * (double)rows};
}

void slice_plan(slice *s, const batch *b) {
    if (s->memo_ticket != b->task->ticket)
        memset(s->memo, 0, sizeof s->memo);
    s->memo_ticket = b->task->ticket;

    /* The chunk that the slice will run in is taken to be full of others like it. */
    const double in_batch = (double)b->request->job_count / (double)(s->end - s->begin);
    const double in_chunk = 1 + (double)b->card->budget.chunk / (double)load_weight(b, &s->load);
    const double lanes_per_cell = BUSY_SHARE * b->card->info.lanes * b->card->info.warps /
                                  (s->load.cells * (in_batch < in_chunk ? in_batch : in_chunk));
    uint64_t differing = 0;
    for (int64_t i = 0; i < s->load.jobs; i++) {
        item *it = &s->items[i];
        if (i > 0 && is_alike(it, it - 1)) {
            it->shape = it[-1].shape;
            s->order[i] = s->order[i - 1] + 1;
            continue;
        }
        it->shape = shape_of(s, b, it, lanes_per_cell);
        s->order[i] = sort_key(it) << 16 | (uint64_t)i;
        differing |= s->order[i] ^ s->order[0];
    }
    sort_order(s, differing);
    for (int64_t begin = 0, i = 1; i <= s->load.jobs; i++) {
        if (i < s->load.jobs && s->order[i] >> 39 == s->order[begin] >> 39 &&
            slice_item(s, i)->pieces == slice_item(s, begin)->pieces)
            continue;
        add_run(s, b, begin, i);
        begin = i;
    }
}
