/* Reading the BWT on a processor, without a branch.
 *
 * Two words of 32 bases become a word of their 64 high bits and one of their low bits: those of the
 * first word at odd places, and those of the second at even ones. A block is then two such pairs of
 * planes, and masks[k] has the places of its first k bases. */
#ifndef BWA_SEED_CPU_RANK_H
#define BWA_SEED_CPU_RANK_H

#include "cpu_kernel.h"

#define EVEN_BITS 0x5555555555555555U

typedef struct planes {
    uint64_t high, low;
} planes;

DEVICE planes planes_of(const uint32_t *block, uint64_t half) {
    const uint64_t first = word_at(block + FM_COUNT_WORDS, 2 * half),
                   second = word_at(block + FM_COUNT_WORDS, 2 * half + 1);
    return (planes){(first & ~EVEN_BITS) | (second >> 1 & EVEN_BITS),
                    (first << 1 & ~EVEN_BITS) | (second & EVEN_BITS)};
}

DEVICE uint64_t all_if(bool condition) {
    return -(uint64_t)condition;
}

DEVICE uint64_t bits_in(uint64_t word) {
    return (uint64_t)__builtin_popcountll(word);
}

/* The compiler drops `higher` where it is not used. */
DEVICE ranks ranks_in(const cpu_index *index, uint64_t number, uint64_t within, int letter) {
    const uint32_t *block = index->bwt + number * FM_BLOCK_WORDS;
    const uint64_t is_a = all_if(letter == 0), is_below_g = all_if(letter < 2),
                   is_below_t = all_if(letter < 3), is_even = all_if(letter % 2 == 0);
    ranks r = {word_at(block, (uint64_t)letter), (word_at(block, 1) & is_a) +
                                                     (word_at(block, 2) & is_below_g) +
                                                     (word_at(block, 3) & is_below_t)};
    for (uint64_t half = 0; half < 2; half++) {
        const planes p = planes_of(block, half);
        const uint64_t mask = index->masks[within][half];
        r.same += bits_in((p.high ^ is_below_g) & (p.low ^ is_even) & mask);
        r.higher += bits_in(((p.high & (p.low | is_below_g) & is_below_t) | (p.low & is_a)) & mask);
    }
    return r;
}

/* The row whose position is 1 less. There is none for the primary row. */
DEVICE uint64_t row_before(const cpu_index *index, uint64_t row) {
    const uint64_t place = place_of_row(&index->shape, row);
    const int letter = fm_base(index->bwt, place);
    return index->shape.first[letter] +
           ranks_in(index, place / FM_BLOCK_BASES, place % FM_BLOCK_BASES, letter).same;
}

DEVICE void prefetch_block(const cpu_index *index, uint64_t number) {
    __builtin_prefetch(index->bwt + number * FM_BLOCK_WORDS);
    if ((uintptr_t)index->bwt % 64 != 0)
        __builtin_prefetch(index->bwt + (number + 1) * FM_BLOCK_WORDS - 1);
}

#endif
