/* A lane's query profile: for each target letter, the scores of the lane's columns, a byte each.
 * Nucleotides, N, qualities and matrices differ only in the table that it is built from. A lane
 * reads only what it wrote, and word w of lane l lies in bank l, so no access conflicts. */
#ifndef GPU_PROFILE_H
#define GPU_PROFILE_H

#include "pair.h"

/* Block b of the letter is at [b * GPU_WARP]. */
DEVICE LOCAL uint32_t *profile_of(const context *c, int side, uint32_t letter) {
    LOCAL uint8_t *first =
        (LOCAL uint8_t *)(c->profile + warp_lane()) +
        (size_t)((uint32_t)side * c->params->letters * c->params->profile_stride);
    return (LOCAL uint32_t *)(first + (size_t)(letter * c->params->profile_stride));
}

/* Columns below 1 pad the query on the left, and score 0. */
DEVICE void profile_build(const context *c, const pair *p, int side, int first_column,
                          int columns) {
    const uint32_t letters = c->params->letters;
    NO_UNROLL
    for (int block = 0; block * GPU_BLOCK < columns; block++) {
        GLOBAL const uint32_t *source[GPU_BLOCK];
        bool real[GPU_BLOCK];
        UNROLL
        for (int k = 0; k < GPU_BLOCK; k++) {
            const int column = first_column + block * GPU_BLOCK + k;
            real[k] = column >= 1 && column <= p->columns;
            source[k] =
                real[k] ? column_scores(c, p, column) : CHUNK_ARRAY(c, const uint32_t, table);
        }
        NO_UNROLL
        for (uint32_t letter = 0; letter < letters; letter += 4) {
            uint32_t in[GPU_BLOCK];
            UNROLL
            for (int k = 0; k < GPU_BLOCK; k++)
                in[k] = real[k] ? source[k][letter / 4] : 0;
            /* Transpose four columns by four letters. */
            const uint32_t low01 = permute(in[0], in[1], 0x5140),
                           low23 = permute(in[2], in[3], 0x5140);
            const uint32_t high01 = permute(in[0], in[1], 0x7362),
                           high23 = permute(in[2], in[3], 0x7362);
            UNROLL
            for (uint32_t i = 0; i < 4; i++)
                if (letter + i < letters)
                    profile_of(c, side, letter + i)[(size_t)block * GPU_WARP] = permute(
                        i < 2 ? low01 : high01, i < 2 ? low23 : high23, i % 2 ? 0x7632 : 0x5410);
        }
    }
}

#endif
