#include "shape.h"

#include "range.h"
#include "runtime/util.h"

#define DEVICE static inline
#include "gpu/pairwise/trace/slab.h"

/* The cost model, in integer instructions of one lane. */
#define PER_COLUMN 5.0
#define PER_ROW 25.0
#define PER_SAVED_ROW 6.0
#define SETUP_ROWS 8.0        /* building the profile, and merging the ends */
#define MULTI_WARP_LAG 150.0  /* rows between two multi-warp stripes */
#define MULTI_WARP_ROW 40.0   /* in place of PER_ROW */
#define PER_MASKED_COLUMN 2.0 /* in 16 bits, where a row meets the edge of its band */
/* Per pair of a warp: they differ in length, and the last warp has gaps. */
#define WARP_WASTE 0.002
/* Narrower groups would send too much through memory between stripes. A screen may have them all
 * the same, since fewer lanes then idle at the ends of its short targets. */
#define STRIPED_LANE_BITS 3

typedef struct kernel_traits {
    int method, ends, pieces;
    uint64_t column_set;
} kernel_traits;

#define TRAITS(name, body, method, ends, pieces, column_set) {method, ends, pieces, column_set},
static const kernel_traits kernels[] = {GPU_KERNELS(TRAITS)};

gpu_kernel score_kernel(const pairwise_request *r, const card *c, int launch) {
    const int ends = r->mode == ALNPLUG_LOCAL    ? GPU_ENDS_LOCAL
                     : r->mode == ALNPLUG_GLOBAL ? GPU_ENDS_EDGES
                                                 : GPU_ENDS_EXTEND;
    int method = launch == LAUNCH_ENDS ? GPU_WIDE : launch;
    if (launch == LAUNCH_PACKED && r->scheme.pieces == 1 && is_sweep16_local(r, c))
        method = GPU_SWEEP16_HIGH;
    if (launch_halves(launch) == 2 && c->info.packing == PACKS_HALF)
        method += GPU_HALF;
    int k = GPU_FIRST_SCORE_KERNEL;
    while (kernels[k].method != method || kernels[k].ends != ends ||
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

uint32_t profile_stride(const card *c, int launch, int columns) {
    const int lanes = launch == LAUNCH_SCREEN ? GPU_SCREEN_LANES : c->info.lanes;
    return (uint32_t)(divide_up(columns, GPU_BLOCK) * lanes * GPU_BLOCK);
}

uint32_t profile_bytes(const pairwise_request *r, const card *c, int launch, int columns) {
    const int profiles = launch == LAUNCH_SCREEN ? 1 : launch_halves(launch);
    return (uint32_t)(profiles * r->scheme.alphabet.letters) * profile_stride(c, launch, columns) +
           (launch == LAUNCH_MULTI_WARP ? GPU_STAGED_BYTES : 0);
}

/* Two bands both hold the origin's diagonal, and their stripes begin up to a width apart. */
int64_t slab_bytes(const pairwise_request *r, const card *c, shape s, int64_t band_rows) {
    const int64_t rows = s.launch == LAUNCH_BANDED ? 2 * band_rows + (s.columns << s.lane_bits)
                                                   : band_rows,
                  row_bytes = s.launch == LAUNCH_MULTI_WARP
                                  ? 16
                                  : (c->info.lanes >> s.lane_bits) * r->scheme.pieces * 8;
    return round_up((rows + 2) * row_bytes, 256);
}

int64_t least_trace_bytes(const pairwise_request *r, const card *c, int64_t columns, int64_t rows) {
    slab_shape s = {(uint32_t)columns, (uint32_t)rows, (uint32_t)r->scheme.pieces, 1, 1, 1};
    int64_t least = INT64_MAX;
    for (; s.lanes <= (uint32_t)c->info.lanes; s.lanes *= 2)
        for (s.span = 1; s.span > 0;) {
            const slab_layout slab = slab_lay_out(s);
            least = min64(least, (int64_t)slab.bytes);
            s.span = next_span(s.span, slab.stripes);
        }
    return least;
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
    const double masked =
        s.launch == LAUNCH_BANDED ? 2.0 * width * PER_MASKED_COLUMN * s.columns : 0;
    const double time = (double)stripes * (rows * row + masked);
    double taken = (double)lanes / halves * (1 + WARP_WASTE * c->info.lanes * halves / lanes);
    if (s.launch == LAUNCH_MULTI_WARP) {
        const double lag = MULTI_WARP_LAG + (is_banded ? width : 0);
        const double latency =
            (rows + (double)stripes * lag) * (PER_COLUMN * s.columns + MULTI_WARP_ROW);
        return time * taken + latency * key->share;
    }
    if (stripes > 1) {
        if (!is_banded && s.launch != LAUNCH_SCREEN && s.lane_bits < STRIPED_LANE_BITS)
            taken *= 2;
        const double fitting =
            (double)share_of(c).most_scratch / (double)slab_bytes(r, c, s, key->band_rows);
        if (fitting < c->info.warps)
            taken *= c->info.warps / fitting;
    }
    return time * (taken > key->share ? taken : key->share);
}

shape shape_choose(const pairwise_request *r, const card *c, const shape_key *key) {
    shape best = {0};
    double best_cost = 0;
    const bool allows_multi_warp =
        c->info.has_multi_warp && key->share > c->info.lanes && key->launch != LAUNCH_SCREEN &&
        slab_bytes(r, c, (shape){.launch = LAUNCH_MULTI_WARP}, key->band_rows) <=
            max64(c->budget.memory / 2, share_of(c).most_scratch);
    const int widest =
        __builtin_ctz(key->launch == LAUNCH_SCREEN ? GPU_SCREEN_LANES : (unsigned)c->info.lanes);
    for (int lane_bits = 0; lane_bits <= widest + allows_multi_warp; lane_bits++) {
        shape s = {(uint8_t)(lane_bits > widest ? LAUNCH_MULTI_WARP : key->launch),
                   (uint8_t)min64(lane_bits, widest), 0};
        const uint64_t column_set = kernels[score_kernel(r, c, s.launch)].column_set;
        for (s.columns = 2; s.columns <= GPU_MAX_COLUMNS; s.columns += 2) {
            if (!(column_set & GPU_COLUMNS(s.columns)) ||
                (r->zdrop > 0 && GPU_ZDROP_INTERVAL % s.columns != 0) ||
                profile_bytes(r, c, s.launch, s.columns) > c->info.shared_bytes)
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
