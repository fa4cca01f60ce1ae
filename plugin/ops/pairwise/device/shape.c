#include "shape.h"

#include "runtime/util.h"

#include <string.h>

/* The cost model, in integer instructions of one lane. */
#define PER_COLUMN 5.0
#define PER_ROW 25.0
#define PER_SAVED_ROW 6.0
#define SETUP_ROWS 8.0       /* building the profile, and merging the ends */
#define MULTI_WARP_LAG 128.0 /* rows between two multi-warp stripes */
#define MULTI_WARP_ROW 120.0 /* the least that a multi-warp row takes: it waits for memory */
#define WARP_WASTE                                                                                 \
    0.002 /* per pair of a warp: they differ in length, and the last warp has gaps                 \
           */
#define STRIPED_LANE_BITS                                                                          \
    3 /* narrower groups would send too much through memory between stripes                        \
       */

typedef struct kernel_traits {
    int arithmetic, ends, pieces;
    uint64_t column_set;
} kernel_traits;

#define TRAITS(name, body, arithmetic, ends, pieces, column_set)                                   \
    {arithmetic, ends, pieces, column_set},
static const kernel_traits kernels[] = {GPU_KERNELS(TRAITS)};

/* Its gap scores have paid for their first symbol, and pay for another before they are compared. */
static bool is_sweep16_local(const pairwise_request *r) {
    const scheme *s = &r->scheme;
    return r->mode == ALNPLUG_LOCAL && s->best + first_cost(s->deletion[0]) <= INT8_MAX &&
           memcmp(s->deletion, s->insertion, sizeof s->deletion) == 0 &&
           first_cost(s->deletion[1]) + s->most_extend <= INT16_MAX;
}

gpu_kernel score_kernel(const pairwise_request *r, int launch) {
    const int ends = r->mode == ALNPLUG_LOCAL    ? GPU_ENDS_LOCAL
                     : r->mode == ALNPLUG_GLOBAL ? GPU_ENDS_EDGES
                                                 : GPU_ENDS_EXTEND;
    const int arithmetic = launch == LAUNCH_MULTI_WARP ? GPU_WIDE
                           : launch == LAUNCH_PACKED && r->scheme.pieces == 1 && is_sweep16_local(r)
                               ? GPU_SWEEP16_HIGH
                               : launch;
    int k = GPU_FIRST_SCORE_KERNEL;
    while (kernels[k].arithmetic != arithmetic || kernels[k].ends != ends ||
           kernels[k].pieces != r->scheme.pieces)
        k++;
    return (gpu_kernel)k;
}

gpu_kernel trace_kernel(const pairwise_request *r, uint32_t queue) {
    static const gpu_kernel by_kind[2][2][2] = {
        {{GPU_KERNEL_window_local, GPU_KERNEL_window_local2},
         {GPU_KERNEL_window_edges, GPU_KERNEL_window_edges2}},
        {{GPU_KERNEL_trace_local, GPU_KERNEL_trace_local2},
         {GPU_KERNEL_trace_edges, GPU_KERNEL_trace_edges2}}};
    return by_kind[queue >= GPU_WINDOWS][r->mode != ALNPLUG_LOCAL][r->scheme.pieces - 1];
}

int32_t packed_never(const scheme *s) {
    return INT16_MIN + s->magnitude + s->most_open + s->most_extend;
}

/* A key must hold even in the rows that a short pair runs on for its partner. Folded scores must
 * hold in the padding too, and minus infinity must stay low however many diagonal steps it gains
 * by. */
static bool fits_sweep16(const pairwise_request *r, const gpu_job *j, int64_t rows,
                         int64_t highest) {
    const scheme *s = &r->scheme;
    const alnplug_gap deletion = s->deletion[0], insertion = s->insertion[0];
    if (r->mode == ALNPLUG_LOCAL)
        return is_sweep16_local(r) &&
               (int64_t)s->best * j->query_length <= UINT16_MAX >> GPU_KEY_BITS;
    const int64_t gain = deletion.extend + insertion.extend,
                  room = -packed_never(s) - 2L * s->most_open;
    const int64_t columns = j->query_length + (int64_t)GPU_WARP * GPU_MAX_COLUMNS;
    return r->mode == ALNPLUG_GLOBAL && s->pieces == 1 &&
           !(r->free_ends & (ALNPLUG_FREE_QUERY_BEGIN | ALNPLUG_FREE_QUERY_END)) &&
           s->best + gain <= INT8_MAX && rows * max64(gain, 1) < room &&
           highest + columns * insertion.extend + rows * deletion.extend < room;
}

/* No H exceeds a match at every step, nor falls below one insertion and one deletion, which a band
 * might rule out. */
int safe_launch(const pairwise_request *r, const card *c, const gpu_job *j, int64_t rows) {
    const scheme *s = &r->scheme;
    if (!c->info.has_packed || j->band_low > -GPU_NO_BAND || j->band_high < GPU_NO_BAND)
        return LAUNCH_WIDE;
    int64_t lowest = j->initial_score;
    if (r->mode != ALNPLUG_LOCAL)
        lowest -= gap_cost(s->insertion, j->query_length);
    if (!(r->free_ends & ALNPLUG_FREE_TARGET_BEGIN))
        lowest -= gap_cost(s->deletion, rows);
    const int64_t highest = j->initial_score + s->best * min64(j->query_length, rows);
    if (highest > INT16_MAX || min64(lowest, 0) <= packed_never(s))
        return LAUNCH_WIDE;
    return fits_sweep16(r, j, rows, highest) ? LAUNCH_SWEEP16 : LAUNCH_PACKED;
}

uint32_t profile_stride(const card *c, int columns) {
    return (uint32_t)(divide_up(columns, GPU_BLOCK) * c->info.lanes * GPU_BLOCK);
}

uint32_t profile_bytes(const pairwise_request *r, const card *c, int halves, int columns) {
    return (uint32_t)(halves * r->scheme.alphabet.letters) * profile_stride(c, columns);
}

int64_t slab_bytes(const pairwise_request *r, const card *c, shape s, int64_t band_rows) {
    return round_up((band_rows + 2) * (c->info.lanes >> s.lane_bits) * r->scheme.pieces * 8, 256);
}

/* The card's time for one pair: how long its lanes take, times its share of the card, or times the
 * lanes themselves if they are more. */
static double cost_of(const pairwise_request *r, const card *c, const shape_key *key, shape s) {
    const int lanes = 1 << s.lane_bits, width = lanes * s.columns, halves = launch_halves(s.launch);
    const int64_t stripes = key->columns / width + 1;
    const bool is_banded = key->band_rows < key->rows;
    const double rows =
        (double)(min64(key->rows, (int64_t)key->band_rows + width) + lanes) + SETUP_ROWS;
    const double row = PER_COLUMN * s.columns + PER_ROW + (stripes > 1 ? PER_SAVED_ROW : 0);
    const double time = (double)stripes * rows * row;
    double taken = (double)lanes / halves * (1 + WARP_WASTE * c->info.lanes * halves / lanes);
    if (s.launch == LAUNCH_MULTI_WARP) {
        const double lag = MULTI_WARP_LAG + (is_banded ? width : 0);
        const double latency =
            (rows + (double)stripes * lag) * (row > MULTI_WARP_ROW ? row : MULTI_WARP_ROW);
        return time * taken + latency * key->share;
    }
    if (stripes > 1) {
        if (!is_banded && s.lane_bits < STRIPED_LANE_BITS)
            taken *= 2;
        const double fitting =
            (double)share_of(c).scratch / (double)slab_bytes(r, c, s, key->band_rows);
        if (fitting < c->info.warps)
            taken *= c->info.warps / fitting;
    }
    return time * (taken > key->share ? taken : key->share);
}

shape shape_choose(const pairwise_request *r, const card *c, const shape_key *key) {
    shape best = {0};
    double best_cost = 0;
    const bool allows_multi_warp = c->info.has_multi_warp && key->share > c->info.lanes;
    const int widest = __builtin_ctz((unsigned)c->info.lanes);
    for (int lane_bits = 0; lane_bits <= widest + allows_multi_warp; lane_bits++) {
        shape s = {(uint8_t)(lane_bits > widest ? LAUNCH_MULTI_WARP : key->launch),
                   (uint8_t)min64(lane_bits, widest), 0};
        const uint64_t column_set = kernels[score_kernel(r, s.launch)].column_set;
        for (s.columns = 2; s.columns <= GPU_MAX_COLUMNS; s.columns += 2) {
            if (!(column_set & GPU_COLUMNS(s.columns)) ||
                (r->zdrop > 0 && GPU_ZDROP_INTERVAL % s.columns != 0) ||
                profile_bytes(r, c, launch_halves(s.launch), s.columns) > c->info.shared_bytes)
                continue;
            const double cost = cost_of(r, c, key, s);
            if (best.columns == 0 || cost < best_cost) {
                best = s;
                best_cost = cost;
            }
        }
    }
    return best;
}
