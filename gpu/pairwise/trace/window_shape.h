/* The windows of diagonals in which trace_window.h looks for a path, and which hits are worth a
 * try. */
#ifndef GPU_PAIRWISE_TRACE_WINDOW_SHAPE_H
#define GPU_PAIRWISE_TRACE_WINDOW_SHAPE_H

#include "gpu/pairwise/bounds.h"
#include "gpu/pairwise/multi_warp.h"

/* A place counts diagonals from the window's left. The end lies a third of the way along, since a
 * path that strays to the left loses matches too. */
#define END_PLACE 11 /* in its lane */

typedef struct window_shape {
    int lanes, end_lane;
    int first_kept, kept; /* the lanes that keep directions; the others only guard them */
    int longest;          /* query, so that one hit does not blow up all slabs */
} window_shape;

DEVICE window_shape window_of(uint32_t queue) {
    const window_shape narrow = {2, 0, 0, 2, 512}, wide = {8, 2, 1, 4, 2560};
    return queue == 0 ? narrow : wide;
}

/* Column less row, in place 0. */
DEVICE int window_origin(const window_shape *w, const pair *p) {
    return p->columns - p->rows - w->end_lane * GPU_TRACE_COLUMNS - END_PLACE;
}

/* A warp's slab holds its groups' directions, by step, and then their CIGARs. In the narrow window
 * with one gap piece, a step has 16 groups of 2 lanes, so 256 bytes. Queries up to 150 take 184
 * steps, and 52 words for each group. */
DEVICE uint32_t window_step_bytes(const window_shape *w, int pieces) {
    return (uint32_t)(GPU_WARP / w->lanes * w->kept * pieces) * (uint32_t)sizeof(word_pair);
}
DEVICE uint32_t window_steps(const window_shape *w, uint32_t columns) {
    return columns + (uint32_t)w->lanes * (GPU_TRACE_COLUMNS + 1);
}
DEVICE uint32_t window_words(uint32_t columns) {
    return columns / 8 * 2 + 16;
}
DEVICE uint32_t window_slab_bytes(const window_shape *w, int pieces, uint32_t columns) {
    const uint32_t words = (uint32_t)(GPU_WARP / w->lanes) * window_words(columns);
    return (window_steps(w, columns) * window_step_bytes(w, pieces) + 4 * words + 255) / 256 * 256;
}

/* `p` has the band that holds every best path. Without bounds from scoring, a window that is much
 * narrower would fail. */
DEVICE bool window_suits(const context *c, uint32_t queue, GLOBAL const gpu_job *job,
                         const pair *p) {
    const window_shape w = window_of(queue);
    const int width = w.lanes * GPU_TRACE_COLUMNS, high = -window_origin(&w, p),
              low = high - width + 1;
    if (GPU_WARP < w.lanes || c->params->query_log != 2 || p->columns > w.longest ||
        p->columns < 1 || p->rows < 1 ||
        window_slab_bytes(&w, 2, (uint32_t)p->columns) > scratch_room(c))
        return false;
    if (job->band_low > imin(low, 0) || job->band_high < imax(high, 0) ||
        (low > 0 && !(c->params->flags & GPU_FREE_TARGET_BEGIN)))
        return false;
    return bounds_of_job(c, job) != NULL || p->band_high - p->band_low < width + width / 4;
}

#endif
