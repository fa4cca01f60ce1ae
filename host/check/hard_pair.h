/* Seeded pairs of the kinds on which a near copy of an aligner's function goes wrong: repeats,
 * whose paths tie, and gaps about as long as the band is wide. */
#ifndef CHECK_HARD_PAIR_H
#define CHECK_HARD_PAIR_H

#include "random.h"

#define HARD_PAIR_ROOM 8192

/* Letters are numbered from 0, with N as 4. Neither sequence is empty. */
typedef struct hard_pair {
    int query_length, target_length;
    uint8_t query[HARD_PAIR_ROOM], target[HARD_PAIR_ROOM];
} hard_pair;

/* The target has up to `longest` letters, and long gaps are near `gap`. */
void hard_pair_make(rng *random, int longest, int gap, hard_pair *out);

/* Fills a matrix of 25 with the four scores that aligners have. */
void simple_matrix(int match, int mismatch, int transition, int ambiguous, int8_t *matrix);

#endif
