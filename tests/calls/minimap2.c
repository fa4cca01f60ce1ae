/* Calls of minimap2's three functions: with its presets' scoring, and with odd scoring. */
#include "driver.h"
#include "minimap2/calls.h"

#include <alnplug/ksw2.h>
#include <stdlib.h>
#include <sys/param.h>

typedef struct scoring {
    int match, mismatch;
    int8_t open, extend, open2, extend2;
} scoring;

static scoring choose_scoring(rng *random, bool is_spliced) {
    static const scoring presets[] = {
        {1, 2, 2, 1, 32, 0},  {1, 4, 6, 1, 24, 0},   {2, 4, 4, 2, 24, 1}, {1, 4, 6, 2, 26, 1},
        {2, 8, 12, 2, 24, 1}, {1, 19, 39, 3, 81, 1}, {1, 9, 16, 2, 41, 1}};
    if (rng_one_in(random, 2))
        return presets[is_spliced ? rng_between(random, 0, 1) : rng_between(random, 2, 6)];
    const int most = rng_one_in(random, 4) ? 30 : 4;
    scoring s = {.match = rng_between(random, 0, most),
                 .open = (int8_t)rng_between(random, 0, most)};
    s.extend = (int8_t)rng_between(random, 1, 4);
    s.mismatch = rng_between(random, 0, 2 * (s.open + s.extend));
    s.extend2 = (int8_t)(is_spliced ? 0 : rng_between(random, 0, s.extend - 1));
    s.open2 = (int8_t)(s.open + s.extend + rng_between(random, 1, 10 + most));
    return s;
}

static int choose_flags(rng *random) {
    static const int usual[] = {KSW_EZ_APPROX_MAX, 0, KSW_EZ_EXTZ_ONLY,
                                KSW_EZ_EXTZ_ONLY | KSW_EZ_RIGHT | KSW_EZ_REV_CIGAR};
    const int all = KSW_EZ_APPROX_MAX | usual[3] | KSW_EZ_SCORE_ONLY;
    return rng_one_in(random, 5) ? (int)rng_next(random) & all : usual[rng_between(random, 0, 3)];
}

static void call_spliced(rng *random, const hard_pair *p, const int8_t *matrix, scoring s,
                         int zdrop, int flags, ksw_extz_t *ez) {
    static const int strands[] = {0, KSW_EZ_SPLICE_FOR, KSW_EZ_SPLICE_REV};
    flags |= strands[rng_between(random, 0, 2)];
    flags |=
        (int)rng_next(random) & (KSW_EZ_SPLICE_FLANK + KSW_EZ_SPLICE_CMPLX + KSW_EZ_SPLICE_SCORE);
    const bool has_scores = flags & KSW_EZ_SPLICE_SCORE;
    uint8_t marks[HARD_PAIR_ROOM];
    for (int i = 0; i < p->target_length; i++)
        marks[i] = (uint8_t)(!rng_one_in(random, 20) ? -has_scores
                             : has_scores            ? rng_between(random, 116, 148)
                                                     : rng_between(random, 0, 15));
    const int8_t cost = (int8_t)rng_between(random, 0, 12),
                 bonus = (int8_t)rng_between(random, 0, 12);
    const uint8_t *junctions = rng_one_in(random, 2) ? marks : NULL;
#if HAS_SPLICE_SCORES
    const int end_bonus = rng_between(random, -1, 20);
    ksw_exts2_sse(NULL, p->query_length, p->query, p->target_length, p->target, 5, matrix, s.open,
                  s.extend, s.open2, cost, zdrop, end_bonus, bonus, 5, flags, junctions, ez);
#else
    ksw_exts2_sse(NULL, p->query_length, p->query, p->target_length, p->target, 5, matrix, s.open,
                  s.extend, s.open2, cost, zdrop, bonus, flags, junctions, ez);
#endif
}

/* What minimap2 asks between two anchors. cpu has shortcuts for many such calls together. */
static void call_fill(const hard_pair *p, const int8_t *matrix, scoring s, int function,
                      ksw_extz_t *ez) {
    const int excess = p->query_length - p->target_length,
              target_length = abs(excess) > 40 && excess % 4 != 0
                                  ? MIN(p->query_length, p->target_length)
                                  : p->target_length,
              query_length = abs(excess) > 40 && excess % 4 != 0 ? target_length : p->query_length;
    if (function == 1)
        ksw_extz2_sse(NULL, query_length, p->query, target_length, p->target, 5, matrix, s.open,
                      s.extend, -1, 400, -1, KSW_EZ_APPROX_MAX, ez);
    else
        ksw_extd2_sse(NULL, query_length, p->query, target_length, p->target, 5, matrix, s.open,
                      s.extend, s.open2, s.extend2, 30001, 400, -1, KSW_EZ_APPROX_MAX, ez);
}

static void make_call(rng *shared, rng *random, int longest, hard_pair *p) {
    const int function = rng_between(shared, 0, 3);
    const scoring s = choose_scoring(shared, function == 0);
    const bool is_generic = rng_one_in(shared, 5);
    int8_t matrix[25];
    simple_matrix(s.match, -s.mismatch, is_generic ? -s.mismatch / 2 : -s.mismatch,
                  -rng_between(shared, 0, 2), matrix);
    const int band = rng_one_in(random, 3)   ? -1
                     : rng_one_in(random, 3) ? 16 * rng_between(random, 0, 4)
                                             : rng_between(random, 0, longest / 3);
    hard_pair_make(random, longest, band >= 0 ? band : longest / 4, p);
    const int zdrop = rng_one_in(random, 4) ? -1 : rng_between(random, 0, 400),
              flags = choose_flags(random) | (is_generic ? KSW_EZ_GENERIC_SC : 0),
              end_bonus = rng_between(random, -1, 40);
    ksw_extz_t ez = {0};
    if (function > 0 && rng_one_in(shared, 3))
        call_fill(p, matrix, s, function, &ez);
    else if (function == 0)
        call_spliced(random, p, matrix, s, zdrop, flags, &ez);
    else if (function == 1)
        ksw_extz2_sse(NULL, p->query_length, p->query, p->target_length, p->target, 5, matrix,
                      s.open, s.extend, band, zdrop, end_bonus, flags, &ez);
    else
        ksw_extd2_sse(NULL, p->query_length, p->query, p->target_length, p->target, 5, matrix,
                      s.open, s.extend, s.open2, s.extend2, band, zdrop, end_bonus, flags, &ez);
    free(ez.cigar);
}

int main(int argc, char **argv) {
    return drive_calls(argc, argv, ALNPLUG_KSW2_NAME, &calls_adapter, make_call);
}
