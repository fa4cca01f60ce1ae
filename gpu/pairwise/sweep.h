/* The wavefront. Start here, and then read row.h, profile.h and score/sweep16.h. After those,
 * multi_warp.h spreads one pair over the card, and trace/trace.h finds paths.
 *
 * THE RECURRENCE is Gotoh's, for gaps that cost open + length * extend (O. Gotoh, "An improved
 * algorithm for matching biological sequences", J. Mol. Biol. 162:705-708, 1982). A column j is a
 * query position, and a row i a target position. H is the best score of a path that ends in the
 * cell, D of one that ends there in a deletion, and I in an insertion:
 *
 *     D(i, j) = max(D(i-1, j), H(i-1, j) - open) - extend            from the cell above
 *     I(i, j) = max(I(i, j-1), H(i, j-1) - open) - extend            from the cell on the left
 *     H(i, j) = max(H(i-1, j-1) + score(i, j), D(i, j), I(i, j))     and at least 0, if local
 *
 * The code keeps D as `e` and I as `f`, in the form that row.h explains. An open and an extend
 * together are a gap piece. With two pieces, each has a D and an I of its own, and a gap pays the
 * cheaper.
 *
 * A cell needs its left neighbour, so the cells of one row cannot be computed at once. Cells in
 * different rows can, if each lies further left than the one in the row above.
 *
 * THE WAVEFRONT. So each lane of a group owns a few neighbouring columns, and runs one row behind
 * the lane on its left. Here are four lanes of three columns. The numbers are the step in which a
 * cell is computed, and the brackets show step 3:
 *
 *                 lane 0      lane 1      lane 2      lane 3
 *     columns     1  2  3     4  5  6     7  8  9    10 11 12
 *     row 1       0  0  0     1  1  1     2  2  2   [ 3  3  3 ]
 *     row 2       1  1  1     2  2  2   [ 3  3  3 ]   4  4  4
 *     row 3       2  2  2   [ 3  3  3 ]   4  4  4     5  5  5
 *     row 4     [ 3  3  3 ]   4  4  4     5  5  5     6  6  6
 *
 * What a lane needs from above, H and D of its own columns, stays in its registers. What it needs
 * from the left, H and I of one cell and the row's letter, its neighbour had a step earlier, and
 * hands over by a shuffle. So the matrix is never stored, and n rows take n + lanes - 1 steps. A
 * group has 1 to 32 lanes, and a warp holds as many groups as fit, each with a pair of its own.
 *
 * STRIPES. The columns of all of a group's lanes are a stripe. A longer query takes several, one
 * after another: the last lane saves its right edge to memory, and the next stripe's first lane
 * reads it.
 *
 * Stripes are laid from the query's end, so the last lane's last column is always the query's last,
 * and no lane tests for it. The first stripe holds column 0 and, left of it, padding that scores 0.
 * With 12 columns to a stripe, a query of 20 has
 *
 *     stripe 0    -3 -2 -1  0  1  2  3  4  5  6  7  8
 *     stripe 1     9 10 11 12 13 14 15 16 17 18 19 20
 *
 * The recurrence itself then yields column 0: zeros if the padding starts at 0, which is a free
 * target beginning, or one long deletion if it starts at minus infinity. */
#ifndef GPU_PAIRWISE_SWEEP_H
#define GPU_PAIRWISE_SWEEP_H

#include "ends.h"
#include "multi_warp.h"
#include "profile.h"

#define ROWS_AHEAD 8 /* the saved columns of many long pairs do not stay in the cache */

/* A column in memory: H and I for each row that it has in the band. A warp's groups are
 * interleaved, so that they write neighbouring addresses. With four groups and one gap piece the
 * stride is 32, and group 2 has its first row at byte 16 and its second at byte 48. */
typedef struct saved_column {
    GLOBAL word_pair *rows; /* NULL if there is none */
    int stride;             /* in bytes */
} saved_column;

typedef struct stripe {
    int lanes, columns;      /* per lane */
    int first_column[2];     /* of each pair */
    int first_row, last_row; /* the group rests if first_row > last_row */
    /* They may be the same memory, since a row is read before it is written. */
    saved_column left, right;
    saved_column directions; /* PASS_DIRECTIONS: this lane's, by step */
    /* Not in PASS_SCORE: this lane's H and D by column, above the first row and in the last. */
    saved_column top, bottom;
    /* False if the band only spares work. Then the cells beside it may be computed too. */
    bool keeps_band;
    GLOBAL four_words *relay; /* see multi_warp_sweep.h */
    int number;               /* among its pair's stripes, if multi-warp */
} stripe;

DEVICE int stripe_count(int columns, int width) {
    return columns / width + 1;
}

DEVICE lane_place place_in(const stripe *s, int side) {
    lane_place place;
    place.lanes = s->lanes;
    place.lane = warp_lane() & (s->lanes - 1);
    place.first_column = s->first_column[side] + place.lane * s->columns;
    place.last_column = place.first_column + s->columns - 1;
    return place;
}

DEVICE GLOBAL word_pair *saved_row(const saved_column *column, int index) {
    return (GLOBAL word_pair *)((GLOBAL uint8_t *)column->rows +
                                (uint64_t)(uint32_t)index * (uint32_t)column->stride);
}

DEVICE edge load_edge(variant v, const saved_column *column, int index) {
    GLOBAL const word_pair *at = saved_row(column, index);
    const word_pair first = at[0];
    edge e;
    e.h = first.x;
    e.f[0] = first.y;
    e.f[1] = v.pieces == 1 ? 0 : at[1].x;
    return e;
}

DEVICE void store_edge(variant v, const saved_column *column, int index, const edge *e) {
    GLOBAL word_pair *at = saved_row(column, index);
    at[0] = pair_of(e->h, e->f[0]);
    if (v.pieces == 2)
        at[1] = pair_of(e->f[1], 0);
}

DEVICE edge flat_edge(scores value) {
    edge e;
    e.h = e.f[0] = e.f[1] = value;
    return e;
}

/* Two bits per cell say where H came from, and two whether each gap goes on. In a local alignment
 * "diagonal, and not deletion" means stop. A second gap piece takes four more.
 *
 * A lane writes a word_pair in each step, whose four halves have a bit for each of its 16 columns,
 * the first column highest. If its first cell came from a deletion, its last from an insertion and
 * the others from the diagonal, x has 0x8001 (a gap) in its low half and 0x0001 (not a deletion) in
 * its high half. y has the deletions that go on in its low half, and the insertions in its high
 * half. */
DEVICE void store_directions(variant v, const saved_column *directions, int step, const planes *p) {
    GLOBAL word_pair *at = saved_row(directions, step);
    const uint32_t gap = p->not_diagonal & ~p->zero;
    const uint32_t not_deletion = (gap & p->not_deletion[0]) | p->zero;
    at[0] =
        pair_of(gap | not_deletion << 16, p->deletion_goes_on[0] | p->insertion_goes_on[0] << 16);
    if (v.pieces == 2)
        at[1] = pair_of(p->not_deletion[1] | p->not_insertion << 16,
                        p->deletion_goes_on[1] | p->insertion_goes_on[1] << 16);
}

/* H in the row above a stripe's first. Below row 0 no path comes from there, but the zeros of a
 * free target beginning do. */
DEVICE int above(const context *c, variant v, const pair *p, int first_row, int column) {
    const uint32_t flags = c->params->flags;
    const int row = first_row - 1;
    if (v.has_band && (row - column < p->band_low || row - column > p->band_high))
        return never(c, v);
    if (v.has_band && row > 0)
        return column <= 0 && flags & GPU_FREE_TARGET_BEGIN ? 0 : never(c, v);
    if (v.ends == GPU_ENDS_LOCAL)
        return 0;
    if (column < 0)
        return flags & GPU_FREE_TARGET_BEGIN ? 0 : never(c, v);
    if (v.halves == 1 && p->band_high < 0 && !(flags & GPU_FREE_QUERY_BEGIN))
        return GPU_NEVER;
    return top_edge(c, p, column);
}

DEVICE scores scores_above(const context *c, variant v, const pair *pairs, const stripe *s,
                           int offset) {
    return scores_join(
        v, above(c, v, &pairs[0], s->first_row, s->first_column[0] + offset),
        above(c, v, &pairs[v.halves - 1], s->first_row, s->first_column[v.halves - 1] + offset));
}

/* The rows that a column has in the band of either pair. The offset is from the stripe's first. */
DEVICE int first_row_at(variant v, const pair *pairs, const stripe *s, int offset) {
    const int other = v.halves - 1;
    return !v.has_band ? 1
                       : imin(first_row_of(&pairs[0], s->first_column[0] + offset),
                              first_row_of(&pairs[other], s->first_column[other] + offset));
}

DEVICE int last_row_at(variant v, const pair *pairs, const stripe *s, int offset) {
    const int other = v.halves - 1;
    return !v.has_band ? imax(pairs[0].rows, pairs[other].rows)
                       : imax(last_row_of(&pairs[0], s->first_column[0] + offset),
                              last_row_of(&pairs[other], s->first_column[other] + offset));
}

/* The rows of the columns on a stripe's two sides, and what lies left of the first stripe. */
typedef struct sides {
    int left_first, right_first;
    uint32_t left_rows, right_rows;
    scores padding, never;
} sides;

DEVICE sides sides_of(const context *c, variant v, const pair *pairs, const stripe *s) {
    const int right = s->lanes * s->columns - 1;
    const bool is_free = v.ends == GPU_ENDS_LOCAL || c->params->flags & GPU_FREE_TARGET_BEGIN;
    sides d;
    d.left_first = first_row_at(v, pairs, s, -1);
    d.left_rows = (uint32_t)imax(last_row_at(v, pairs, s, -1) + 1 - d.left_first, 0);
    d.right_first = first_row_at(v, pairs, s, right);
    d.right_rows = (uint32_t)imax(last_row_at(v, pairs, s, right) + 1 - d.right_first, 0);
    d.never = scores_splat(v, never(c, v));
    d.padding = is_free && !has_two_bands(v) ? 0 : d.never;
    return d;
}

/* It loads the first `saved` rows, if any. */
DEVICE edge left_input(variant v, const stripe *s, const sides *d, uint32_t saved, int row) {
    const uint32_t index = (uint32_t)(row - d->left_first);
    edge e = flat_edge(!v.has_band || index < d->left_rows ? d->padding : d->never);
    if (index < saved)
        e = load_edge(v, &s->left, (int)index);
    return e;
}

/* The rows in which all of a lane's columns are in the band of each pair, counted from the stripe's
 * first row. */
typedef struct clear_rows {
    int first, past;
} clear_rows;

DEVICE clear_rows clear_rows_of(variant v, const pair *pairs, const stripe *s) {
    int low = s->first_row, high = s->last_row;
    UNROLL
    for (int side = 0; side < v.halves && s->keeps_band; side++) {
        const lane_place place = place_in(s, side);
        low = imax(low, place.last_column + pairs[side].band_low);
        high = imin(high, last_row_of(&pairs[side], place.first_column));
    }
    const clear_rows clear = {low - s->first_row, imax(high, 0) + 1 - s->first_row};
    return clear;
}

/* Bit k is set if the lane's column k is inside the band. In 16 bits none is, below the pair's last
 * row. */
DEVICE uint32_t band_mask(variant v, const pair *p, int first_column, int row) {
    const int diagonal = row - first_column;
    const int from = imax(diagonal - p->band_high, 0),
              past = imax(31 + p->band_low, diagonal) - diagonal;
    return imax(from, past) > 31 || (v.halves == 2 && row > p->rows)
               ? 0
               : 0xffffffffU << from & 0xffffffffU >> past;
}

DEVICE void note_edges(const context *c, variant v, const pair *pairs, const stripe *s,
                       const row_view *view, notes *n) {
    UNROLL
    for (int side = 0; side < v.halves; side++)
        if (v.ends != GPU_ENDS_LOCAL)
            note_last_column(v, &pairs[side], view, side, &n[side]);
    if (v.ends == GPU_ENDS_EDGES && c->params->flags & GPU_FREE_QUERY_END) {
        UNROLL
        for (int side = 0; side < v.halves; side++)
            if (view->row == pairs[side].rows)
                note_last_row(v, view, side, -place_in(s, side).first_column, &n[side]);
    }
}

/* Most rows of a long extension have nothing to note. They beat no best score, and until the last
 * stripe z-drop wants only the highest score of the lane's last column, not its row. In a band of
 * 16 bits, where the rows past a pair's last are masked, both pairs can be watched at once. */
typedef struct lookout {
    scores to_beat, last;
    bool is_last_stripe;
} lookout;

DEVICE bool has_lookout(variant v) {
    return has_two_bands(v) && v.ends == GPU_ENDS_EXTEND;
}

DEVICE lookout lookout_of(variant v, const pair *pairs, const stripe *s, const notes *n,
                          scores nothing) {
    lookout watch = {0, nothing, false};
    UNROLL
    for (int side = 0; side < v.halves && has_lookout(v); side++)
        watch.is_last_stripe |= place_in(s, side).last_column == pairs[side].columns;
    if (has_lookout(v) && n != NULL)
        watch.to_beat = scores_join(v, n[0].best.score, n[v.halves - 1].best.score);
    return watch;
}

DEVICE bool is_quiet(variant v, lookout *watch, const row_view *view) {
    if (!has_lookout(v))
        return false;
    watch->last = scores_max3(v, watch->last, view->last, view->last);
    return !watch->is_last_stripe &&
           scores_max3(v, watch->to_beat, view->best, view->best) == watch->to_beat;
}

/* A lane's state during a sweep. */
typedef struct front {
    lane_row lane;
    edge right;  /* of the row last computed */
    edge coming; /* first lane: the left edge of the next row */
    scores diagonal;
    uint32_t window[2]; /* target letters: the first lane rotates them, the others pass them on */
} front;

DEVICE void sweep_begin(const context *c, variant v, const pair *pairs, const stripe *s, front *f) {
    const int offset = place_in(s, 0).first_column - s->first_column[0];
    scores h = f->diagonal = scores_above(c, v, pairs, s, offset - 1);
    UNROLL
    for (int k = 0; k < v.columns; k++) {
        h = scores_above(c, v, pairs, s, offset + k);
        f->lane.h[k] = f->lane.e[0][k] = f->lane.e[1][k] = h;
    }
    f->right = f->coming = flat_edge(h);
    f->window[0] = f->window[1] = 0;
}

DEVICE void load_top(const context *c, variant v, const stripe *s, front *f) {
    UNROLL
    for (int k = 0; k < v.columns && s->top.rows != NULL; k++) {
        const edge e = load_edge(v, &s->top, k);
        f->lane.h[k] = e.h;
        f->lane.e[0][k] = e.f[0];
        f->lane.e[1][k] = e.f[1];
    }
    const scores on_left = warp_up(c, f->lane.h[v.columns - 1], 1, s->lanes);
    f->diagonal = s->top.rows != NULL ? on_left : f->diagonal;
}

DEVICE void store_bottom(variant v, const stripe *s, const front *f) {
    UNROLL
    for (int k = 0; k < v.columns && s->bottom.rows != NULL; k++) {
        const edge e = {f->lane.h[k], {f->lane.e[0][k], f->lane.e[1][k]}};
        store_edge(v, &s->bottom, k, &e);
    }
}

/* Each lane gets the edge of the one on its left, and the first of a group `coming`. */
DEVICE edge hand_over(const context *c, variant v, int lanes, const edge *right, edge coming) {
    const bool is_first = (warp_lane() & (lanes - 1)) == 0;
    const scores handed_h = warp_up(c, right->h, 1, lanes);
    coming.h = is_first ? coming.h : handed_h;
    UNROLL
    for (int i = 0; i < v.pieces; i++) {
        const scores handed_f = warp_up(c, right->f[i], 1, lanes);
        coming.f[i] = is_first ? coming.f[i] : handed_f;
    }
    return coming;
}

DEVICE void sweep_rows(const context *c, variant v, const pair *pairs, const stripe *s, notes *n) {
    const lane_place place = place_in(s, 0);
    const bool is_first = place.lane == 0;
    const int rows = kept_in_register(c, imax(s->last_row - s->first_row + 1, 0));
    const int steps = warp_max(c, rows > 0 ? rows + s->lanes - 1 : 0);
    const uint32_t log = c->params->target_log, letter_mask = (1U << (1U << log)) - 1;
    const int window_rows = (int)(32U >> log);
    const costs cost = costs_of(c, v);
    const sides d = sides_of(c, v, pairs, s);
    const uint32_t loaded = (uint32_t)kept_in_register(
                       c, is_first && s->left.rows != NULL ? (int)d.left_rows : 0),
                   stored = (uint32_t)kept_in_register(
                       c,
                       place.lane == s->lanes - 1 && s->right.rows != NULL ? (int)d.right_rows : 0);
    const bool has_keys = has_room_for_keys(c, v, &pairs[0]);

    front f;
    sweep_begin(c, v, pairs, s, &f);
    if (v.pass != PASS_SCORE)
        load_top(c, v, s, &f);
    row_view view = {&f.lane, 0, 0, f.right.h};
    if (v.pass == PASS_SCORE && s->first_row == 1)
        note_edges(c, v, pairs, s, &view, n);

    lookout watch = lookout_of(v, pairs, s, n, d.never);

    /* The steps during which no lane meets the edge of its band. */
    int clear_from = 0, clear_to = 0;
    if (v.has_band && v.pass != PASS_DIRECTIONS) {
        const clear_rows clear = clear_rows_of(v, pairs, s);
        clear_from = warp_max(c, rows > 0 && clear.first > 0 ? clear.first + place.lane : 0);
        clear_to = -warp_max(c, rows > 0 && clear.past < rows ? -clear.past - place.lane : -steps);
    }

    if (is_first && rows > 0) {
        if (s->first_row > 1)
            f.diagonal = left_input(v, s, &d, loaded, s->first_row - 1).h;
        f.coming = left_input(v, s, &d, loaded, s->first_row);
    }
    letter_feed feeds[2];
    uint32_t rotation[2];
    UNROLL
    for (int side = 0; side < v.halves; side++) {
        feeds[side] = feed_begin(&pairs[side].target, rows > 0 ? s->first_row - 1 : 0,
                                 rows > 0 ? pairs[side].rows : 0, log);
        rotation[side] = is_first ? stream_rotation(&pairs[side].target, log) : 0;
    }

    const int look_ahead = place.lane * window_rows / s->lanes;
    for (int step = 0; step < steps;) {
        const int window_end = imin(step + window_rows, steps);
        if (s->left.rows != NULL)
            warm_cache(
                saved_row(&s->left, s->first_row - d.left_first + step + ROWS_AHEAD + look_ahead));
        UNROLL
        for (int side = 0; side < v.halves; side++) {
            const uint32_t next = feed_next(&feeds[side], log);
            f.window[side] = is_first ? next : f.window[side];
        }
        NO_UNROLL
        for (; step < window_end; step++) {
            row_input in;
            UNROLL
            for (int side = 0; side < v.halves; side++) {
                const uint32_t window =
                    funnel_right(f.window[side], f.window[side], rotation[side]);
                in.profile[side] = profile_of(c, v, side, window & letter_mask);
                f.window[side] = warp_up(c, window, 1, s->lanes);
            }
            edge left = hand_over(c, v, s->lanes, &f.right, f.coming);
            if ((uint32_t)(step - place.lane) >= (uint32_t)rows)
                continue;

            const int row = s->first_row + step - place.lane;
            f.coming = left_input(v, s, &d, loaded, row + 1);
            in.diagonal = f.diagonal;
            f.diagonal = left.h;
            row_output out;
            if (!v.has_band || (step >= clear_from && step < clear_to)) {
                in.masked = false;
                out = compute_row(v, &cost, &in, &f.lane, &left);
            } else {
                in.masked = true;
                UNROLL
                for (int side = 0; side < v.halves; side++)
                    in.in_band[side] =
                        !s->keeps_band
                            ? ALL_IN_BAND
                            : band_mask(v, &pairs[side], place_in(s, side).first_column, row);
                out = compute_row(v, &cost, &in, &f.lane, &left);
            }
            f.right = left;
            if ((uint32_t)(row - d.right_first) < stored)
                store_edge(v, &s->right, row - d.right_first, &left);
            if (v.pass == PASS_DIRECTIONS)
                store_directions(v, &s->directions, step, &out.planes);
            if (v.pass == PASS_SCORE) {
                view.row = row;
                view.best = out.best;
                view.last = left.h;
                if (is_quiet(v, &watch, &view))
                    continue;
                if (v.ends != GPU_ENDS_EDGES && v.halves == 1)
                    note_wide_best(v, &view, has_keys, n);
                else if (v.ends != GPU_ENDS_EDGES)
                    note_best(v, pairs, &view, n);
                note_edges(c, v, pairs, s, &view, n);
                watch.to_beat = scores_join(v, n[0].best.score, n[v.halves - 1].best.score);
            }
        }
    }
    UNROLL
    for (int side = 0; side < v.halves && has_lookout(v); side++)
        if (scores_half(v, watch.last, side) > never(c, v))
            n[side].last.score = imax(n[side].last.score, scores_half(v, watch.last, side));
    if (v.pass == PASS_CHECKPOINT)
        store_bottom(v, s, &f);
    warp_sync(c);
}

#endif
