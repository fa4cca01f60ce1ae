/* One query against one target, read straight from the host's pools. As in the GPU's kernels, a
 * column is a query position and a row is a target position, and both count from 1. */
#ifndef PAIRWISE_CPU_PAIR_H
#define PAIRWISE_CPU_PAIR_H

#include "ops/pairwise/job.h"

/* Minus infinity. Anything derived from it stays at or below -ALNPLUG_SCORE_LIMIT. */
#define NEVER (-(1 << 30))

typedef struct cell {
    int score, row, column;
} cell;

typedef struct reading {
    uint64_t first; /* the place in the pool of position 1 */
    int step;       /* 1 or -1 */
} reading;

typedef struct pair {
    reading query, target;
    int complement; /* XORed into the query's bases; complementing either side scores the same */
    int columns, rows;
    int band_low, band_high; /* of row - column */
    int initial_score, min_score;
    int bytes; /* of the narrowest score that is safe */

    uint64_t job;
    uint32_t target_index;
    bool is_reverse;

    /* What scoring finds. */
    cell best, full;
    bool is_dropped;
} pair;

/* The ABI's order of ends. */
static inline cell better_cell(cell a, cell b) {
    if (a.score != b.score)
        return a.score > b.score ? a : b;
    return a.row < b.row || (a.row == b.row && a.column <= b.column) ? a : b;
}

static inline uint64_t place_of(reading r, int position) {
    return r.first + (uint64_t)((int64_t)(position - 1) * r.step);
}

static inline int query_letter(const pairwise_request *r, const pair *p, int column) {
    const int letter = pool_letter(&r->queries, place_of(p->query, column));
    return letter < LETTER_N ? letter ^ p->complement : letter;
}

static inline int target_letter(const pairwise_request *r, const pair *p, int row) {
    return pool_letter(&r->targets, place_of(p->target, row));
}

static inline int substitution(const pairwise_request *r, const pair *p, int column, int row) {
    return scheme_score(&r->scheme, query_letter(r, p, column),
                        pool_level(&r->queries, &r->scheme, place_of(p->query, column)),
                        target_letter(r, p, row));
}

static inline bool is_in_band(const pair *p, int row, int column) {
    return row - column >= p->band_low && row - column <= p->band_high;
}

/* H in row 0 and in column 0, whatever the band. */
static inline int top_edge(const pairwise_request *r, const pair *p, int column) {
    return r->free_ends & ALNPLUG_FREE_QUERY_BEGIN
               ? 0
               : p->initial_score - (int)gap_cost(r->scheme.insertion, column);
}

static inline int left_edge(const pairwise_request *r, const pair *p, int row) {
    return r->free_ends & ALNPLUG_FREE_TARGET_BEGIN
               ? 0
               : p->initial_score - (int)gap_cost(r->scheme.deletion, row);
}

/* H in the row above a stripe's first. Columns below 0 are padding; see sweep.h. */
static inline int value_above(const pairwise_request *r, const pair *p, int row, int column) {
    if (!is_in_band(p, row, column))
        return NEVER;
    if (row > 0 || column < 0)
        return column <= 0 && r->free_ends & ALNPLUG_FREE_TARGET_BEGIN ? 0 : NEVER;
    return p->band_high < 0 && !(r->free_ends & ALNPLUG_FREE_QUERY_BEGIN) ? NEVER
                                                                          : top_edge(r, p, column);
}

#endif
