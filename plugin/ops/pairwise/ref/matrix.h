/* The recurrence, one line of the matrix at a time. Names follow plugin.h. */
#ifndef PAIRWISE_REF_MATRIX_H
#define PAIRWISE_REF_MATRIX_H

#include "pair.h"

/* Minus infinity. Anything derived from it stays at or below -ALNPLUG_SCORE_LIMIT. */
#define NEVER (-(1 << 30))

static inline bool is_real(int32_t score) {
    return score > -ALNPLUG_SCORE_LIMIT;
}

typedef struct cell {
    int32_t h, gap[2]; /* that cross the lines */
} cell;

/* A direction: where H came from, and which gaps would rather go on than end in this cell. */
enum { FROM_DIAGONAL, FROM_DELETION, FROM_INSERTION = 3, FROM_START = 5, SOURCE_BITS = 7 };
#define GOES_ON(source) (4U << (source)) /* for FROM_DELETION or FROM_INSERTION, plus the piece */

/* A line is a query position, with a cell for each target position in the band. If that would be
 * much longer than the query, it is the other way round. */
typedef struct matrix {
    const pair *pair;
    bool is_turned;
    int64_t last_line, last_cell;
    int64_t band_low, band_high; /* of cell - line */
    uint8_t *letters, *levels;   /* of two widths of cells, from `held` on */
    int64_t held;
    cell *line;    /* from its first cell in the band */
    int64_t width; /* of `line`: one more than any has */
} matrix;

bool matrix_turns(const pair *p, int64_t m, int64_t n);

/* For the first m and n symbols. False if out of memory; it is to be freed either way. */
bool matrix_init(matrix *x, const pair *p, int64_t m, int64_t n);
void matrix_free(matrix *x);

/* Goes back to line -1, which is at minus infinity. */
void matrix_rewind(matrix *x);

/* The cells that a line has in the band. There may be none. */
int64_t band_first(const matrix *x, int64_t line);
int64_t band_last(const matrix *x, int64_t line);

/* Moves to a line from the one before. If `directions` is not NULL, it gets one for each cell. */
void matrix_advance(matrix *x, int64_t line, uint8_t *directions);

#endif
