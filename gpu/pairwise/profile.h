/* A lane's query profile: for each target letter, the scores of the lane's columns, a byte each. A
 * row then takes its scores from one place in shared memory, eight to a load, and compares no
 * letters. Nucleotides, N, qualities and matrices differ only in the table that the profile is
 * built from.
 *
 * The lanes' blocks of eight lie side by side, so a warp's load touches each bank evenly, whichever
 * letters its lanes are at. With 16 columns a lane, profile_stride is 2 * 32 * 8 = 512. If lane 1
 * has the query bases ACGTAACC GGTTACGT, and a match is 1 and a mismatch -4:
 *
 *     byte   8     1 -4 -4 -4  1  1 -4 -4     target letter A, block 0
 *     byte 264    -4 -4 -4 -4  1 -4 -4 -4     target letter A, block 1
 *     byte 520    -4  1 -4 -4 -4 -4  1  1     target letter C, block 0
 *
 * The second pair of a group follows after all the letters of the first. A lane reads only what it
 * wrote, so no barrier is needed.
 *
 * Twenty amino acids make such profiles so large that few warps fit a multiprocessor. But in a
 * screen all of a warp's pairs have one query. So they share a profile, of as many lanes as load
 * from it at once, which takes a quarter of the room. */
#ifndef GPU_PAIRWISE_PROFILE_H
#define GPU_PAIRWISE_PROFILE_H

#include "pair.h"

DEVICE size_t profile_lanes(variant v) {
    return v.screens ? GPU_SCREEN_LANES : GPU_WARP;
}

/* In bytes: where the lane's part of a pair's first letter lies. */
DEVICE uint32_t profile_start(const context *c, variant v, int side) {
    if (v.screens)
        return (uint32_t)warp_lane() % GPU_SCREEN_LANES * (uint32_t)sizeof(word_pair);
    return (uint32_t)warp_lane() * (uint32_t)sizeof(word_pair) +
           (uint32_t)side * c->params->letters * c->params->profile_stride;
}

DEVICE LOCAL word_pair *profile_at(const context *c, uint32_t offset) {
    return (LOCAL word_pair *)((LOCAL uint8_t *)c->profile + offset);
}

/* Block b of the letter is at [b * profile_lanes()]. */
DEVICE LOCAL word_pair *profile_of(const context *c, variant v, int side, uint32_t letter) {
    return profile_at(c, profile_start(c, v, side) + letter * c->params->profile_stride);
}

/* Adds a number below 128 to each byte. */
DEVICE uint32_t add_to_bytes(uint32_t bytes, uint32_t amount) {
    return ((bytes & EACH_BYTE * 0x7f) + amount * EACH_BYTE) ^ (bytes & EACH_BYTE * 0x80);
}

/* Replaces the first few of eight bases, up to all, with the symbol that scores 0. */
DEVICE uint32_t pad_bases(uint32_t bases, int padded) {
    const uint32_t real = (uint32_t)((uint64_t)0xffffffffU << 4 * padded);
    return (bases & real) | (EACH_NIBBLE * GPU_PADDING_SYMBOL & ~real);
}

/* Plain bases: a permute looks up four columns at once. All loads come first, so that they wait
 * for memory together. */
DEVICE void profiles_from_bases(const context *c, variant v, const pair *pairs,
                                const int *first_columns, int columns, uint32_t bias) {
    uint32_t words[2][GPU_MAX_BLOCKS], tables[GPU_BASES][2];
    UNROLL
    for (int side = 0; side < v.halves; side++) {
        letter_feed feed = feed_begin(
            &pairs[side].query, first_columns[side] - 1,
            columns > 0 ? imin(pairs[side].columns, first_columns[side] - 1 + columns) : 0, 2);
        UNROLL
        for (int block = 0; block < GPU_MAX_BLOCKS; block++)
            words[side][block] = feed_word(&feed, 2);
    }
    UNROLL
    for (int i = 0; i < 2 * GPU_BASES; i++)
        tables[i / 2][i % 2] = add_to_bytes(c->params->base_scores[i / 2][i % 2], bias);
    UNROLL
    for (int block = 0; block < GPU_MAX_BLOCKS; block++) {
        UNROLL
        for (int side = 0; side < v.halves && block * GPU_BLOCK < columns; side++) {
            const int padded =
                imin(imax(1 - first_columns[side] - block * GPU_BLOCK, 0), GPU_BLOCK);
            const uint32_t symbols =
                pad_bases(bases_in_order(words[side][block], pairs[side].query.step) ^
                              pairs[side].complement * EACH_NIBBLE,
                          padded);
            UNROLL
            for (uint32_t letter = 0; letter < GPU_BASES; letter++)
                profile_of(c, v, side, letter)[(size_t)block * GPU_WARP] =
                    pair_of(permute(tables[letter][0], tables[letter][1], symbols),
                            permute(tables[letter][0], tables[letter][1], symbols >> 16));
        }
    }
}

/* Lanes that share a profile take its words in turn. */
DEVICE void profile_from_table(const context *c, variant v, const pair *p, int side,
                               int first_column, int columns, uint32_t bias) {
    const uint32_t letters = c->params->letters;
    NO_UNROLL
    for (int word = v.screens ? warp_lane() / GPU_SCREEN_LANES : 0; word * 4 < columns;
         word += v.screens ? GPU_WARP / GPU_SCREEN_LANES : 1) {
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
            const uint32_t low01 = permute(in[0], in[1], LOW_BYTES_INTERLEAVED),
                           low23 = permute(in[2], in[3], LOW_BYTES_INTERLEAVED);
            const uint32_t high01 = permute(in[0], in[1], HIGH_BYTES_INTERLEAVED),
                           high23 = permute(in[2], in[3], HIGH_BYTES_INTERLEAVED);
            UNROLL
            for (uint32_t i = 0; i < 4; i++)
                if (letter + i < letters)
                    ((LOCAL uint32_t *)(profile_of(c, v, side, letter + i) +
                                        (size_t)word / 2 * profile_lanes(v)))[word % 2] =
                        permute(i < 2 ? low01 : high01, i < 2 ? low23 : high23,
                                i % 2 ? HIGH_HALVES : LOW_HALVES);
        }
    }
}

/* Columns below 1 pad the query on the left, and score 0. Every score gains `bias`. */
DEVICE void profiles_build(const context *c, variant v, const pair *pairs, const int *first_columns,
                           int columns, uint32_t bias) {
    if (v.screens) {
        profile_from_table(c, v, pairs, 0, first_columns[0], columns, bias);
        warp_sync(c);
        return;
    }
    if (c->params->query_log == 2) {
        profiles_from_bases(c, v, pairs, first_columns, columns, bias);
        return;
    }
    UNROLL
    for (int side = 0; side < v.halves; side++)
        profile_from_table(c, v, &pairs[side], side, first_columns[side], columns, bias);
}

#endif
