/* Gotoh's recurrence, which sweep.h states, for one row of one lane's columns. */
#ifndef GPU_PAIRWISE_ROW_H
#define GPU_PAIRWISE_ROW_H

#include "arithmetic.h"

/* In 32 bits the best cell of a row is found by keys: the score, shifted left, above 31 less the
 * column. One maximum then gives both the highest score and the first column that has it. */
#define WIDE_KEY_BITS 5
#define WIDE_KEY_LIMIT (1 << 25)

/* Gap costs as negative numbers, since the hardware fuses a maximum with a sum and not with a
 * difference. `first` is the cost of a gap's first symbol. */
typedef struct costs {
    scores deletion_first[2], deletion_next[2];
    scores insertion_first[2], insertion_next[2];
    scores never, lift;
    uint32_t key_scale; /* a run-time multiplier; score/sweep16_row.h says why */
} costs;

/* What passes from a column to the next. */
typedef struct edge {
    scores h, f[2];
} edge;

/* What passes from a row to the next. */
typedef struct lane_row {
    scores h[GPU_MAX_COLUMNS], e[2][GPU_MAX_COLUMNS];
} lane_row;

/* One bit per column, the first column highest. */
typedef struct planes {
    uint32_t not_diagonal, zero;
    uint32_t not_deletion[2], not_insertion;
    uint32_t deletion_goes_on[2], insertion_goes_on[2];
} planes;

typedef struct row_input {
    LOCAL const word_pair *profile[2]; /* of this row's letter in each pair */
    scores diagonal;                   /* H above the left edge */
    bool masked;
    uint32_t in_band[2]; /* if masked: of each pair, a bit per column */
} row_input;

typedef struct row_output {
    scores best; /* the row's maximum; in 32 bits, its key */
    planes planes;
} row_output;

DEVICE costs costs_of(const context *c, variant v) {
    costs k;
    k.never = scores_splat(v, never(c, v));
    k.lift = scores_splat(v, -c->params->lift);
    k.key_scale = c->params->key_scale >> (GPU_KEY_BITS - WIDE_KEY_BITS);
    UNROLL
    for (int i = 0; i < 2; i++) {
        const gpu_gap deletion = c->params->deletion[i], insertion = c->params->insertion[i];
        k.deletion_first[i] = scores_splat(v, -deletion.open - deletion.extend);
        k.deletion_next[i] = scores_splat(v, -deletion.extend);
        k.insertion_first[i] = scores_splat(v, -insertion.open - insertion.extend);
        k.insertion_next[i] = scores_splat(v, -insertion.extend);
    }
    return k;
}

/* E and F are D and I with the cost of the first symbol not yet taken. Each maximum below then has
 * the form max(a + b, c), which is one instruction of Hopper's DPX set:
 *
 *     E = max(E above - next, H above)
 *     F = max(F left - next, H left)
 *     H = max(F - first, max(E - first, H diagonal + score))
 *
 * Masking H is enough for a band, because a gap that leaves it never comes back.
 * Replaces `left` with the cell in column k.
 *
 * Along a row each F waits for an H, and each H for its F. A row that `hurries` halves those waits:
 * up to its last column, it passes on the H that the cell would have without insertions. That gives
 * the same F, since with one gap piece it is never better to open an insertion after another than
 * to go on with the first. Such a row must not be masked. */
DEVICE void compute_cell(variant v, const costs *cost, lane_row *lane, int k, scores diagonal_step,
                         uint32_t in_band, edge *left, planes *bits) {
    const bool directions = v.pass == PASS_DIRECTIONS;
    scores h = diagonal_step;
    UNROLL
    for (int i = 0; i < v.pieces; i++) {
        lane->e[i][k] = scores_add_max(v, lane->e[i][k], cost->deletion_next[i], lane->h[k]);
        left->f[i] = scores_add_max(v, left->f[i], cost->insertion_next[i], left->h);
        h = v.hurries && v.ends == GPU_ENDS_LOCAL
                ? scores_add_max_zero(v, lane->e[i][k], cost->deletion_first[i], h)
                : scores_add_max(v, lane->e[i][k], cost->deletion_first[i], h);
        if (directions) {
            bits->deletion_goes_on[i] =
                push_sign(bits->deletion_goes_on[i], (int)(lane->h[k] - lane->e[i][k]));
            bits->insertion_goes_on[i] =
                push_sign(bits->insertion_goes_on[i], (int)(left->h - left->f[i]));
        }
    }
    const scores without_insertions = h;
    if (v.pieces == 2)
        h = scores_add_max(v, left->f[1], cost->insertion_first[1], h);
    h = v.ends == GPU_ENDS_LOCAL ? scores_add_max_zero(v, left->f[0], cost->insertion_first[0], h)
                                 : scores_add_max(v, left->f[0], cost->insertion_first[0], h);
    if (directions) {
        bits->not_diagonal = push_sign(bits->not_diagonal, (int)(diagonal_step - h));
        if (v.ends == GPU_ENDS_LOCAL)
            bits->zero = push_sign(bits->zero, (int)h - 1);
        UNROLL
        for (int i = 0; i < v.pieces; i++)
            bits->not_deletion[i] = push_sign(bits->not_deletion[i],
                                              (int)(lane->e[i][k] + cost->deletion_first[i] - h));
        if (v.pieces == 2)
            bits->not_insertion =
                push_sign(bits->not_insertion, (int)(left->f[0] + cost->insertion_first[0] - h));
    }
    lane->h[k] = left->h = v.halves == 2  ? (h & in_band) | (cost->never & ~in_band)
                           : in_band != 0 ? h
                                          : (scores)GPU_NEVER;
    if (v.hurries && k + 1 < v.columns)
        left->h = without_insertions;
}

#define ALL_IN_BAND 0xffffffffU

/* In 16 bits it is a mask for each half: the column's bit is shifted to the top of its byte, from
 * where a permute spreads it. */
DEVICE uint32_t in_band_at(variant v, const row_input *in, int k) {
    if (!in->masked)
        return ALL_IN_BAND;
    if (v.halves == 1)
        return in->in_band[0] >> k & 1;
    return permute(in->in_band[0] << (7 - k % 8), in->in_band[1] << (7 - k % 8),
                   BYTES(SIGN_OF(k / 8), SIGN_OF(k / 8), SIGN_OF(4 + k / 8), SIGN_OF(4 + k / 8)));
}

DEVICE scores row_key(variant v, const costs *cost, scores h, int k) {
    return v.halves == 2 ? h : h * cost->key_scale + (uint32_t)((1 << WIDE_KEY_BITS) - 1 - k);
}

/* Advances `lane` by a row, and replaces `left` with the lane's right edge. */
DEVICE row_output compute_row(variant v, const costs *cost, const row_input *in, lane_row *lane,
                              edge *left) {
    const planes no_bits = {0, 0, {0, 0}, 0, {0, 0}, {0, 0}};
    row_output out;
    out.planes = no_bits;
    out.best = v.is_half ? cost->never : v.halves == 2 ? EACH_HALF * HALF_SIGN : WORD_SIGN;
    /* Each diagonal step is taken a column early, before its H is overwritten. */
    word_pair first = in->profile[0][0], second = in->profile[v.halves - 1][0];
    scores next_step = scores_step(v, in->diagonal, first, second, 0, cost->lift);
    UNROLL
    for (int k = 0; k < v.columns; k++) {
        const scores step = next_step;
        if (k + 1 < v.columns) {
            if ((k + 1) % GPU_BLOCK == 0) {
                const size_t word = (size_t)(k + 1) / GPU_BLOCK * GPU_WARP;
                first = in->profile[0][word];
                second = in->profile[v.halves - 1][word];
            }
            next_step = scores_step(v, lane->h[k], first, second, k + 1, cost->lift);
        }
        compute_cell(v, cost, lane, k, step, in_band_at(v, in, k), left, &out.planes);
        if (k % 2 == 1 && v.pass == PASS_SCORE && v.ends != GPU_ENDS_EDGES)
            out.best = scores_max3(v, out.best, row_key(v, cost, lane->h[k - 1], k - 1),
                                   row_key(v, cost, lane->h[k], k));
    }
    return out;
}

#endif
