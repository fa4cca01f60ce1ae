/* Seeded random numbers that are the same on every machine (SplitMix64). */
#ifndef CHECK_RANDOM_H
#define CHECK_RANDOM_H

#include <stdbool.h>
#include <stdint.h>

typedef struct rng {
    uint64_t state;
} rng;

static inline uint64_t rng_next(rng *r) {
    uint64_t z = r->state += 0x9e3779b97f4a7c15U;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9U;
    z = (z ^ z >> 27) * 0x94d049bb133111ebU;
    return z ^ z >> 31;
}

/* Both ends included. */
static inline int rng_between(rng *r, int low, int high) {
    return (int)(low + (int64_t)((rng_next(r) >> 32) * (uint64_t)((int64_t)high - low + 1) >> 32));
}

static inline bool rng_one_in(rng *r, int count) {
    return rng_between(r, 1, count) == 1;
}

#endif
