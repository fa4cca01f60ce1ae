/* Turning an aligner's call of its own alignment function into an alnplug_call. */
#ifndef PAIR_CALL_H
#define PAIR_CALL_H

#include <alnplug/fibers.h>
#include <sys/param.h>

#define PAIR_LETTERS 5 /* both aligners code A, C, G, T and N as 0 to 4 */

typedef struct coded_pair {
    int query_length;
    const uint8_t *query;
    int target_length;
    const uint8_t *target;
} coded_pair;

/* Completes a call that has its operation, params, job and hit, and sets the lengths in that job.
 * `band` reaches so far on each side of the diagonal, and is negative for none. */
static inline alnplug_call pair_call(alnplug_call call, coded_pair pair, int band) {
    static const char letters[] = "ACGTN";
    alnplug_sequence *sides = (alnplug_sequence *)call.job;
    sides[0].length = (uint32_t)pair.query_length;
    sides[1].length = (uint32_t)pair.target_length;
    const int64_t shorter = MIN(pair.query_length, pair.target_length),
                  longer = MAX(pair.query_length, pair.target_length);
    call.query = pair.query;
    call.target = pair.target;
    call.letters = letters;
    call.cells = (uint64_t)(shorter * (band >= 0 ? MIN(longer, 2L * band + 1) : longer));
    return call;
}

/* The first argument of pair_call(), from a struct with the members params, job and hit. */
#define CALL_OF(number, parts)                                                                     \
    ((alnplug_call){.size = sizeof(alnplug_call),                                                  \
                    .operation = (number),                                                         \
                    .params = &(parts)->params,                                                    \
                    .job = &(parts)->job,                                                          \
                    .hit = &(parts)->hit,                                                          \
                    .job_size = sizeof(parts)->job,                                                \
                    .hit_size = sizeof(parts)->hit})

#endif
