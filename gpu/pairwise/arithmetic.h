/* Arithmetic on a word of scores. It holds one of 32 bits, or two of 16: one from each of two
 * unrelated pairs, which then share every instruction.
 *
 * Cards without DPX have no fast integers of 16 bits, but they do have half precision. There a
 * score n is the number n * 2^-24. Up to 2,048 its bits are simply a sign and n, and sums are
 * exact: 5 is 0x0005, and -5 is 0x8005. Higher bits mean far higher numbers, which keep their
 * order. So a key can be compared, and minus infinity absorbs whatever is added to it. */
#ifndef GPU_PAIRWISE_ARITHMETIC_H
#define GPU_PAIRWISE_ARITHMETIC_H

#include "context.h"
#include "gpu/warp/warp.h"

typedef uint32_t scores;

DEVICE uint32_t bits_of_score(variant v, int value) {
    return v.is_half && value < 0 ? HALF_SIGN | (uint32_t)-value : (uint32_t)value;
}

DEVICE scores scores_join(variant v, int first, int second) {
    return v.halves == 2 ? permute(bits_of_score(v, first), bits_of_score(v, second), LOW_HALVES)
                         : (scores)first;
}

DEVICE scores scores_splat(variant v, int value) {
    return scores_join(v, value, value);
}

DEVICE int scores_half(variant v, scores word, int side) {
    if (v.halves == 1)
        return (int)word;
    const int value = side == 0 ? (int)permute(word, 0, LOW_HALF_WIDENED) : (int)word >> 16;
    return v.is_half && value < 0 ? -(int)HALF_SIGN - value : value;
}

DEVICE scores scores_add(variant v, scores a, scores b) {
    return v.is_half ? add_half2(a, b) : add_16x2(a, b);
}

/* In half precision a profile has no negative byte. It is raised by as much as `lift` takes away.
 * The local sweep16.h raises it enough as it is. */
DEVICE bool has_lift(variant v) {
    return v.is_half && !(v.is_sweep16 && v.ends == GPU_ENDS_LOCAL);
}

/* The diagonal step: adds a column's byte of each pair's profile block. */
DEVICE scores scores_step(variant v, scores h, word_pair first_block, word_pair second_block,
                          int column, scores lift) {
    const uint32_t first = column & 4 ? first_block.y : first_block.x,
                   second = column & 4 ? second_block.y : second_block.x;
    if (v.halves == 1)
        return (scores)add_byte((int)h, first, column & 3);
    const scores both = permute(first, second, BYTE_OF_EACH_WIDENED(column & 3));
    return scores_add(v, h, has_lift(v) ? add_half2(both, lift) : both);
}

DEVICE scores scores_add_max(variant v, scores a, scores b, scores c) {
    return v.is_half       ? max_half2(add_half2(a, b), c)
           : v.halves == 2 ? add_max_16x2(a, b, c)
                           : (scores)add_max_32((int)a, (int)b, (int)c);
}

DEVICE scores scores_add_max_zero(variant v, scores a, scores b, scores c) {
    return v.is_half       ? max_half2(add_zero_half2(a, b), c)
           : v.halves == 2 ? add_max_zero_16x2(a, b, c)
                           : (scores)add_max_zero_32((int)a, (int)b, (int)c);
}

DEVICE scores scores_max3(variant v, scores a, scores b, scores c) {
    return v.is_half       ? max_half2(max_half2(a, b), c)
           : v.halves == 2 ? max3_16x2(a, b, c)
                           : (scores)max3_32((int)a, (int)b, (int)c);
}

/* Minus infinity. */
DEVICE int never(const context *c, variant v) {
    return v.halves == 2 ? c->params->packed_never : GPU_NEVER;
}

#endif
