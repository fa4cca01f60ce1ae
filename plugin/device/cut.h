/* Cutting a long target into overlapping pieces, so that a few queries still fill the card. Every
 * best path lies whole in the piece where it ends, so the best of the pieces is exact. */
#ifndef DEVICE_CUT_H
#define DEVICE_CUT_H

#include "card.h"
#include "common/request.h"

typedef struct cut {
    int64_t stride; /* between the ends of two pieces */
    int64_t overlap;
} cut;

#define NO_CUT ((cut){(int64_t)MAX_TARGET_LENGTH + 1, 0})
#define SHORTEST_STRIDE 256

/* For unbanded queries up to this length. `all_rows` is the sum of the target's length over all
 * the pairs of the batch. */
cut cut_choose(const request *r, const card *c, int64_t query_length, double all_rows);

static inline uint32_t cut_count(cut how, int64_t length) {
    return length <= how.stride + how.overlap
               ? 1
               : (uint32_t)divide_up(length - how.overlap, how.stride);
}

static inline int64_t cut_longest(cut how, int64_t length) {
    return min64(length, how.stride + how.overlap);
}

/* Writes cut_count() pieces. `whole` is the target as one piece. */
void cut_write(cut how, gpu_piece whole, gpu_piece *out);

#endif
