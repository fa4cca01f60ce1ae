/* The recurrence of sweep16.h: one row of one lane's columns, for two pairs in 16 bits.
 *
 * A lane keeps, for each column, the offers to the cell below: the diagonal step and the deletion.
 * So H is one three-way maximum, and a pair of cells takes four instructions on the integer pipe
 * where row.h takes five. The sums run beside them on another pipe, and since they cross the loop's
 * edge, the compiler cannot fuse them back.
 *
 * Local: insertions and deletions must cost the same, so that one subtraction opens both. Only that
 * difference is kept, and the profile gives the cost back.
 *
 * Other modes, with one gap piece, are folded: a cell holds H plus what it would cost to extend a
 * gap to its row and one to its column. Then extending is free, and a diagonal step gains both
 * costs, which the profile includes. */
#ifndef GPU_PAIRWISE_SCORE_SWEEP16_ROW_H
#define GPU_PAIRWISE_SCORE_SWEEP16_ROW_H

#include "gpu/pairwise/row.h"

/* A key is a score over the complement of its column. */
#define KEY_MASK ((1U << GPU_KEY_BITS) - 1)

/* Each cell waits for the one on its left. Left to itself, the assembler runs that whole dependent
 * run first, with idle slots, and the other work after it. So a row is scheduled in stretches of
 * columns, and each one's diagonal steps wait to fill the slots of the next. */
#define STRETCH GPU_BLOCK

typedef struct sweep16_lane {
    scores diagonal[GPU_MAX_COLUMNS], deletion[2][GPU_MAX_COLUMNS];
} sweep16_lane;

DEVICE bool is_local(variant v) {
    return v.ends == GPU_ENDS_LOCAL;
}

DEVICE uint32_t sweep16_bias(const context *c, variant v) {
    const gpu_gap deletion = c->params->deletion[0];
    return (uint32_t)(deletion.extend +
                      (is_local(v) ? deletion.open : c->params->insertion[0].extend));
}

/* Negated. */
typedef struct sweep16_costs {
    scores first[2], next[2]; /* local; first[1] is how much more the second piece's costs */
    scores open_deletion, open_insertion; /* folded */
    uint32_t key_scale; /* the compiler must not know it, or it would shift, on the integer pipe */
} sweep16_costs;

/* A local row is bound by its reads of the two register banks. The assembler spreads them evenly
 * if the costs arrive in vector loads, in this order. That gains up to a tenth. */
DEVICE void spread_costs(variant v, sweep16_costs *cost) {
    const quad stored = {{cost->first[0], 0, cost->key_scale, cost->next[0]}};
    const quad loaded = *(const quad *)in_memory(&stored);
    cost->first[0] = loaded.w[0];
    cost->key_scale = loaded.w[2];
    cost->next[0] = loaded.w[3];
    if (v.pieces == 1)
        return;
    const word_pair second_stored = pair_of(cost->next[1], cost->first[1]);
    const word_pair second = *(const word_pair *)in_memory(&second_stored);
    cost->next[1] = second.x;
    cost->first[1] = second.y;
}

DEVICE sweep16_costs sweep16_costs_of(const context *c, variant v) {
    sweep16_costs cost;
    UNROLL
    for (int i = 0, paid = 0; i < 2; i++) {
        const gpu_gap gap = c->params->deletion[i];
        cost.first[i] = scores_splat(v, paid - gap.open - gap.extend);
        cost.next[i] = scores_splat(v, -gap.extend);
        paid = gap.open + gap.extend;
    }
    cost.open_deletion = scores_splat(v, -c->params->deletion[0].open);
    cost.open_insertion = scores_splat(v, -c->params->insertion[0].open);
    cost.key_scale = c->params->key_scale << (v.keyed ? 0 : 16 - GPU_KEY_BITS);
    if (is_local(v))
        spread_costs(v, &cost);
    return cost;
}

/* Returns H in column k, and replaces `left` with what the cell passes on. */
DEVICE scores sweep16_cell(variant v, const sweep16_costs *cost, sweep16_lane *lane, int k,
                           edge *left) {
    if (!is_local(v)) {
        left->h = max3_16x2(lane->diagonal[k], lane->deletion[0][k], left->f[0]);
        lane->deletion[0][k] = add_max_16x2(left->h, cost->open_deletion, lane->deletion[0][k]);
        left->f[0] = add_max_16x2(left->h, cost->open_insertion, left->f[0]);
        return left->h;
    }
    const scores nearer = v.pieces == 2
                              ? max3_16x2(lane->diagonal[k], lane->deletion[1][k], left->f[1])
                              : lane->diagonal[k];
    const scores h = max3_zero_16x2(nearer, lane->deletion[0][k], left->f[0]);
    left->h = add_16x2(h, cost->first[0]);
    UNROLL
    for (int i = 0; i < v.pieces; i++) {
        const scores opened = i == 0 ? left->h : add_16x2(left->h, cost->first[1]);
        lane->deletion[i][k] = add_max_16x2(lane->deletion[i][k], cost->next[i], opened);
        left->f[i] = add_max_16x2(left->f[i], cost->next[i], opened);
    }
    return h;
}

/* Both keys are in x if they fit 16 bits. Else each word has one, with the score in its high half.
 */
DEVICE word_pair keys_of(variant v, const sweep16_costs *cost, scores h, int k) {
    const uint32_t place = KEY_MASK - (uint32_t)k;
    return pair_of(h * cost->key_scale + (v.keyed ? 0x10001U * place : place),
                   permute(h, place, 0x3254));
}

DEVICE word_pair best_keys(variant v, word_pair a, word_pair b, word_pair c) {
    return v.keyed ? pair_of(max3_u16x2(a.x, b.x, c.x), 0)
                   : pair_of((uint32_t)max3_32((int)a.x, (int)b.x, (int)c.x),
                             (uint32_t)max3_32((int)a.y, (int)b.y, (int)c.y));
}

/* Before column k. */
DEVICE void end_stretch(variant v, sweep16_lane *lane, int k, word_pair *best, edge *left) {
    UNROLL
    for (int done = k - STRETCH; done < k; done++) {
        if (done >= STRETCH)
            lane->diagonal[done - STRETCH] = computed_here(lane->diagonal[done - STRETCH]);
        lane->deletion[0][done] = computed_here(lane->deletion[0][done]);
    }
    if (is_local(v))
        best->x = computed_here(best->x);
    left->h = computed_here(left->h);
    schedule_barrier();
}

/* Replaces `left`, H and the insertion that it offers, with the lane's right edge. The profiles are
 * those of the next row. If local, it returns the row's best keys. */
DEVICE word_pair sweep16_row(variant v, const sweep16_costs *cost,
                             LOCAL const word_pair *first_profile,
                             LOCAL const word_pair *second_profile, sweep16_lane *lane,
                             edge *left) {
    word_pair best = pair_of(0, 0), earlier_keys = best;
    word_pair blocks[2][GPU_MAX_COLUMNS / GPU_BLOCK];
    scores on_left[GPU_MAX_COLUMNS];
    UNROLL
    for (int k = 0; k < v.columns + STRETCH; k++) {
        if (k < v.columns) {
            if (k > 0 && k % STRETCH == 0)
                end_stretch(v, lane, k, &best, left);
            if (k % GPU_BLOCK == 0) {
                blocks[0][k / GPU_BLOCK] = first_profile[(size_t)k / GPU_BLOCK * GPU_WARP];
                blocks[1][k / GPU_BLOCK] = second_profile[(size_t)k / GPU_BLOCK * GPU_WARP];
            }
            on_left[k] = left->h;
            const word_pair keys = keys_of(v, cost, sweep16_cell(v, cost, lane, k, left), k);
            if (is_local(v) && k % 2 == 1)
                best = best_keys(v, best, earlier_keys, keys);
            earlier_keys = keys;
        }
        const int late = k - STRETCH;
        if (late >= 0)
            lane->diagonal[late] = scores_step(v, on_left[late], blocks[0][late / GPU_BLOCK],
                                               blocks[1][late / GPU_BLOCK], late);
    }
    return best;
}

#endif
