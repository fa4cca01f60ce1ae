/* Finding the end: what a lane notes in each row, and how lanes and stripes are merged. */
#ifndef GPU_PAIRWISE_ENDS_H
#define GPU_PAIRWISE_ENDS_H

#include "pair.h"
#include "row.h"

typedef struct cell {
    int score, row, column;
} cell;

/* A lane's notes on one pair during one stripe. */
typedef struct notes {
    cell best; /* among its columns, counted from the lane's first */
    cell last; /* in its last column, from row `last_from` on */
    int last_from;
} notes;

DEVICE cell cell_of(int score, int row, int column) {
    cell result;
    result.score = score;
    result.row = row;
    result.column = column;
    return result;
}

/* The ABI's order of ends. */
DEVICE cell better_cell(cell a, cell b) {
    if (a.score != b.score)
        return a.score > b.score ? a : b;
    return a.row < b.row || (a.row == b.row && a.column <= b.column) ? a : b;
}

DEVICE gpu_end end_before_stripes(variant v, const pair *p) {
    const bool has_origin = p->band_low <= 0 && p->band_high >= 0;
    gpu_end end = {GPU_NEVER, 0, 0, GPU_NEVER, 0, 0};
    if (v.ends == GPU_ENDS_LOCAL || (v.ends == GPU_ENDS_EXTEND && has_origin))
        end.score = p->initial_score;
    return end;
}

/* Only cells that reach `score`, the best of the earlier stripes, can matter. */
DEVICE notes notes_begin(const context *c, variant v, const pair *p, int score) {
    const bool any_row = v.ends == GPU_ENDS_EXTEND || c->params->flags & GPU_FREE_TARGET_END;
    notes n;
    n.best = cell_of(score - 1, 0, 0);
    n.last = cell_of(GPU_NEVER, 0, 0);
    n.last_from = any_row ? 0 : p->rows;
    return n;
}

/* The first of the lane's columns, of up to 32, that holds each pair's maximum. With DPX, one
 * instruction gives 1 for a column that differs from it, and the halves of two words collect those
 * bits. */
DEVICE scores columns_holding(variant v, const lane_row *lane, scores best) {
    scores first = 0xffffffffU, differing[2] = {0, 0};
    const scores negated = add_16x2(~best, EACH_HALF);
    UNROLL
    for (int k = v.columns - 1; k >= 0; k--) {
        if (v.is_half) {
            const uint32_t differs = above_half2(best, lane->h[k]);
            first = (first & differs) | (EACH_HALF * (uint32_t)k & ~differs);
        } else {
            differing[k >= 16] =
                2 * differing[k >= 16] + min_u16x2(add_16x2(lane->h[k], negated), EACH_HALF);
        }
    }
    if (v.is_half)
        return first;
    return scores_join(v, lowest_bit(~permute(differing[0], differing[1], LOW_HALVES) | WORD_SIGN),
                       lowest_bit(~permute(differing[0], differing[1], HIGH_HALVES) | WORD_SIGN));
}

typedef struct row_view {
    const lane_row *lane;
    int row;
    scores best, last; /* the row's maximum, and its last column */
} row_view;

/* Whether a pair's scores in 32 bits can carry their column. Minus infinity then becomes a score of
 * at most 0, which must lose to the origin. */
DEVICE bool has_room_for_keys(const context *c, variant v, const pair *p) {
    const gpu_params *params = c->params;
    const int64_t highest = p->initial_score + (int64_t)params->best_substitution * p->columns;
    const int64_t deepest = gap_cost(params->deletion, p->rows) +
                            gap_cost(params->insertion, p->columns) + 128L * p->columns;
    return highest < WIDE_KEY_LIMIT &&
           (v.ends == GPU_ENDS_LOCAL || (deepest < WIDE_KEY_LIMIT && p->initial_score >= 0 &&
                                         p->band_low <= 0 && p->band_high >= 0));
}

/* In 32 bits, view->best is a key. */
DEVICE void note_wide_best(variant v, const row_view *view, bool has_keys, notes *n) {
    cell best = cell_of((int)view->best >> WIDE_KEY_BITS, view->row,
                        (int)(~view->best & ((1U << WIDE_KEY_BITS) - 1)));
    if (!has_keys) {
        best.score = GPU_NEVER;
        UNROLL
        for (int k = 0; k < v.columns; k++)
            if ((int)view->lane->h[k] > best.score)
                best = cell_of((int)view->lane->h[k], view->row, k);
    }
    if (best.score > n->best.score)
        n->best = best;
}

/* In 16 bits the shorter pair runs on past its last row, so each note tests the row. */
DEVICE void note_best(variant v, const pair *pairs, const row_view *view, notes *n) {
    bool improved[2] = {false, false};
    UNROLL
    for (int side = 0; side < v.halves; side++) {
        const int score = scores_half(v, view->best, side);
        improved[side] = score > n[side].best.score && view->row <= pairs[side].rows;
        if (improved[side]) {
            n[side].best.score = score;
            n[side].best.row = view->row;
        }
    }
    if (improved[0] || improved[1]) {
        const scores columns = columns_holding(v, view->lane, view->best);
        UNROLL
        for (int side = 0; side < v.halves; side++)
            if (improved[side])
                n[side].best.column = scores_half(v, columns, side);
    }
}

DEVICE void note_last_column(variant v, const pair *p, const row_view *view, int side, notes *n) {
    const int score = scores_half(v, view->last, side);
    const bool counts = (uint32_t)(view->row - n->last_from) <= (uint32_t)(p->rows - n->last_from);
    if (counts && score > n->last.score) {
        n->last.score = score;
        n->last.row = view->row;
    }
}

/* For a free query end. The lane's columns below `padding` are not part of the matrix. */
DEVICE void note_last_row(variant v, const row_view *view, int side, int padding, notes *n) {
    UNROLL
    for (int k = 0; k < v.columns; k++) {
        const int score = scores_half(v, view->lane->h[k], side);
        if (k >= padding && score > n->best.score)
            n->best = cell_of(score, view->row, k);
    }
}

typedef struct lane_place {
    int lane, lanes;               /* within the group */
    int first_column, last_column; /* of this lane */
} lane_place;

DEVICE int best_up_to_lane(const context *c, const lane_place *place, int best) {
    for (int distance = 1; distance < place->lanes; distance *= 2)
        best = imax(best, (int)warp_up(c, (uint32_t)best, distance, place->lanes));
    return best;
}

/* The first lane of the group whose last column meets z-drop, or `lanes` if none does. */
DEVICE int dropping_lane(const context *c, const pair *p, const lane_place *place, int best,
                         int last) {
    best = best_up_to_lane(c, place, best);
    const int left = p->columns - place->last_column;
    const bool drops = place->last_column > 0 && left > 0 && left % GPU_ZDROP_INTERVAL == 0 &&
                       last < best - c->params->zdrop;
    const uint32_t votes = warp_ballot(c, drops) >> (warp_lane() - place->lane);
    return votes == 0 ? place->lanes : imin(lowest_bit(votes), place->lanes);
}

/* Adds a stripe's notes to `end`, which is the same in all lanes of the group. */
DEVICE void merge_notes(const context *c, variant v, const pair *p, const lane_place *place,
                        const notes *n, gpu_end *end) {
    const cell before = cell_of(end->score, end->target_end, end->query_end);
    cell best = n->best;
    best.column += place->first_column;
    if (v.ends != GPU_ENDS_EDGES && best.row == 0)
        best = before; /* nothing was noted */
    if (v.ends == GPU_ENDS_EDGES && place->last_column == p->columns)
        best = better_cell(best, cell_of(n->last.score, n->last.row, p->columns));
    best = better_cell(before, best);

    if (v.ends == GPU_ENDS_EXTEND) {
        const int stop = c->params->zdrop > 0
                             ? dropping_lane(c, p, place, best.score, n->last.score)
                             : place->lanes;
        if (end->dropped || place->lane > stop)
            best = before;
        if (stop < place->lanes)
            end->dropped = 1;
        const int last_lane = warp_lane() | (place->lanes - 1);
        const bool is_full = warp_read_int(c, place->last_column, last_lane) == p->columns;
        const int score = warp_read_int(c, n->last.score, last_lane);
        const int row = warp_read_int(c, n->last.row, last_lane);
        if (is_full && !end->dropped) {
            end->full_score = score;
            end->full_target_end = row;
        }
    }
    for (int distance = 1; distance < place->lanes; distance *= 2) {
        const int other = warp_lane() ^ distance;
        const int score = warp_read_int(c, best.score, other),
                  row = warp_read_int(c, best.row, other);
        best = better_cell(best, cell_of(score, row, warp_read_int(c, best.column, other)));
    }
    end->score = best.score;
    end->query_end = best.column;
    end->target_end = best.row;
}

/* The cell where a candidate's alignment ends, after the end bonus. */
DEVICE cell chosen_end(const context *c, GLOBAL const gpu_job *job, GLOBAL const gpu_end *end) {
    if (end->full_score > -GPU_SCORE_LIMIT && end->full_score + c->params->end_bonus > end->score)
        return cell_of(end->full_score, end->full_target_end, job->query_length);
    return cell_of(end->score, end->target_end, end->query_end);
}

#endif
