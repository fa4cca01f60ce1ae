/* Splitting a long target into overlapping segments, so that a few queries still fill the card.
 * Every best path lies whole in the segment where it ends, so the best of the segments is exact. */
#ifndef PAIRWISE_DEVICE_SPLIT_H
#define PAIRWISE_DEVICE_SPLIT_H

#include "gpu/pairwise/layout.h"
#include "ops/pairwise/spec.h"
#include "share.h"

typedef struct split {
    int64_t stride; /* between the ends of two segments */
    int64_t overlap;
} split;

#define NO_SPLIT ((split){(int64_t)MAX_TARGET_LENGTH + 1, 0})
#define SHORTEST_STRIDE 256

/* For unbanded queries up to this length. `all_rows` is the sum of the target's length over all
 * the pairs of the batch. */
split split_choose(const pairwise_request *r, const card *c, int64_t query_length, double all_rows);

static inline uint32_t split_count(split how, int64_t length) {
    return length <= how.stride + how.overlap
               ? 1
               : (uint32_t)divide_up(length - how.overlap, how.stride);
}

static inline int64_t split_longest(split how, int64_t length) {
    return min64(length, how.stride + how.overlap);
}

/* Writes split_count() segments. `whole` is the target as one segment. */
void split_write(split how, gpu_segment whole, gpu_segment *out);

#endif
