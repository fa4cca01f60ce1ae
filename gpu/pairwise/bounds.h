/* Upper bounds on H, which scoring leaves for trace_window.h. A lane knows the best score in its
 * columns anyway, so a local job keeps the best up to the end of each block of columns. Blocks
 * count from the query's end. Entry 0 is their width, or 0 if there are no bounds.
 *
 * For a query of 100 and lanes of 40 columns, {40, 90, 55, 20} says that no H exceeds 90 up to
 * column 100, nor 55 up to column 60, nor 20 up to column 20. */
#ifndef GPU_PAIRWISE_BOUNDS_H
#define GPU_PAIRWISE_BOUNDS_H

#include "ends.h"

#define BOUND_LIMIT 0xffff

DEVICE GLOBAL uint16_t *bounds_of(const context *c, uint32_t candidate) {
    return CHUNK_ARRAY(c, uint16_t, bounds) + (size_t)candidate * GPU_BOUNDS;
}

/* `best` is the lane's, and `earlier` that of the stripes before. `bounds` may be NULL. */
DEVICE void bounds_save(const context *c, const pair *p, const lane_place *place, int best,
                        int earlier, GLOBAL uint16_t *bounds) {
    best = best_up_to_lane(c, place, imax(best, earlier));
    const int columns = place->last_column - place->first_column + 1;
    const int width = (p->columns / (columns * (GPU_BOUNDS - 1)) + 1) * columns;
    const int after = p->columns - place->last_column;
    if (bounds == NULL || after < 0 || after > p->columns)
        return;
    if (after % width == 0)
        bounds[1 + after / width] = (uint16_t)best;
    if (after == 0)
        bounds[0] = (uint16_t)(best <= BOUND_LIMIT && width <= BOUND_LIMIT ? width : 0);
}

/* NULL if the job has none. */
DEVICE GLOBAL const uint16_t *bounds_of_job(const context *c, GLOBAL const gpu_job *job) {
    if (!(c->params->flags & GPU_BOUNDED) || bounds_of(c, job->first_end)[0] == 0)
        return NULL;
    return bounds_of(c, job->first_end);
}

/* Along a diagonal: no H in step i, nor above or left of it, exceeds min(first + i * match, most).
 */
typedef struct ceiling {
    int first, most;
} ceiling;

/* For up to GPU_BLOCK steps from a cell, which may lie outside the matrix. */
DEVICE ceiling ceiling_from(const context *c, const pair *p, GLOBAL const uint16_t *bounds,
                            int query_length, int row, int column) {
    const int match = c->params->best_substitution;
    ceiling result = {p->initial_score + match * imin(row, column), GPU_SCORE_LIMIT};
    if (bounds == NULL || column < 1 || column > query_length)
        return result;
    const int width = bounds[0], block = (query_length - column) / width;
    const int begin = query_length - (block + 1) * width;
    if (begin >= 0)
        result.first = imin(result.first, bounds[2 + block] + match * (column - begin));
    result.first = imin(result.first, bounds[1 + block]);
    result.most = bounds[block > 0 && column + GPU_BLOCK - 1 > begin + width ? block : 1 + block];
    return result;
}

#endif
