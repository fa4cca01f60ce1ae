/* The memory in which a warp traces its hits. The host compiles this too, to know the least that a
 * job needs.
 *
 * A slab has saved columns, then a workspace, and then each group's CIGAR. Take one group of 32
 * lanes, so stripes of 512, and a query of 5,000 with 2,000 rows in its band. Its 10 stripes have 9
 * edges between them, of 16,000 bytes each. With a span of 1 all are kept. With a span of 3, every
 * third is, and two more columns serve the span that is being traced:
 *
 *     stripe, from the last     8  7  6  5  4  3  2  1  0
 *     its left edge's column    4  1  0  3  1  0  2  1  0
 *
 * The workspace has the directions of a window of 1,536 rows, at 256 bytes a step. A stripe has up
 * to 2,512 rows, so one row of 4,096 bytes follows, from which the second window begins. */
#ifndef GPU_PAIRWISE_TRACE_SLAB_H
#define GPU_PAIRWISE_TRACE_SLAB_H

#include "gpu/pairwise/layout.h"

#define SLAB_ALIGNMENT 256
#define WINDOW_WIDTHS 3 /* a path seldom needs more rows in a stripe than this times its width */

/* The most that any of the hits has, and how they are shared out. */
typedef struct slab_shape {
    uint32_t columns, rows; /* as in gpu_queue */
    uint32_t pieces;
    uint32_t lanes, groups; /* that work in each warp */
    uint32_t span;
} slab_shape;

typedef struct slab_layout {
    uint32_t stripes, window_rows, words_per_group;
    uint64_t column_bytes;
    uint64_t workspace, words, bytes; /* offsets in the slab, and its size */
    uint64_t tops, workspace_bytes;   /* the same in a workspace */
} slab_layout;

DEVICE uint64_t slab_aligned(uint64_t bytes) {
    return (bytes + SLAB_ALIGNMENT - 1) / SLAB_ALIGNMENT * SLAB_ALIGNMENT;
}

/* A window of a tall stripe grows until its directions are as large as the rows between windows. */
DEVICE slab_layout slab_lay_out(slab_shape s) {
    const uint32_t width = s.lanes * GPU_TRACE_COLUMNS, tallest = s.rows + width;
    const uint64_t step_bytes = (uint64_t)s.groups * s.lanes * s.pieces * 8;
    slab_layout l;
    l.stripes = s.columns / width + 1;
    l.window_rows = WINDOW_WIDTHS * width;
    while (l.window_rows / GPU_TRACE_COLUMNS < tallest / l.window_rows || l.window_rows < 256)
        l.window_rows *= 2;
    l.window_rows = l.window_rows < tallest ? l.window_rows : tallest;
    l.words_per_group = 2 * s.columns + 2;
    l.column_bytes = (uint64_t)s.rows * s.groups * s.pieces * 8;
    l.workspace = slab_aligned(((l.stripes - 1) / s.span + s.span - 1) * l.column_bytes);
    l.tops = (l.window_rows + s.lanes) * step_bytes;
    l.workspace_bytes = l.tops + (tallest - 1) / l.window_rows * step_bytes * GPU_TRACE_COLUMNS;
    l.words = l.workspace + l.workspace_bytes;
    l.bytes = slab_aligned(l.words + (uint64_t)l.words_per_group * s.groups * 4);
    return l;
}

/* The next that is worth a try, or 0. Past the root of the stripes, a span takes more memory. */
DEVICE uint32_t next_span(uint32_t span, uint32_t stripes) {
    const uint32_t next = span + 1 + span / 4;
    return (uint64_t)next * next < stripes ? next : 0;
}

#endif
