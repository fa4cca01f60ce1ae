/* The wavefront of sweep.h, specialised for the commonest work: two pairs in 16 bits, no band, and
 * scores only. sweep16_row.h has the arithmetic. This loop around it saves instructions in three
 * ways:
 *   - Row 0 is swept like any other, so no code sets up the top edge column by column.
 *   - Each lane reads the target for itself, a word at a time, so letters need no shuffle.
 *   - Values that the loop needs go through kept_in_register(), so that none is derived again in
 *     each row. A screen, whose letters are bytes, finds a letter's profile in one instruction.
 * The speed depends on which registers the assembler picks, so time any change on a card. */
#ifndef GPU_PAIRWISE_SCORE_SWEEP16_H
#define GPU_PAIRWISE_SCORE_SWEEP16_H

#include "gpu/pairwise/sweep.h"
#include "sweep16_row.h"

/* Folded H in row 0, before any insertion. */
DEVICE int sweep16_origin(const context *c, int column) {
    const bool is_start = c->params->flags & GPU_FREE_TARGET_BEGIN ? column <= 0 : column == 0;
    return is_start ? column * c->params->insertion[0].extend : c->params->packed_never;
}

DEVICE scores sweep16_origins(const context *c, variant v, const stripe *s, int offset) {
    return is_local(v) ? 0
                       : scores_join(v, sweep16_origin(c, s->first_column[0] + offset),
                                     sweep16_origin(c, s->first_column[1] + offset));
}

/* What a lane remembers of each pair's best end. Local: the greatest key, and its row. Folded: the
 * best score of the last column in the high half, and 65,535 less its row in the low half, so that
 * a maximum prefers the earlier row. */
typedef struct sweep16_notes {
    scores to_beat; /* both best keys with every column bit set, which only a higher score passes */
    uint32_t best[2];
    int row[2];
    int first_row[2], more_rows[2]; /* the rows where a path may end: one, and so many more */
} sweep16_notes;

DEVICE void note_key(variant v, int row, word_pair keys, sweep16_notes *mine) {
    bool holds[2] = {keys.x <= (mine->best[0] | HALF_MASK), keys.y <= (mine->best[1] | HALF_MASK)};
    if (v.keyed && v.is_half) {
        const uint32_t beats = above_half2(keys.x, mine->to_beat);
        holds[0] = (beats & HALF_MASK) == 0;
        holds[1] = beats <= HALF_MASK;
        mine->to_beat = max_half2(mine->to_beat, keys.x) | EACH_HALF * KEY_MASK;
    } else if (v.keyed)
        mine->to_beat = max_holds_u16x2(mine->to_beat, keys.x, holds) | EACH_HALF * KEY_MASK;
    UNROLL
    for (int side = 0; side < 2; side++)
        if (!holds[side] && row <= mine->more_rows[side]) {
            mine->best[side] = v.keyed || side == 0 ? keys.x : keys.y;
            mine->row[side] = row;
        }
}

/* A screen carries the best scores from row to row, and notes each at its pair's last. */
DEVICE void note_screened(variant v, int row, scores best, sweep16_notes *mine) {
    UNROLL
    for (int side = 0; side < 2; side++)
        if (row == mine->first_row[side]) {
            mine->best[side] = (uint32_t)scores_half(v, best, side) << 16;
            mine->row[side] = row;
        }
}

DEVICE void note_folded(variant v, int row, scores last, sweep16_notes *mine) {
    if (v.is_half)
        last = permute((uint32_t)scores_half(v, last, 0), (uint32_t)scores_half(v, last, 1),
                       LOW_HALVES);
    UNROLL
    for (int side = 0; side < 2; side++)
        if ((uint32_t)(row - mine->first_row[side]) <= (uint32_t)mine->more_rows[side])
            mine->best[side] = (uint32_t)imax(
                (int)mine->best[side],
                (int)permute(~(uint32_t)row, last, side ? LOW_OF_A_HIGH_OF_B : LOW_HALVES));
}

DEVICE void sweep16_report(const context *c, variant v, const pair *pairs,
                           const sweep16_notes *mine, notes *n) {
    UNROLL
    for (int side = 0; side < 2; side++) {
        const uint32_t best = mine->best[side],
                       key = v.keyed ? best >> 16 * side & HALF_MASK : best;
        if (!is_local(v))
            n[side].last =
                cell_of(((int)best >> 16) - pairs[side].columns * c->params->insertion[0].extend,
                        (int)(~best & HALF_MASK), 0);
        else
            n[side].best = cell_of((int)(key >> (v.keyed ? GPU_KEY_BITS : 16)), mine->row[side],
                                   (int)(~key & KEY_MASK));
    }
}

/* Each group's saved column lies apart, so that its addresses take few instructions. */
DEVICE int sweep16_stride(variant v) {
    return (int)sizeof(word_pair) * v.pieces;
}

/* Its loops count alike in all lanes, so that the exchanges need no guard. */
DEVICE void sweep16_rows(const context *c, variant v, const pair *pairs, const stripe *s,
                         notes *n) {
    const lane_place place = place_in(s, 0);
    const bool is_first = kept_in_register(c, place.lane) == 0;
    const bool loads = is_first && s->left.rows != NULL,
               saves = place.lane == s->lanes - 1 && s->right.rows != NULL;
    const int rows = s->first_row == 1 ? s->last_row + 1 : 0; /* with row 0 */
    const int steps = warp_max(c, rows > 0 ? rows + s->lanes - 1 : 0);
    const uint32_t log = c->params->target_log,
                   letter_mask = (uint32_t)kept_in_register(c, (1 << (1 << log)) - 1),
                   stride = (uint32_t)kept_in_register(c, (int)c->params->profile_stride);
    const int window_rows = (int)(32U >> log),
              row_fold = is_local(v) ? 0 : c->params->deletion[0].extend;
    const sweep16_costs cost = sweep16_costs_of(c, v);
    const scores edge_step =
        c->params->flags & GPU_FREE_TARGET_BEGIN ? scores_splat(v, row_fold) : 0;

    sweep16_lane lane;
    edge right = flat_edge(is_local(v) ? 0 : scores_splat(v, c->params->packed_never)),
         coming = right;
    UNROLL
    for (int k = 0; k < v.columns; k++) {
        lane.diagonal[k] = sweep16_origins(c, v, s, place.lane * v.columns + k);
        lane.deletion[0][k] = lane.deletion[1][k] = right.h;
    }
    coming.h = is_local(v) ? cost.first[0] : sweep16_origins(c, v, s, -1);
    saved_column column; /* both are the same memory */
    column.rows = loads ? s->left.rows : s->right.rows;
    column.stride = sweep16_stride(v);
    if (loads && rows > 0)
        coming = load_edge(v, &column, 0);
    const uint32_t nothing = is_local(v) ? 0 : WORD_SIGN;
    sweep16_notes mine = {EACH_HALF * KEY_MASK, {nothing, nothing}, {0, 0}, {0, 0}, {0, 0}};
    letter_feed feeds[2];
    uint32_t rotations[2], starts[2];
    UNROLL
    for (int side = 0; side < 2; side++) {
        mine.first_row[side] = v.screens     ? pairs[side].rows
                               : is_local(v) ? 0
                                             : kept_in_register(c, n[side].last_from);
        mine.more_rows[side] = kept_in_register(c, pairs[side].rows - mine.first_row[side]);
        feeds[side] =
            feed_begin(&pairs[side].target, -place.lane, rows > 0 ? pairs[side].rows : 0, log);
        starts[side] = (uint32_t)kept_in_register(
            c, (int)(profile_start(c, v, side) + (v.screens ? local_address(c->profile) : 0)));
        rotations[side] =
            (uint32_t)kept_in_register(c, (int)stream_rotation(&pairs[side].target, log));
    }

    const int first_noted = kept_in_register(c, imin(mine.first_row[0], mine.first_row[1]));
    word_pair keys = pair_of(0, 0);
    for (int row = -place.lane, step = 0; step < steps; step += window_rows) {
        uint32_t windows[2] = {feed_next(&feeds[0], log), feed_next(&feeds[1], log)};
        int in_window = imin(window_rows, steps - step);
        NO_UNROLL
        do {
            LOCAL const word_pair *profiles[2];
            UNROLL
            for (int side = 0; side < 2; side++) {
                windows[side] = funnel_right(windows[side], windows[side], rotations[side]);
                profiles[side] =
                    v.screens
                        ? (LOCAL const word_pair *)local_at(
                              c->profile, add_times_low_byte(starts[side], stride, windows[side]))
                        : profile_at(c, starts[side] + (windows[side] & letter_mask) * stride);
            }
            const edge handed = {warp_up(c, right.h, 1, s->lanes),
                                 {warp_up(c, right.f[0], 1, s->lanes),
                                  v.pieces == 2 ? warp_up(c, right.f[1], 1, s->lanes) : 0}};
            right.h = is_first ? coming.h : handed.h;
            right.f[0] = is_first ? coming.f[0] : handed.f[0];
            right.f[1] = is_first ? coming.f[1] : handed.f[1];
            if ((uint32_t)row >= (uint32_t)rows)
                continue;
            if (!is_local(v))
                coming.h = scores_add(v, coming.h, edge_step);
            if (loads) { /* the column has a spare row at its end */
                const saved_column from_here = {saved_row(&column, row), column.stride};
                coming = load_edge(v, &from_here, 1);
            }
            keys = sweep16_row(v, &cost, profiles[0], profiles[1], &lane, &right,
                               v.screens ? keys : pair_of(0, 0));
            if (saves)
                store_edge(v, &column, row, &right);
            if (is_local(v) && !v.screens)
                note_key(v, row, keys, &mine);
            else if (v.screens && SELDOM(row >= first_noted))
                note_screened(v, row, keys.x, &mine);
            else if (SELDOM(row >= first_noted))
                note_folded(v, row, scores_add(v, right.h, scores_splat(v, -row * row_fold)),
                            &mine);
        } while (++row, --in_window > 0);
    }
    sweep16_report(c, v, pairs, &mine, n);
    warp_sync(c);
}

#endif
