/* A seeded random batch, made to meet ties, edges and overflows. */
#ifndef CHECK_TRIAL_H
#define CHECK_TRIAL_H

#include "random.h"

#include <alnplug/host.h>
#include <glib.h>

#define MODE_FEATURES                                                                              \
    (ALNPLUG_HAS_LOCAL | ALNPLUG_HAS_GLOBAL | ALNPLUG_HAS_SEMIGLOBAL | ALNPLUG_HAS_EXTEND)

typedef struct recipe {
    uint64_t always, sometimes; /* features */
    int jobs;
    int longest_query, longest_target;
    bool is_long;    /* lengths are near the longest, sequences alike and scores moderate */
    bool has_twins;  /* align jobs differ only in their offsets, but for at most one */
    int exact_match; /* not 0: queries are copies, and the scoring is BWA's times this */
    int gap_limit;   /* not 0: some short gap costs about this much */
    int database;    /* not 0: a search has this many targets, and every job wants them all */
} recipe;

typedef struct trial_pool {
    GString *text;       /* a letter for each symbol */
    const char *choices; /* the letters that it can hold; the first four are the commonest */
    alnplug_pool pool;
} trial_pool;

/* It points into itself. */
typedef struct trial {
    uint64_t features; /* in use */
    alnplug_scoring scoring;
    int8_t quality_match[64], quality_mismatch[64], matrix[32 * 32];
    alnplug_params params;
    trial_pool queries, targets;
    GArray *jobs, *target_list;
    alnplug_batch batch; /* without hits or context */
} trial;

trial *trial_new(uint64_t seed, const recipe *r);
void trial_free(trial *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(trial, trial_free)

static inline size_t trial_hits_per_job(const trial *t) {
    return MAX(t->params.top, 1);
}

/* The job's fields as an align job's, with the target and the strand of one of its hits. */
alnplug_align_job trial_pair(const trial *t, size_t job, const alnplug_hit *hit);

/* The letter at a position of a sequence, reversed but not complemented, and its place. */
char trial_letter(const trial_pool *p, alnplug_sequence s, uint32_t position, uint64_t *place);

/* Parts of trial_new(). */
void trial_choose_scoring(trial *t, rng *random, bool is_moderate);
void trial_raise_gaps(trial *t, rng *random, int limit);
void trial_pool_begin(trial_pool *p, rng *random, uint64_t features);
alnplug_sequence trial_pool_add(trial_pool *p, rng *random, const GString *letters, uint32_t flags);
void trial_pool_finish(trial_pool *p, rng *random, bool has_qualities);

#endif
