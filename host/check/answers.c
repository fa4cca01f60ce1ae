/* Tests of the answers, feature by feature. */
#include "conformance.h"

#define ROUNDS 6

/* A plugin may choose its kernels by the size of a batch, so some batches are far larger. */
static bool random_batches(conformance *e, const test *self) {
    for (int round = 0; round < ROUNDS * e->effort; round += e->stride) {
        recipe r = self->recipe;
        if (round % ROUNDS == 0) {
            r.jobs *= 8 * e->effort * (round % (5 * ROUNDS) == 0 ? e->effort : 1);
            r.longest_query /= 3;
            r.longest_target /= 3;
        } else if (round % ROUNDS == 1) {
            r.jobs = 1 + round % 4;
        }
        g_autoptr(random_batch) t = conformance_batch(e, r, 0);
        PASSES(conformance_try(e, t));
    }
    return true;
}

static bool long_batches(conformance *e, const test *self) {
    for (int round = 0; round < ROUNDS / 2 * e->effort; round += e->stride) {
        recipe r = self->recipe;
        const bool is_square = r.longest_target < 2 * r.longest_query;
        const int scale = round % 5 == 4 ? MIN(e->effort, 10) : 1;
        r.jobs = round % 2 == 0 ? 1 : r.jobs;
        r.longest_query *= is_square ? scale : 1;
        r.longest_target *= scale;
        g_autoptr(random_batch) t = conformance_batch(
            e, r,
            round % 3 == 0 ? ALNPLUG_HAS_BAND | ALNPLUG_HAS_EXTEND | ALNPLUG_HAS_FREE_ENDS : 0);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* The last batch is larger than a processor's cache. */
static bool equal_lengths(conformance *e, const test *self) {
    const recipe many = {.jobs = 70000,
                         .longest_query = 6,
                         .longest_target = 100,
                         .is_long = true,
                         .is_uniform = true};
    for (int round = 0; round <= 2 * ROUNDS * e->effort; round += e->stride) {
        const bool is_last = round == 2 * ROUNDS * e->effort;
        g_autoptr(random_batch) t =
            conformance_batch(e, is_last ? many : self->recipe,
                              is_last ? ~(uint64_t)ALNPLUG_HAS_LOCAL : ALNPLUG_HAS_SEARCH);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* Alike sequences, whose paths a plugin may look for near one diagonal. */
static bool gapped_paths(conformance *e, const test *self) {
    for (int round = 0; round < 2 * ROUNDS * e->effort; round += e->stride) {
        recipe r = self->recipe;
        r.always |= round % 2 == 0 ? e->description.features & ALNPLUG_HAS_LOCAL : 0;
        r.jobs >>= round % 3 * 2;
        r.longest_query <<= round % 3;
        r.longest_target <<= round % 3;
        g_autoptr(random_batch) t = conformance_batch(
            e, r, ALNPLUG_HAS_MATRIX | ALNPLUG_HAS_QUALITIES | ALNPLUG_HAS_SEARCH);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* Scores on both sides of each limit of narrow arithmetic, for every mode. */
static bool score_limits(conformance *e, const test *self) {
    static const int limits[] = {127, 255, 495, 1023, 2047, 16383, 32767, 65535};
    for (int round = 0; round < (int)G_N_ELEMENTS(limits) * 4 * (1 + e->effort / 3);
         round += e->stride) {
        const int limit = limits[(size_t)round / 4 % G_N_ELEMENTS(limits)];
        recipe r = self->recipe;
        r.always = 1U << round % 4 & e->description.features;
        r.exact_match = MIN(limit / 250 + 1, 127);
        r.longest_query = r.longest_target = limit / r.exact_match * 8 / 7;
        g_autoptr(random_batch) t = conformance_batch(
            e, r, ALNPLUG_HAS_MATRIX | ALNPLUG_HAS_QUALITIES | ALNPLUG_HAS_SEARCH);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* The same for gap costs. Each batch has one scoring, so there are many small ones. */
static bool gap_limits(conformance *e, const test *self) {
    static const int limits[] = {127, 255, 2047, 16383, 32767, 32767, 32767};
    for (int round = 0; round < 2000 * e->effort; round += e->stride) {
        recipe r = self->recipe;
        r.gap_limit = limits[(size_t)round / 2 % G_N_ELEMENTS(limits)];
        r.always = round % 2 == 0 ? e->description.features & ALNPLUG_HAS_TWO_PIECE : 0;
        r.is_long = round / e->stride % 5 < 3;
        g_autoptr(random_batch) t = conformance_batch(e, r, ALNPLUG_HAS_BAND | ALNPLUG_HAS_SEARCH);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* Queries of unlike lengths, each with enough targets to be scheduled by itself. */
static bool large_database(conformance *e, const test *self) {
    for (int round = 0; round < 2 * e->effort; round += e->stride) {
        recipe r = self->recipe;
        r.always |= round % 2 == 0 ? e->description.features & ALNPLUG_HAS_MATRIX : 0;
        g_autoptr(random_batch) t = conformance_batch(e, r, ALNPLUG_HAS_BAND);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* A plugin may keep less of a traceback than the whole path's rows. */
static bool tall_paths(conformance *e, const test *self) {
    PASSES(conformance_restart(e, "memory=1M"));
    for (int round = 0; round < 2 * ROUNDS * e->effort; round += e->stride) {
        recipe r = self->recipe;
        r.always |= round % 3 == 0 ? e->description.features & ALNPLUG_HAS_TWO_PIECE : 0;
        r.always |= round % 4 != 0 ? e->description.features & ALNPLUG_HAS_GLOBAL : 0;
        g_autoptr(random_batch) t = conformance_batch(e, r, ALNPLUG_HAS_SEARCH);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* Or less than a column for each part of the query. Unlike sequences leave the band wide. */
static bool wide_paths(conformance *e, const test *self) {
    static const char *const budgets[] = {"memory=1G", "memory=2M", "memory=16M"};
    for (int round = 0; round < ROUNDS * e->effort; round += e->stride) {
        PASSES(conformance_restart(e, budgets[round % 3]));
        recipe r = self->recipe;
        r.jobs = round % 2 == 0 ? r.jobs : 1;
        g_autoptr(random_batch) t = conformance_batch(
            e, r,
            ALNPLUG_HAS_SEARCH | (round % 4 != 3 ? ALNPLUG_HAS_EXTEND | ALNPLUG_HAS_BAND : 0));
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* Or sweep a long target a few rows at a time. A long gap that is free carries any mode's path
 * across those parts. */
static bool spread_paths(conformance *e, const test *self) {
    PASSES(conformance_restart(e, "memory=1M,threads=31"));
    for (int round = 0; round < ROUNDS * e->effort; round += e->stride) {
        recipe r = self->recipe;
        r.always |= round % 2 == 0 ? e->description.features & ALNPLUG_HAS_TWO_PIECE : 0;
        r.longest_query >>= round % 3 == 2 ? 4 : 0;
        r.longest_target <<= round % 3 == 2 ? 2 : 0;
        g_autoptr(random_batch) t = conformance_batch(e, r, ALNPLUG_HAS_SEARCH);
        if (round % 2 == 0)
            t->scoring.deletion2.extend = 0;
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* Paths from the origin, in bands that are narrower than their targets. */
static bool anchored_bands(conformance *e, const test *self) {
    for (int round = 0; round < 2 * ROUNDS * e->effort; round += e->stride) {
        recipe r = self->recipe;
        r.is_long = round % 4 != 3;
        r.jobs *= round % ROUNDS == 0 ? e->effort * e->effort : 1;
        r.exact_match = round % 5 == 4 ? 8 * (1 + round % 7) : 0;
        g_autoptr(random_batch) t =
            conformance_batch(e, r,
                              ALNPLUG_HAS_LOCAL | ALNPLUG_HAS_SEMIGLOBAL | ALNPLUG_HAS_FREE_ENDS |
                                  ALNPLUG_HAS_SEARCH);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* A plugin may rank many hits in another way than few, or first screen the targets by score. */
static bool many_targets(conformance *e, const test *self) {
    const uint64_t never = self->recipe.top > 0 ? 0 : ALNPLUG_HAS_BAND | ALNPLUG_HAS_TWO_PIECE;
    for (int round = 0; round < (self->recipe.top > 0 ? 2 : ROUNDS) * e->effort;
         round += e->stride) {
        recipe r = self->recipe;
        r.top = MIN(r.top, (int)e->description.max_top / 2);
        r.is_long = round % 2 == 0;
        r.longest_query *= r.top == 0 && round % 3 == 0 ? 9 : 1;
        g_autoptr(random_batch) t = conformance_batch(e, r, never);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* Each target is like one query, so a winner lies in every place of the list. The scoring is as
 * plain as a protein search's usually is. */
static bool every_winner(conformance *e, const test *self) {
    for (int round = 0; round < ROUNDS * e->effort; round += e->stride) {
        recipe r = self->recipe;
        r.database += round % 16;
        r.jobs = r.database * r.database;
        r.longest_query = r.longest_target += 7 * (round % 5);
        g_autoptr(random_batch) t =
            conformance_batch(e, r, ALNPLUG_HAS_BAND | ALNPLUG_HAS_TWO_PIECE);
        const size_t letters = strlen(t->scoring.alphabet);
        for (size_t i = 0; i < letters * letters; i++)
            t->matrix[i] = (int8_t)(i / letters == i % letters ? 5 : -2);
        t->scoring.deletion = t->scoring.insertion = (alnplug_gap){11, 1};
        PASSES(conformance_try(e, t));
    }
    return true;
}

#define SHORT(features)                                                                            \
    { .always = (features), .jobs = 40, .longest_query = 270, .longest_target = 330 }

const test answer_tests[] = {
    {"local", random_batches, SHORT(ALNPLUG_HAS_LOCAL)},
    {"global", random_batches, SHORT(ALNPLUG_HAS_GLOBAL)},
    {"semiglobal", random_batches, SHORT(ALNPLUG_HAS_SEMIGLOBAL)},
    {"extend", random_batches, SHORT(ALNPLUG_HAS_EXTEND)},
    {"free-ends", random_batches, SHORT(ALNPLUG_HAS_FREE_ENDS)},
    {"cigar", random_batches, SHORT(ALNPLUG_HAS_CIGAR)},
    {"search", random_batches, SHORT(ALNPLUG_HAS_SEARCH)},
    {"band", random_batches, SHORT(ALNPLUG_HAS_BAND)},
    {"min-score", random_batches, SHORT(ALNPLUG_HAS_MIN_SCORE)},
    {"two-piece", random_batches, SHORT(ALNPLUG_HAS_TWO_PIECE)},
    {"qualities", random_batches, SHORT(ALNPLUG_HAS_QUALITIES)},
    {"matrix", random_batches, SHORT(ALNPLUG_HAS_MATRIX)},
    {"coded-pools", random_batches, SHORT(ALNPLUG_HAS_CODED_POOLS)},
    {"sequence-flags", random_batches, SHORT(ALNPLUG_HAS_SEQUENCE_FLAGS)},
    {"score-limits", score_limits, {.jobs = 24, .is_long = true}},
    {"gap-limits", gap_limits, {.jobs = 4, .longest_query = 24, .longest_target = 28}},
    {"equal-lengths",
     equal_lengths,
     {.jobs = 60, .longest_query = 70, .longest_target = 90, .is_uniform = true}},
    {"gapped-paths",
     gapped_paths,
     {.always = ALNPLUG_HAS_CIGAR,
      .jobs = 80,
      .longest_query = 160,
      .longest_target = 180,
      .is_long = true}},
    {"large-database",
     large_database,
     {.always = ALNPLUG_HAS_SEARCH,
      .jobs = 10 * 521,
      .longest_query = 500,
      .longest_target = 30,
      .database = 521}},
    {"many-hits",
     many_targets,
     {.always = ALNPLUG_HAS_SEARCH,
      .jobs = 3001,
      .longest_query = 12,
      .longest_target = 14,
      .database = 3001,
      .top = 2100}},
    {"protein-search",
     many_targets,
     {.always = ALNPLUG_HAS_SEARCH | ALNPLUG_HAS_LOCAL | ALNPLUG_HAS_MATRIX,
      .jobs = 2 * 201,
      .longest_query = 90,
      .longest_target = 70,
      .database = 201}},
    {"protein-winners",
     every_winner,
     {.always = ALNPLUG_HAS_SEARCH | ALNPLUG_HAS_LOCAL | ALNPLUG_HAS_MATRIX,
      .longest_query = 30,
      .longest_target = 30,
      .is_long = true,
      .database = 65,
      .top = 1}},
    {"tall-paths",
     tall_paths,
     {.always = ALNPLUG_HAS_CIGAR,
      .jobs = 2,
      .longest_query = 300,
      .longest_target = 5000,
      .is_long = true}},
    {"wide-paths",
     wide_paths,
     {.always = ALNPLUG_HAS_CIGAR,
      .jobs = 3,
      .longest_query = 4500,
      .longest_target = 4000,
      .is_long = true}},
    {"spread-paths",
     spread_paths,
     {.jobs = 1,
      .longest_query = 2200,
      .longest_target = 12000,
      .is_long = true,
      .is_spread = true}},
    {"anchored-bands",
     anchored_bands,
     {.always = ALNPLUG_HAS_BAND, .jobs = 24, .longest_query = 700, .longest_target = 700}},
    {"middle-lengths", random_batches, {.jobs = 5, .longest_query = 1400, .longest_target = 1400}},
    {"long-pairs",
     long_batches,
     {.jobs = 3, .longest_query = 2800, .longest_target = 3000, .is_long = true}},
    {"long-targets",
     long_batches,
     {.jobs = 4, .longest_query = 150, .longest_target = 40000, .is_long = true}},
    {NULL, NULL, {0}},
};
