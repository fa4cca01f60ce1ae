/* Reading the BWT. Each call loads one block, which is half a cache line. */
#ifndef GPU_BWA_SEED_RANK_H
#define GPU_BWA_SEED_RANK_H

#include "context.h"
#include "gpu/warp/warp.h"
#include "search.h"

#define LOW_BITS 0x55555555U /* of each base */

/* `block` counts from 0, and `within` is how many of its bases lie before the place. */
DEVICE ranks ranks_in(resident_data bwt, uint64_t block, int within, int letter) {
    GLOBAL const four_words *at =
        (GLOBAL const four_words *)resident_at(bwt, block * FM_BLOCK_WORDS * 4);
    const four_words counts[2] = {at[0], at[1]}, bases[2] = {at[2], at[3]};
    int high = 0, low = 0, both = 0; /* bases with each bit set */
    UNROLL
    for (int i = 0; i < 8; i++) {
        const uint32_t word = bases[i / 4].w[i % 4];
        const int left = within - i * FM_WORD_BASES;
        const uint32_t mask = left >= FM_WORD_BASES ? LOW_BITS
                              : left <= 0           ? 0
                                                    : LOW_BITS << (32 - 2 * left);
        high += count_bits(word >> 1 & mask);
        low += count_bits(word & mask);
        both += count_bits(word >> 1 & word & mask);
    }
    const int here[4] = {within - high - low + both, low - both, high - both, both};
    ranks r = {0, 0};
    UNROLL
    for (int c = 0; c < 4; c++) {
        const four_words *pair = &counts[c / 2];
        const uint64_t all =
            ((uint64_t)pair->w[c % 2 * 2 + 1] << 32 | pair->w[c % 2 * 2]) + (uint32_t)here[c];
        r.same += c == letter ? all : 0;
        r.higher += c > letter ? all : 0;
    }
    return r;
}

DEVICE ranks ranks_before(resident_data bwt, const fm_shape *shape, uint64_t row, int letter) {
    const uint64_t place = place_of_row(shape, row), block = block_before(place);
    return ranks_in(bwt, block, (int)(place - block * FM_BLOCK_BASES), letter);
}

/* The row whose position is 1 less. There is none for the primary row. */
DEVICE uint64_t row_before(resident_data bwt, const fm_shape *shape, uint64_t row) {
    const uint64_t place = place_of_row(shape, row), block = place / FM_BLOCK_BASES;
    const int within = (int)(place % FM_BLOCK_BASES);
    const uint32_t word = ((GLOBAL const uint32_t *)resident_at(
        bwt, block * FM_BLOCK_WORDS * 4))[FM_COUNT_WORDS + (uint32_t)within / FM_WORD_BASES];
    const int letter = (int)(word >> (30 - 2 * (within % FM_WORD_BASES)) & 3);
    return shape->first[letter] + ranks_in(bwt, block, within, letter).same;
}

#endif
