/* A lane's query profile: for each target letter, the scores of the lane's columns, a byte each.
 * Nucleotides, N, qualities and matrices differ only in the table that it is built from. A lane
 * reads only what it wrote, and the lanes' blocks lie side by side, so no access conflicts. */
#ifndef GPU_PAIRWISE_PROFILE_H
#define GPU_PAIRWISE_PROFILE_H

#include "pair.h"

/* In bytes: where the lane's part of a pair's first letter lies. */
DEVICE uint32_t profile_start(const context *c, int side) {
    return (uint32_t)warp_lane() * (uint32_t)sizeof(word_pair) +
           (uint32_t)side * c->params->letters * c->params->profile_stride;
}

DEVICE LOCAL word_pair *profile_at(const context *c, uint32_t offset) {
    return (LOCAL word_pair *)((LOCAL uint8_t *)c->profile + offset);
}

/* Block b of the letter is at [b * GPU_WARP]. */
DEVICE LOCAL word_pair *profile_of(const context *c, int side, uint32_t letter) {
    return profile_at(c, profile_start(c, side) + letter * c->params->profile_stride);
}

/* Adds a number below 128 to each byte. */
DEVICE uint32_t add_to_bytes(uint32_t bytes, uint32_t amount) {
    return ((bytes & 0x7f7f7f7fU) + amount * 0x01010101U) ^ (bytes & 0x80808080U);
}

/* Eight bases of a stream, the first lowest. Positions count from 1, and those before are padding.
 */
DEVICE uint32_t padded_bases(const stream *s, int length, int first, uint32_t complement) {
    const uint32_t padding = 0x11111111U * GPU_PADDING_SYMBOL;
    const int padded = imax(1 - first, 0), index = imax(first - 1, 0);
    if (padded >= GPU_BLOCK || index >= length)
        return padding;
    const uint32_t symbols = eight_bases(s, index) ^ complement * 0x11111111U;
    return symbols << 4 * padded | (padding & ~(0xffffffffU << 4 * padded));
}

DEVICE uint32_t base_symbols(const pair *p, int first_column) {
    return padded_bases(&p->query, p->columns, first_column, p->complement);
}

#define PROFILE_BLOCKS (GPU_MAX_COLUMNS / GPU_BLOCK)

/* Plain bases: a permute looks up four columns at once. All loads come first, so that they wait
 * for memory together. */
DEVICE void profiles_from_bases(const context *c, variant v, const pair *pairs,
                                const int *first_columns, int columns, uint32_t bias) {
    uint32_t words[2][PROFILE_BLOCKS], tables[GPU_BASES][2];
    UNROLL
    for (int side = 0; side < v.halves; side++) {
        letter_feed feed = feed_begin(
            &pairs[side].query, first_columns[side] - 1,
            columns > 0 ? imin(pairs[side].columns, first_columns[side] - 1 + columns) : 0, 2);
        UNROLL
        for (int block = 0; block < PROFILE_BLOCKS; block++)
            words[side][block] = feed_word(&feed, 2);
    }
    UNROLL
    for (int i = 0; i < 2 * GPU_BASES; i++)
        tables[i / 2][i % 2] = add_to_bytes(c->params->base_scores[i / 2][i % 2], bias);
    UNROLL
    for (int block = 0; block < PROFILE_BLOCKS; block++) {
        UNROLL
        for (int side = 0; side < v.halves && block * GPU_BLOCK < columns; side++) {
            const int padded =
                imin(imax(1 - first_columns[side] - block * GPU_BLOCK, 0), GPU_BLOCK);
            const uint32_t real = (uint32_t)((uint64_t)0xffffffffU << 4 * padded),
                           bases = bases_in_order(words[side][block], pairs[side].query.step) ^
                                   pairs[side].complement * 0x11111111U,
                           symbols = (bases & real) | (0x11111111U * GPU_PADDING_SYMBOL & ~real);
            UNROLL
            for (uint32_t letter = 0; letter < GPU_BASES; letter++)
                profile_of(c, side, letter)[(size_t)block * GPU_WARP] =
                    pair_of(permute(tables[letter][0], tables[letter][1], symbols),
                            permute(tables[letter][0], tables[letter][1], symbols >> 16));
        }
    }
}

DEVICE void profile_from_table(const context *c, const pair *p, int side, int first_column,
                               int columns, uint32_t bias) {
    const uint32_t letters = c->params->letters;
    NO_UNROLL
    for (int word = 0; word * 4 < columns; word++) {
        GLOBAL const uint32_t *source[4];
        bool real[4];
        UNROLL
        for (int k = 0; k < 4; k++) {
            const int column = first_column + word * 4 + k;
            real[k] = column >= 1 && column <= p->columns;
            source[k] =
                real[k] ? column_scores(c, p, column) : CHUNK_ARRAY(c, const uint32_t, table);
        }
        NO_UNROLL
        for (uint32_t letter = 0; letter < letters; letter += 4) {
            uint32_t in[4];
            UNROLL
            for (int k = 0; k < 4; k++)
                in[k] = add_to_bytes(real[k] ? source[k][letter / 4] : 0, bias);
            /* Transpose four columns by four letters. */
            const uint32_t low01 = permute(in[0], in[1], 0x5140),
                           low23 = permute(in[2], in[3], 0x5140);
            const uint32_t high01 = permute(in[0], in[1], 0x7362),
                           high23 = permute(in[2], in[3], 0x7362);
            UNROLL
            for (uint32_t i = 0; i < 4; i++)
                if (letter + i < letters)
                    ((LOCAL uint32_t *)(profile_of(c, side, letter + i) +
                                        (size_t)word / 2 * GPU_WARP))[word % 2] =
                        permute(i < 2 ? low01 : high01, i < 2 ? low23 : high23,
                                i % 2 ? 0x7632 : 0x5410);
        }
    }
}

/* Columns below 1 pad the query on the left, and score 0. Every score gains `bias`. */
DEVICE void profiles_build(const context *c, variant v, const pair *pairs, const int *first_columns,
                           int columns, uint32_t bias) {
    if (c->params->query_log == 2) {
        profiles_from_bases(c, v, pairs, first_columns, columns, bias);
        return;
    }
    UNROLL
    for (int side = 0; side < v.halves; side++)
        profile_from_table(c, &pairs[side], side, first_columns[side], columns, bias);
}

#endif
