/* The wavefront of sweep.h, cut down for the commonest work: two pairs in 16 bits, and no band. It
 * is limited by the integer pipe, on which a pair of cells takes four instructions here and five
 * there.
 *
 * A lane keeps, for each column, the offers to the cell below: the diagonal step and the deletion.
 * So H is one three-way maximum. The sums run beside it on another pipe, and since they cross the
 * loop's edge, the compiler cannot fuse them back. Row 0 is swept like the others.
 *
 * Local: both gaps' first symbols must cost the same, so that one subtraction opens both. Only that
 * difference is kept, and the profile gives the cost back.
 *
 * Other modes, with one gap piece, are folded: a cell holds H plus what it would cost to extend a
 * gap to its row and one to its column. Then extending is free, and a diagonal step gains both
 * costs, which the profile includes. */
#ifndef GPU_LEAN_H
#define GPU_LEAN_H

#include "sweep.h"

/* A key is a score over the complement of its column. */
#define KEY_MASK ((1U << GPU_KEY_BITS) - 1)

typedef struct lean_lane {
    scores diagonal[GPU_MAX_COLUMNS], deletion[2][GPU_MAX_COLUMNS];
} lean_lane;

DEVICE bool is_local(variant v) {
    return v.ends == GPU_ENDS_LOCAL;
}

/* Negated. */
typedef struct lean_costs {
    scores deletion[2], insertion[2]; /* local: to extend; folded: to open */
    scores first[2]; /* local: a gap's first symbol, and how much more the second piece's is */
    uint32_t key_scale;
} lean_costs;

/* Replaces `left`, H and the insertion that it offers, with the lane's right edge. The profiles are
 * those of the next row. If local, it returns the row's best keys: both in x if they fit 16 bits,
 * and else one in each word, with the score in the high half. */
DEVICE word_pair lean_row(variant v, const lean_costs *cost, LOCAL const word_pair *first_profile,
                          LOCAL const word_pair *second_profile, lean_lane *lane, edge *left) {
    word_pair best = pair_of(0, 0), key = best;
    word_pair first = pair_of(0, 0), second = first;
    UNROLL
    for (int k = 0; k < v.columns; k++) {
        if (k % GPU_BLOCK == 0) {
            first = first_profile[(size_t)k / GPU_BLOCK * GPU_WARP];
            second = second_profile[(size_t)k / GPU_BLOCK * GPU_WARP];
        }
        const scores nearer = v.pieces == 2
                                  ? max3_16x2(lane->diagonal[k], lane->deletion[1][k], left->f[1])
                                  : lane->diagonal[k];
        const scores h = is_local(v) ? max3_zero_16x2(nearer, lane->deletion[0][k], left->f[0])
                                     : max3_16x2(nearer, lane->deletion[0][k], left->f[0]);
        const scores before = left->h;
        if (!is_local(v)) {
            lane->diagonal[k] = scores_step(v, before, first, second, k);
            left->h = h;
            lane->deletion[0][k] = add_max_16x2(h, cost->deletion[0], lane->deletion[0][k]);
            left->f[0] = add_max_16x2(h, cost->insertion[0], left->f[0]);
            continue;
        }
        left->h = add_16x2(h, cost->first[0]);
        UNROLL
        for (int i = 0; i < v.pieces; i++) {
            const scores opened = i == 0 ? left->h : add_16x2(left->h, cost->first[1]);
            lane->deletion[i][k] = add_max_16x2(lane->deletion[i][k], cost->deletion[i], opened);
            left->f[i] = add_max_16x2(left->f[i], cost->insertion[i], opened);
        }
        /* The compiler must not know the scale, or it would shift, on the integer pipe. */
        const uint32_t place = KEY_MASK - (uint32_t)k;
        const word_pair own = pair_of(h * cost->key_scale + (v.keyed ? 0x10001U * place : place),
                                      permute(h, place, 0x3254));
        if (k % 2 == 1 && v.keyed)
            best.x = max3_u16x2(best.x, key.x, own.x);
        else if (k % 2 == 1)
            best = pair_of((uint32_t)max3_32((int)best.x, (int)key.x, (int)own.x),
                           (uint32_t)max3_32((int)best.y, (int)key.y, (int)own.y));
        key = own;
        lane->diagonal[k] = scores_step(v, before, first, second, k);
    }
    return best;
}

DEVICE uint32_t lean_bias(const context *c, variant v) {
    const gpu_gap deletion = c->params->deletion[0];
    return (uint32_t)(deletion.extend +
                      (is_local(v) ? deletion.open : c->params->insertion[0].extend));
}

/* Folded H in row 0, before any insertion. */
DEVICE int lean_origin(const context *c, int column) {
    const bool is_start = c->params->flags & GPU_FREE_TARGET_BEGIN ? column <= 0 : column == 0;
    return is_start ? column * c->params->insertion[0].extend : c->params->packed_never;
}

DEVICE scores lean_origins(const context *c, variant v, const stripe *s, int offset) {
    return is_local(v) ? 0
                       : scores_join(v, lean_origin(c, s->first_column[0] + offset),
                                     lean_origin(c, s->first_column[1] + offset));
}

DEVICE lean_costs lean_costs_of(const context *c, variant v) {
    lean_costs cost;
    UNROLL
    for (int i = 0, paid = 0; i < 2; i++) {
        const gpu_gap deletion = c->params->deletion[i], insertion = c->params->insertion[i];
        cost.deletion[i] = scores_splat(v, is_local(v) ? -deletion.extend : -deletion.open);
        cost.insertion[i] = scores_splat(v, is_local(v) ? -insertion.extend : -insertion.open);
        cost.first[i] = scores_splat(v, paid - deletion.open - deletion.extend);
        paid = deletion.open + deletion.extend;
    }
    cost.key_scale = c->params->key_scale << (v.keyed ? 0 : 16 - GPU_KEY_BITS);
    return cost;
}

/* What a lane notes. Local: each pair's best key and its row. Folded: the best of the last column,
 * in the high half, over the complement of its row. */
typedef struct lean_notes {
    scores to_beat;
    uint32_t best[2];
    int row[2];
    int first_row[2], more_rows[2]; /* that count */
} lean_notes;

DEVICE void note_key(variant v, int row, word_pair keys, lean_notes *mine) {
    bool holds[2] = {keys.x <= (mine->best[0] | 0xffff), keys.y <= (mine->best[1] | 0xffff)};
    if (v.keyed)
        mine->to_beat = max_holds_u16x2(mine->to_beat, keys.x, holds) | 0x10001U * KEY_MASK;
    UNROLL
    for (int side = 0; side < 2; side++)
        if (!holds[side] && row <= mine->more_rows[side]) {
            mine->best[side] = v.keyed || side == 0 ? keys.x : keys.y;
            mine->row[side] = row;
        }
}

DEVICE void note_folded(int row, scores last, lean_notes *mine) {
    UNROLL
    for (int side = 0; side < 2; side++)
        if ((uint32_t)(row - mine->first_row[side]) <= (uint32_t)mine->more_rows[side])
            mine->best[side] = (uint32_t)imax(
                (int)mine->best[side], (int)permute(~(uint32_t)row, last, side ? 0x7610 : 0x5410));
}

DEVICE void lean_report(const context *c, variant v, const pair *pairs, const lean_notes *mine,
                        notes *n) {
    UNROLL
    for (int side = 0; side < 2; side++) {
        const uint32_t best = mine->best[side], key = v.keyed ? best >> 16 * side & 0xffff : best;
        if (!is_local(v))
            n[side].last =
                cell_of(((int)best >> 16) - pairs[side].columns * c->params->insertion[0].extend,
                        (int)(~best & 0xffff), 0);
        else
            n[side].best = cell_of((int)(key >> (v.keyed ? GPU_KEY_BITS : 16)), mine->row[side],
                                   (int)(~key & KEY_MASK));
    }
}

/* Each group's saved column lies apart, so that its addresses take few instructions. */
DEVICE int lean_stride(variant v) {
    return (int)sizeof(word_pair) * v.pieces;
}

DEVICE void lean_rows(const context *c, variant v, const pair *pairs, const stripe *s, notes *n) {
    const lane_place place = place_in(s, 0);
    const bool is_first = place.lane == 0;
    const bool loads = is_first && s->left.rows != NULL,
               saves = place.lane == s->lanes - 1 && s->right.rows != NULL;
    const int rows = s->first_row == 1 ? s->last_row + 1 : 0; /* with row 0 */
    const int steps = warp_max(c, rows > 0 ? rows + s->lanes - 1 : 0);
    const uint32_t log = c->params->target_log, letter_mask = (1U << (1U << log)) - 1;
    const int window_rows = (int)(32U >> log),
              row_fold = is_local(v) ? 0 : c->params->deletion[0].extend;
    const lean_costs cost = lean_costs_of(c, v);
    const scores edge_step =
        c->params->flags & GPU_FREE_TARGET_BEGIN ? scores_splat(v, row_fold) : 0;

    lean_lane lane;
    edge right = flat_edge(is_local(v) ? 0 : scores_splat(v, c->params->packed_never)),
         coming = right;
    UNROLL
    for (int k = 0; k < v.columns; k++) {
        lane.diagonal[k] = lean_origins(c, v, s, place.lane * v.columns + k);
        lane.deletion[0][k] = lane.deletion[1][k] = right.h;
    }
    coming.h = is_local(v) ? cost.first[0] : lean_origins(c, v, s, -1);
    saved_column column; /* both are the same memory */
    column.rows = loads ? s->left.rows : s->right.rows;
    column.stride = lean_stride(v);
    if (loads && rows > 0)
        coming = load_edge(v, &column, 0);
    const uint32_t nothing = is_local(v) ? 0 : 0x80000000U;
    lean_notes mine = {0x10001U * KEY_MASK, {nothing, nothing}, {0, 0}, {0, 0}, {0, 0}};
    letter_feed feeds[2];
    uint32_t windows[2] = {0, 0}, rotations[2];
    UNROLL
    for (int side = 0; side < 2; side++) {
        mine.first_row[side] = is_local(v) ? 0 : kept_in_register(c, n[side].last_from);
        mine.more_rows[side] = kept_in_register(c, pairs[side].rows - mine.first_row[side]);
        feeds[side] = feed_begin(&pairs[side].target, 0, rows > 0 ? pairs[side].rows : 0, log);
        rotations[side] = is_first ? stream_rotation(&pairs[side].target, log) : 0;
    }

    const int first_noted = kept_in_register(c, imin(mine.first_row[0], mine.first_row[1]));
    for (int row = -place.lane, step = 0; step < steps;) {
        const int window_end = imin(step + window_rows, steps);
        UNROLL
        for (int side = 0; side < 2; side++) {
            const uint32_t next = feed_next(&feeds[side], log);
            windows[side] = is_first ? next : windows[side];
        }
        NO_UNROLL
        for (; step < window_end; step++, row++) {
            LOCAL const word_pair *profiles[2];
            UNROLL
            for (int side = 0; side < 2; side++) {
                const uint32_t window = funnel_right(windows[side], windows[side], rotations[side]);
                profiles[side] = profile_of(c, side, window & letter_mask);
                windows[side] = warp_up(c, window, 1, s->lanes);
            }
            const edge handed = {warp_up(c, right.h, 1, s->lanes),
                                 {warp_up(c, right.f[0], 1, s->lanes),
                                  v.pieces == 2 ? warp_up(c, right.f[1], 1, s->lanes) : 0}};
            if ((uint32_t)row >= (uint32_t)rows)
                continue;
            right.h = is_first ? coming.h : handed.h;
            right.f[0] = is_first ? coming.f[0] : handed.f[0];
            right.f[1] = is_first ? coming.f[1] : handed.f[1];
            if (!is_local(v))
                coming.h = add_16x2(coming.h, edge_step);
            if (loads) /* the column has a spare row at its end */
                coming = load_edge(v, &column, row + 1);
            const word_pair keys = lean_row(v, &cost, profiles[0], profiles[1], &lane, &right);
            if (saves)
                store_edge(v, &column, row, &right);
            if (is_local(v))
                note_key(v, row, keys, &mine);
            else if (SELDOM(row >= first_noted))
                note_folded(row, add_16x2(right.h, scores_splat(v, -row * row_fold)), &mine);
        }
    }
    lean_report(c, v, pairs, &mine, n);
    warp_sync(c);
}

#endif
