/* Taking a ksw2 job from one anti-diagonal to the next. Only the band's blocks are kept, in a ring.
 */
#ifndef GPU_KSW2_SWEEP_H
#define GPU_KSW2_SWEEP_H

#include "block.h"

#define QUERY_PADDING 16

typedef struct cell_span {
    int first, last;
} cell_span;

typedef struct ksw2_sweep {
    ksw2_rules rules;
    GLOBAL four_words *ring;
    GLOBAL uint32_t *query;
    GLOBAL int32_t *scores; /* a ring too; NULL with APPROX_MAX */
    int ring_blocks;
    int filled; /* blocks that have entered the ring */
    bool is_banded;
} ksw2_sweep;

DEVICE cell_span band_of(const gpu_ksw2_job *job, int r) {
    const cell_span band = {
        imax(imax(0, r - job->pair.query_length + 1), (r - job->pair.band + 1) >> 1),
        imin(imin(job->pair.target_length - 1, r), (r + job->pair.band) >> 1)};
    return band;
}

DEVICE cell_span vectors_of(cell_span band) {
    const cell_span whole = {band.first & -GPU_KSW2_VECTOR, band.last | (GPU_KSW2_VECTOR - 1)};
    return whole;
}

DEVICE GLOBAL four_words *ring_at(const ksw2_sweep *s, int array, int block) {
    return s->ring + (array * s->ring_blocks + (block & (s->ring_blocks - 1)));
}

DEVICE GLOBAL uint16_t *ring_cell(const ksw2_sweep *s, int array, int cell) {
    return (GLOBAL uint16_t *)ring_at(s, array, cell >> 3) + place_of(cell);
}

DEVICE int ring_value(const ksw2_sweep *s, int array, int cell) {
    const uint8_t value = ((GLOBAL const uint8_t *)ring_cell(s, array, cell))[1];
    return is_biased(&s->rules) ? value - s->rules.bias : (int8_t)value;
}

/* The difference that symbol r makes along an edge of the matrix. */
DEVICE int edge_step(const context *c, const ksw2_sweep *s, int r) {
    const alnplug_gap first = c->params->gaps[0],
                      second = c->params->gaps[s->rules.states > KSW2_DELETION2];
    const int by_first = first.open + r * first.extend, by_second = second.open + r * second.extend;
    return (r > 0 ? imin(by_first, by_second) : 0) -
           imin(by_first + first.extend, by_second + second.extend);
}

DEVICE uint32_t nibbles_of(word_pair bytes) {
    return permute(bytes.x | bytes.x >> 4, bytes.y | bytes.y >> 4, EVEN_BYTES);
}

DEVICE word_pair load_block(const context *c, uint32_t offset, int block, int length) {
    return offset != GPU_KSW2_NO_SITES && block >= 0 && block * GPU_KSW2_BLOCK < length
               ? ((GLOBAL const word_pair *)(c->input + offset))[block]
               : pair_of(0, 0);
}

DEVICE ksw2_sweep sweep_begin(const context *c, const gpu_ksw2_job *job, int states) {
    ksw2_sweep s;
    s.rules = rules_of(c, job, states);
    s.ring_blocks = (int)job->ring_blocks;
    s.ring = (GLOBAL four_words *)state_of(c, &job->pair);
    s.query = (GLOBAL uint32_t *)(s.ring + (size_t)RING_ARRAYS * job->ring_blocks);
    const int words = GPU_KSW2_QUERY_WORDS(job->pair.query_length);
    s.scores = job->pair.flags & ALNPLUG_KSW2_APPROX_MAX ? NULL : (GLOBAL int32_t *)s.query + words;
    s.filled = 0;
    s.is_banded = job->pair.band < imax(job->pair.query_length, job->pair.target_length) - 1;
    const int last_block = (job->pair.query_length - 1 + QUERY_PADDING) / GPU_KSW2_BLOCK;
    for (int word = warp_lane(); word < words; word += GPU_WARP) {
        const word_pair bytes =
            load_block(c, job->pair.query, last_block - word, job->pair.query_length);
        s.query[word] = nibbles_of(
            pair_of(permute(bytes.y, 0, BYTES_REVERSED), permute(bytes.x, 0, BYTES_REVERSED)));
    }
    return s;
}

/* The query letters of a block's cells. Those before the query's first are A, as in ksw2. */
DEVICE uint32_t query_letters(const gpu_ksw2_job *job, const ksw2_sweep *s, int r, int block) {
    const int first =
        ((job->pair.query_length - 1 + QUERY_PADDING) | 7) - r + block * GPU_KSW2_BLOCK;
    return funnel_right(s->query[first >> 3], s->query[(first >> 3) + 1], (uint32_t)first * 4);
}

DEVICE four_words four_times(uint32_t word) {
    const four_words q = {{word, word, word, word}};
    return q;
}

DEVICE void enter_block(const context *c, const gpu_ksw2_job *job, const ksw2_sweep *s, int block) {
    const four_words letters = {
        {nibbles_of(load_block(c, job->pair.target, block, job->pair.target_length)), SELECT_ZERO,
         0, 0}};
    *ring_at(s, RING_LETTERS, block) = letters;
    UNROLL
    for (int state = KSW2_DELETION; state < KSW2_STATES; state++)
        if (state < s->rules.states)
            *ring_at(s, state, block) = four_times(s->rules.blank[state]);
    *ring_at(s, RING_ALONG_TARGET, block) = *ring_at(s, RING_ALONG_QUERY, block) =
        four_times(s->rules.blank[KSW2_DELETION] & HIGH_BYTES);
    if (!is_spliced(&s->rules))
        return;
    const word_pair d = load_block(c, job->donors, block, job->pair.target_length),
                    a = load_block(c, job->acceptors, block, job->pair.target_length);
    const four_words sites = {{permute(d.x, d.y, LOW_HALVES), permute(d.x, d.y, HIGH_HALVES),
                               permute(a.x, a.y, LOW_HALVES), permute(a.x, a.y, HIGH_HALVES)}};
    *ring_at(s, KSW2_INSERTION2, block) = sites;
}

DEVICE uint32_t nibbles_below(int count) {
    return count >= GPU_KSW2_BLOCK ? 0xffffffffU : (1U << 4 * imax(count, 0)) - 1;
}

/* What the blocks of one anti-diagonal share. */
typedef struct diagonal {
    int r;
    cell_span computed, refreshed;
    bool has_moved;     /* the cell before the computed ones was computed on the last */
    uint32_t left_edge; /* otherwise its RING_ALONG_QUERY */
    GLOBAL word_pair *directions;
} diagonal;

/* Every lane calls it. One whose block is past the last does nothing but wait. */
DEVICE void sweep_block(const context *c, const gpu_ksw2_job *job, const ksw2_sweep *s,
                        const diagonal *d, int block) {
    const ksw2_rules *k = &s->rules;
    const int first = block * GPU_KSW2_BLOCK;
    const bool computes = first <= d->computed.last;
    ksw2_block b;
    if (computes || first <= d->refreshed.last) {
        uint32_t *letters = b.rows[RING_LETTERS].w;
        const word_pair held = *(GLOBAL const word_pair *)ring_at(s, RING_LETTERS, block);
        letters[LETTERS_SELECTOR] =
            (held.x ^ query_letters(job, s, d->r, block)) | (held.x & EACH_NIBBLE * LETTER_N_BIT);
        if (s->is_banded)
            ring_at(s, RING_LETTERS, block)->w[LETTERS_SELECTOR] = letters[LETTERS_SELECTOR] =
                merge_bits(nibbles_below(d->refreshed.last + 1 - first) &
                               ~nibbles_below(d->refreshed.first - first),
                           letters[LETTERS_SELECTOR], held.y);
    }
    UNROLL
    for (int array = KSW2_DELETION; array < RING_ARRAYS; array++) {
        if (!computes || (k->states == KSW2_DELETION2 && array >= k->states && array < KSW2_STATES))
            continue;
        b.rows[array] = *ring_at(s, array, block);
        if (array == KSW2_DELETION || array == KSW2_DELETION2 || array == RING_ALONG_QUERY)
            shift_cells(&b.rows[array], first > d->computed.first || d->has_moved
                                            ? ring_at(s, array, block - 1)->w[3]
                                        : array == RING_ALONG_QUERY
                                            ? d->left_edge
                                            : k->blank[array % KSW2_STATES]);
    }
    warp_sync(c);
    if (!computes)
        return;
    uint32_t *left = b.rows[RING_ALONG_QUERY].w;
    if (is_biased(k) && first == d->computed.first && left[0] & HALF_SIGN) {
        left[1] |= 0xff00; /* extz2 extends the sign of the value that it shifts in */
        left[2] |= 0xff00;
        left[3] |= 0xff00;
    }
    const word_pair directions = advance_block(k, &b);
    UNROLL
    for (int array = KSW2_DELETION; array < RING_ARRAYS; array++)
        if (array < k->states || array >= KSW2_STATES)
            *ring_at(s, array, block) = b.rows[array];
    if (d->directions != NULL)
        d->directions[(first - d->computed.first) / GPU_KSW2_BLOCK] = directions;
}

/* `was_first` is the first cell of the last anti-diagonal's band. */
DEVICE void sweep_diagonal(const context *c, const gpu_ksw2_job *job, ksw2_sweep *s, int r,
                           cell_span band, int was_first) {
    const ksw2_rules *k = &s->rules;
    diagonal d;
    d.r = r;
    d.computed = vectors_of(band);
    d.refreshed = band;
    if (s->is_banded && !(c->params->flags & ALNPLUG_KSW2_WHOLE_MATRIX))
        d.refreshed.last = band.first + ((band.last - band.first) | (GPU_KSW2_VECTOR - 1));
    d.has_moved = d.computed.first > was_first;
    const uint32_t step = both_halves(edge_step(c, s, r) + k->bias, 0);
    d.left_edge = d.computed.first == 0 ? step : k->blank[KSW2_DELETION] & HIGH_BYTES;
    d.directions = job->pair.flags & ALNPLUG_KSW2_SCORE_ONLY
                       ? NULL
                       : (GLOBAL word_pair *)(c->scratch + job->pair.directions +
                                              (size_t)r * job->pair.direction_stride);
    const int first_block = d.computed.first / GPU_KSW2_BLOCK,
              last_block = imax(d.computed.last, d.refreshed.last) / GPU_KSW2_BLOCK;
    for (bool lacks = last_block >= s->filled; lacks;
         lacks = GPU_WARP == 1 && last_block >= s->filled) {
        const int end = imin(s->filled + GPU_WARP, first_block - 2 + s->ring_blocks);
        if (s->filled + warp_lane() < end)
            enter_block(c, job, s, s->filled + warp_lane());
        s->filled = end;
        warp_sync(c);
    }
    if (r <= d.computed.last && warp_lane() == 0) {
        *ring_cell(s, RING_ALONG_TARGET, r) = (uint16_t)step;
        *ring_cell(s, KSW2_INSERTION, r) = (uint16_t)k->blank[KSW2_INSERTION];
        if (k->states == KSW2_STATES)
            *ring_cell(s, KSW2_INSERTION2, r) = (uint16_t)k->blank[KSW2_INSERTION2];
    }
    warp_sync(c);
    /* From right to left, so that a block's neighbour is still the last anti-diagonal's. */
    NO_UNROLL
    for (int passed = (last_block - first_block) & -GPU_WARP; passed >= 0; passed -= GPU_WARP)
        sweep_block(c, job, s, &d, first_block + passed + warp_lane());
    warp_sync(c);
}

#endif
