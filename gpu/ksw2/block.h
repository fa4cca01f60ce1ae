/* One step of ksw2's recurrence for a block of 8 cells; alnplug/ksw2.h states it.
 *
 * Word k of a four_words has cells k and k + 4, so a shift by one cell costs one permute. A value
 * is the high byte of its half, so it wraps as ksw2's do. The low byte settles ties and so records,
 * after a maximum, which side won: three bits for the source of the score, and a bit for each gap.
 */
#ifndef GPU_KSW2_BLOCK_H
#define GPU_KSW2_BLOCK_H

#include "gpu/dna_pair/walk.h"
#include "layout.h"

enum { KSW2_DIAGONAL, KSW2_DELETION, KSW2_INSERTION, KSW2_DELETION2, KSW2_INSERTION2, KSW2_STATES };

/* The ring has an array of four_words for each. A gap's is its state. With introns the last gap's
 * holds the donors and the acceptors instead, as score bytes. */
enum { RING_LETTERS, RING_ALONG_TARGET = KSW2_STATES, RING_ALONG_QUERY, RING_ARRAYS };
enum { LETTERS_TARGET, LETTERS_SELECTOR }; /* the words of RING_LETTERS */

#define HIGH_BYTES 0xff00ff00U
#define GOES_ON_BIT 4U /* shifted by a gap's state, it says that the gap goes on */
#define GAP_BITS 0x78  /* those of all four gaps */
#define LETTER_N_BIT 4U
#define SELECT_ZERO (EACH_NIBBLE * SIGN_OF(0)) /* the sign of the match score */

typedef struct ksw2_rules {
    int states; /* a constant, which tells the operation */
    bool prefers_right;
    int bias;
    uint32_t scores[2]; /* by target letter ^ query letter, and from 4 on for an N */
    uint32_t cap;
    uint32_t source_tag;
    uint32_t blank[KSW2_STATES]; /* each gap newly opened, with its state's tag */
    uint32_t open[2], floor;
} ksw2_rules;

DEVICE bool is_spliced(const ksw2_rules *k) {
    return k->states == KSW2_INSERTION2;
}

DEVICE bool is_biased(const ksw2_rules *k) {
    return k->states == KSW2_DELETION2;
}

DEVICE uint32_t both_halves(int value, int low_byte) {
    return (((uint32_t)value << 8 & 0xff00) | (uint32_t)low_byte) * EACH_HALF;
}

DEVICE int tag_of(const ksw2_rules *k, int state) {
    return k->prefers_right ? state : KSW2_INSERTION2 - state;
}

DEVICE ksw2_rules rules_of(const context *c, const gpu_ksw2_job *job, int states) {
    const int8_t *matrix = (const int8_t *)c->params->matrix;
    const alnplug_gap *pieces = c->params->gaps;
    ksw2_rules k;
    k.states = states;
    k.prefers_right = job->pair.flags & ALNPLUG_KSW2_RIGHT;
    k.bias = is_biased(&k) ? pieces[0].open + pieces[0].extend : 0;
    k.scores[0] = *(const uint32_t *)matrix;
    k.scores[1] = (uint8_t)matrix[4] * EACH_BYTE;
    k.cap = both_halves(matrix[0] + 2 * k.bias, 0xff);
    k.source_tag = both_halves(0, tag_of(&k, KSW2_DIAGONAL));
    UNROLL
    for (int state = KSW2_DIAGONAL; state < KSW2_STATES; state++) {
        const alnplug_gap piece = pieces[state >= KSW2_DELETION2];
        k.blank[state] = both_halves(k.bias - piece.open - piece.extend, tag_of(&k, state));
    }
    UNROLL
    for (int i = 0; i < 2; i++) /* the 1 completes a negation */
        k.open[i] = both_halves(pieces[i].open + 1, k.prefers_right ? GAP_BITS : 0);
    k.floor = both_halves(0, k.prefers_right ? 0 : GAP_BITS);
    return k;
}

/* Score bytes are in two words, of cells 0, 1, 4, 5 and of cells 2, 3, 6, 7. This gives word k. */
DEVICE uint32_t widen(const uint32_t *bytes, int k, uint32_t low_bytes) {
    return permute(bytes[k / 2], low_bytes, k % 2 ? BYTES(4, 1, 4, 3) : BYTES(4, 0, 4, 2));
}

/* Where a cell of a block is among the halves of a four_words, or among 8 directions. */
DEVICE int place_of(int cell) {
    return (cell & 3) * 2 + (cell >> 2 & 1);
}

typedef struct ksw2_block {
    four_words rows[RING_ARRAYS];
} ksw2_block;

/* Makes each cell see the one on its left. `before` is word 3 of the block on the left. */
DEVICE void shift_cells(four_words *q, uint32_t before) {
    const uint32_t first = permute(before, q->w[3], HIGH_OF_A_LOW_OF_B);
    q->w[3] = q->w[2];
    q->w[2] = q->w[1];
    q->w[1] = q->w[0];
    q->w[0] = first;
}

DEVICE uint32_t merge_bits(uint32_t mask, uint32_t set, uint32_t clear) {
    return (set & mask) | (clear & ~mask);
}

/* RING_ALONG_QUERY and the deletions come in shifted. Returns the directions. */
DEVICE word_pair advance_block(const ksw2_rules *k, ksw2_block *b) {
    const uint32_t selector = b->rows[RING_LETTERS].w[LETTERS_SELECTOR];
    const uint32_t scores[2] = {
        permute(k->scores[0], k->scores[1], permute(selector, 0, BYTES(0, 2, 0, 0))),
        permute(k->scores[0], k->scores[1], permute(selector, 0, BYTES(1, 3, 0, 0)))};
    const uint32_t *sites = b->rows[KSW2_INSERTION2].w;
    uint32_t directions[4];
    UNROLL
    for (int i = 0; i < 4; i++) {
        const uint32_t left = b->rows[RING_ALONG_QUERY].w[i], up = b->rows[RING_ALONG_TARGET].w[i];
        uint32_t offers[KSW2_STATES] = {0};
        UNROLL
        for (int state = KSW2_DELETION; state < KSW2_STATES; state++)
            if (state < k->states)
                offers[state] = add_16x2(b->rows[state].w[i], state % 2 ? left : up);
        const uint32_t paired = widen(scores, i, k->source_tag), bias = both_halves(2 * k->bias, 0);
        const uint32_t before_insertion = add_max_16x2(paired, bias, offers[KSW2_DELETION]);
        uint32_t gain = max3_16x2(is_biased(k) ? before_insertion : paired, offers[KSW2_DELETION],
                                  offers[KSW2_INSERTION]);
        if (is_spliced(k))
            gain = add_max_16x2(offers[KSW2_DELETION2], widen(sites + 2, i, 0), gain);
        else if (k->states == KSW2_STATES)
            gain = max3_16x2(gain, offers[KSW2_DELETION2], offers[KSW2_INSERTION2]);
        directions[i] = gain;
        if (is_biased(k))
            gain = min_u16x2(max3_u16x2(before_insertion, offers[KSW2_INSERTION], 0), k->cap);
        else if (!is_spliced(k))
            gain = min_16x2(gain, k->cap);
        const uint32_t loss = ~gain & HIGH_BYTES;
        b->rows[RING_ALONG_TARGET].w[i] = ~add_16x2(loss, left) & HIGH_BYTES;
        b->rows[RING_ALONG_QUERY].w[i] = ~add_16x2(loss, up) & HIGH_BYTES;
        UNROLL
        for (int state = KSW2_DELETION; state < KSW2_STATES; state++) {
            if (state >= k->states)
                continue;
            const bool is_second = state >= KSW2_DELETION2;
            const uint32_t floor =
                is_second && is_spliced(k) ? widen(sites, i, k->floor) : k->floor;
            const uint32_t gap =
                add_max_16x2(offers[state], add_16x2(loss, k->open[is_second]), floor);
            directions[i] = merge_bits(EACH_HALF * GOES_ON_BIT << state, gap, directions[i]);
            b->rows[state].w[i] = add_16x2(gap & HIGH_BYTES, k->blank[state]);
        }
    }
    return pair_of(permute(directions[0], directions[1], EVEN_BYTES),
                   permute(directions[2], directions[3], EVEN_BYTES));
}

#endif
