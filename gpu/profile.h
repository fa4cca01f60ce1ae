/* A lane's query profile: for each target letter, the scores of the lane's columns, a byte each.
 * Nucleotides, N, qualities and matrices differ only in the table that it is built from. A lane
 * reads only what it wrote, and the lanes' blocks lie side by side, so no access conflicts. */
#ifndef GPU_PROFILE_H
#define GPU_PROFILE_H

#include "pair.h"

/* Block b of the letter is at [b * GPU_WARP]. */
DEVICE LOCAL word_pair *profile_of(const context *c, int side, uint32_t letter) {
    LOCAL uint8_t *first =
        (LOCAL uint8_t *)((LOCAL word_pair *)c->profile + warp_lane()) +
        (size_t)((uint32_t)side * c->params->letters * c->params->profile_stride);
    return (LOCAL word_pair *)(first + (size_t)(letter * c->params->profile_stride));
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

/* Plain bases: a permute looks up four columns at once. */
DEVICE void profile_from_bases(const context *c, const pair *p, int side, int first_column,
                               int columns, uint32_t bias) {
    UNROLL
    for (int block = 0; block < GPU_MAX_COLUMNS / GPU_BLOCK; block++) {
        if (block * GPU_BLOCK >= columns)
            continue;
        const uint32_t symbols = base_symbols(p, first_column + block * GPU_BLOCK);
        UNROLL
        for (uint32_t letter = 0; letter < GPU_BASES; letter++) {
            const uint32_t low = add_to_bytes(c->params->base_scores[letter][0], bias),
                           high = add_to_bytes(c->params->base_scores[letter][1], bias);
            profile_of(c, side, letter)[(size_t)block * GPU_WARP] =
                pair_of(permute(low, high, symbols), permute(low, high, symbols >> 16));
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
DEVICE void profile_build(const context *c, const pair *p, int side, int first_column, int columns,
                          uint32_t bias) {
    if (c->params->query_log == 2)
        profile_from_bases(c, p, side, first_column, columns, bias);
    else
        profile_from_table(c, p, side, first_column, columns, bias);
}

#endif
