/* Arithmetic on a word of scores. It holds one of 32 bits, or two of 16: one from each of two
 * unrelated pairs, which then share every instruction. */
#ifndef GPU_PAIRWISE_ARITHMETIC_H
#define GPU_PAIRWISE_ARITHMETIC_H

#include "context.h"
#include "gpu/warp/warp.h"

typedef uint32_t scores;

DEVICE scores scores_join(variant v, int first, int second) {
    return v.halves == 2 ? permute((uint32_t)first, (uint32_t)second, LOW_HALVES) : (scores)first;
}

DEVICE scores scores_splat(variant v, int value) {
    return scores_join(v, value, value);
}

DEVICE int scores_half(variant v, scores word, int side) {
    if (v.halves == 1)
        return (int)word;
    return side == 0 ? (int)permute(word, 0, LOW_HALF_WIDENED) : (int)word >> 16;
}

/* The diagonal step: adds a column's byte of each pair's profile block. */
DEVICE scores scores_step(variant v, scores h, word_pair first_block, word_pair second_block,
                          int column) {
    const uint32_t first = column & 4 ? first_block.y : first_block.x,
                   second = column & 4 ? second_block.y : second_block.x;
    if (v.halves == 1)
        return (scores)add_byte((int)h, first, column & 3);
    return add_16x2(h, permute(first, second, BYTE_OF_EACH_WIDENED(column & 3)));
}

DEVICE scores scores_add_max(variant v, scores a, scores b, scores c) {
    return v.halves == 2 ? add_max_16x2(a, b, c) : (scores)add_max_32((int)a, (int)b, (int)c);
}

DEVICE scores scores_add_max_zero(variant v, scores a, scores b, scores c) {
    return v.halves == 2 ? add_max_zero_16x2(a, b, c)
                         : (scores)add_max_zero_32((int)a, (int)b, (int)c);
}

DEVICE scores scores_max3(variant v, scores a, scores b, scores c) {
    return v.halves == 2 ? max3_16x2(a, b, c) : (scores)max3_32((int)a, (int)b, (int)c);
}

/* Minus infinity. */
DEVICE int never(const context *c, variant v) {
    return v.halves == 2 ? c->params->packed_never : GPU_NEVER;
}

#endif
