/* A seeded random batch, made to meet ties, edges and overflows. */
#ifndef CHECK_RANDOM_BATCH_H
#define CHECK_RANDOM_BATCH_H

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
    bool is_uniform; /* align jobs differ only in their offsets, but for at most one */
    bool is_spread;  /* a query's pieces lie all along its target, as a gene's exons do */
    int exact_match; /* not 0: queries are copies, and the scoring is BWA's times this */
    int gap_limit;   /* not 0: some short gap costs about this much */
    int database;    /* not 0: a search has this many targets, and every job wants them all */
    int top;         /* not 0: a search asks for this many hits, or up to half as many more */
} recipe;

typedef struct random_pool {
    GString *text;       /* a letter for each symbol */
    const char *choices; /* the letters that it can hold; the first four are the commonest */
    alnplug_pool pool;
} random_pool;

/* It points into itself. */
typedef struct random_batch {
    uint64_t features; /* in use */
    alnplug_scoring scoring;
    int8_t quality_match[64], quality_mismatch[64], matrix[32 * 32];
    alnplug_params params;
    random_pool queries, targets;
    GArray *jobs, *target_list;
    alnplug_batch batch; /* without hits or context */
} random_batch;

random_batch *random_batch_new(uint64_t seed, const recipe *r);
void random_batch_free(random_batch *t);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(random_batch, random_batch_free)

static inline size_t random_batch_hits_per_job(const random_batch *t) {
    return MAX(t->params.top, 1);
}

/* The job's fields as an align job's, with the target and the strand of one of its hits. */
alnplug_align_job random_batch_pair(const random_batch *t, size_t job, const alnplug_hit *hit);

/* The letter at a position of a sequence, reversed but not complemented, and its place. */
char random_batch_letter(const random_pool *p, alnplug_sequence s, uint32_t position,
                         uint64_t *place);

/* Parts of random_batch_new(). */
void random_scoring_choose(random_batch *t, rng *random, bool is_moderate);
void random_scoring_raise_gaps(random_batch *t, rng *random, int limit);
void random_pool_begin(random_pool *p, rng *random, uint64_t features);
alnplug_sequence random_pool_add(random_pool *p, rng *random, const GString *letters,
                                 uint32_t flags);
void random_pool_finish(random_pool *p, rng *random, bool has_qualities);

#endif
