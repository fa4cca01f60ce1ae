/* A made-up genome with scattered copies, tandem repeats and runs of one base. */
#ifndef CHECK_REPEATS_H
#define CHECK_REPEATS_H

#include "random.h"

#include <glib.h>

/* Writes bases from 0 to 3. */
static inline void write_repeats(rng *random, uint8_t *genome, int length) {
    for (int at = 0; at < length;) {
        const int kind = at == 0 ? 0 : rng_between(random, 0, 3),
                  wanted = rng_between(random, 20, 300);
        const int back = kind == 0   ? 0
                         : kind == 1 ? rng_between(random, 1, MIN(at, 7))
                                     : rng_between(random, 1, at);
        const int one_change_in = rng_one_in(random, 2) ? 25 : 400;
        for (const int end = MIN(length, at + wanted); at < end; at++)
            genome[at] = back == 0 || rng_one_in(random, one_change_in)
                             ? (uint8_t)rng_between(random, 0, 3)
                             : genome[at - back];
    }
}

#endif
