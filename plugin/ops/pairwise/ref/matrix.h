/* The recurrence, one query position at a time. Names follow plugin.h. */
#ifndef PAIRWISE_REF_MATRIX_H
#define PAIRWISE_REF_MATRIX_H

#include "pair.h"

/* Minus infinity. Anything derived from it stays at or below -ALNPLUG_SCORE_LIMIT. */
#define NEVER (-(1 << 30))

static inline bool is_real(int32_t score) {
    return score > -ALNPLUG_SCORE_LIMIT;
}

typedef struct cell {
    int32_t h, insertion[2];
} cell;

/* A direction: where H came from, and which gaps would rather go on than end in this cell. */
enum { FROM_DIAGONAL, FROM_DELETION, FROM_INSERTION = 3, FROM_START = 5, SOURCE_BITS = 7 };
#define GOES_ON(source) (4U << (source)) /* for FROM_DELETION or FROM_INSERTION, plus the piece */

/* The target positions that query position i has in the band. There may be none. */
int64_t band_first(const pair *p, int64_t i);
int64_t band_last(const pair *p, int64_t i);

/* n + 1 cells at minus infinity, for query position -1. NULL if out of memory. */
cell *line_new(const pair *p);

/* Moves a line from query position i - 1 to i. Only cells in the band mean anything afterwards.
 * If `directions` is not NULL, it gets one for each of those. */
void line_advance(const pair *p, int64_t i, cell *line, uint8_t *directions);

#endif
