/* A kernel's arguments, and the choices that are fixed when it is compiled. */
#ifndef GPU_PAIRWISE_CONTEXT_H
#define GPU_PAIRWISE_CONTEXT_H

#include "gpu/warp/base.h"
#include "layout.h"

struct context {
    const gpu_params *params;
    GLOBAL uint8_t *chunk;
    GLOBAL const uint32_t *queries, *targets;
    GLOBAL const gpu_segment *segments;
    GLOBAL uint8_t *scratch;
    GLOBAL uint32_t *cigars;
    LOCAL uint32_t *profile;
    EXCHANGE
};

/* One of the arrays whose offset gpu_params gives. */
#define CHUNK_ARRAY(c, type, name) ((GLOBAL type *)((c)->chunk + (c)->params->name))

enum { PASS_SCORE, PASS_CHECKPOINT, PASS_DIRECTIONS };

/* Every function that takes a variant is inlined with a constant one, so tests on its fields cost
 * nothing and arrays stay in registers. */
typedef struct variant {
    int halves; /* pairs per group of lanes: 2 in 16-bit x 2, or 1 in 32 bits */
    bool is_half, has_band, is_multi_warp, screens;
    bool is_sweep16; /* it runs sweep16.h */
    bool keyed;      /* scores are small enough to carry their column in 16 bits */
    bool hurries;    /* a row's latency counts; see compute_cell() */
    int ends;
    int pieces; /* of the gap cost */
    int pass;
    uint64_t column_set; /* as in GPU_KERNELS */
    int columns;         /* per lane, once a sweep has chosen among them */
} variant;

/* Marks the functions between a score kernel and its wavefronts. See kernels.cu. */
#ifndef PER_KERNEL
#define PER_KERNEL
#endif

DEVICE variant variant_of(int method, int ends, int pieces, uint64_t column_set) {
    variant v;
    v.is_half = method >= GPU_HALF;
    method %= GPU_HALF;
    v.halves = method == GPU_WIDE || method == GPU_MULTI_WARP ? 1 : 2;
    v.has_band = v.halves == 1 || method == GPU_BANDED;
    v.is_multi_warp = method == GPU_MULTI_WARP;
    v.screens = method == GPU_SCREEN;
    v.is_sweep16 = GPU_IS_SWEEP16(method);
    v.keyed = method == GPU_SWEEP16 && ends == GPU_ENDS_LOCAL;
    v.hurries = false;
    v.ends = ends;
    v.pieces = pieces;
    v.pass = PASS_SCORE;
    v.column_set = column_set;
    v.columns = GPU_TRACE_COLUMNS;
    return v;
}

/* A group of lanes holds two pairs, each with a band of its own. */
DEVICE bool has_two_bands(variant v) {
    return v.has_band && v.halves == 2;
}

#endif
