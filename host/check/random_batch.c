#include "random_batch.h"

#define EXONS 8

typedef struct maker {
    random_batch *input;
    const recipe *recipe;
    rng random;
    GString *query, *target;
} maker;

/* A recipe's own features win over those that would rule them out. */
static uint64_t choose_features(const recipe *r, rng *random) {
    uint64_t features = r->always;
    for (uint64_t bit = 1; bit <= ALNPLUG_HAS_SEQUENCE_FLAGS; bit *= 2)
        if (r->sometimes & bit & ~(uint64_t)MODE_FEATURES &&
            rng_between(random, 1, 4) <= (bit == ALNPLUG_HAS_CIGAR ? 3 : 1))
            features |= bit;
    uint64_t modes = r->sometimes & MODE_FEATURES;
    if (r->always & ALNPLUG_HAS_FREE_ENDS && modes & (ALNPLUG_HAS_GLOBAL | ALNPLUG_HAS_SEMIGLOBAL))
        modes &= ALNPLUG_HAS_GLOBAL | ALNPLUG_HAS_SEMIGLOBAL;
    while (!(features & MODE_FEATURES))
        features |= modes & 1U << rng_between(random, 0, 3);
    if (features & (ALNPLUG_HAS_LOCAL | ALNPLUG_HAS_EXTEND))
        features &= ~(uint64_t)ALNPLUG_HAS_FREE_ENDS;
    if (features & ALNPLUG_HAS_MATRIX && features & ALNPLUG_HAS_QUALITIES)
        features &= ~(uint64_t)(r->always & ALNPLUG_HAS_QUALITIES ? ALNPLUG_HAS_MATRIX
                                                                  : ALNPLUG_HAS_QUALITIES);
    return features;
}

static void choose_params(random_batch *t, rng *random) {
    alnplug_params *p = &t->params;
    *p = (alnplug_params){.size = sizeof *p,
                          .scoring = &t->scoring,
                          .flags = t->features & ALNPLUG_HAS_CIGAR ? ALNPLUG_CIGAR : 0};
    p->mode = (uint32_t)g_bit_nth_lsf(t->features & MODE_FEATURES, -1);
    if (t->features & ALNPLUG_HAS_FREE_ENDS)
        p->flags |= (uint32_t)rng_between(random, 1, 15) * ALNPLUG_FREE_QUERY_BEGIN;
    if (p->mode == ALNPLUG_EXTEND) {
        p->zdrop =
            rng_one_in(random, 3) ? 0 : rng_between(random, 1, rng_one_in(random, 2) ? 20 : 300);
        p->end_bonus =
            rng_one_in(random, 2) ? 0 : rng_between(random, 1, rng_one_in(random, 4) ? 1000 : 10);
    }
}

/* Lengths cluster where kernels change shape. */
static int any_length(maker *m, int longest) {
    if (m->recipe->is_long)
        return rng_between(&m->random, longest * 3 / 4, longest);
    const int length = rng_between(&m->random, 0, longest);
    switch (rng_between(&m->random, 0, 7)) {
    case 0:
        return MIN(length % 4, longest);
    case 1:
    case 2: {
        const int near =
            (length & -(8 << rng_between(&m->random, 0, 4))) + rng_between(&m->random, -2, 1);
        return CLAMP(near, 0, longest);
    }
    default:
        return length;
    }
}

static char any_letter(maker *m, int common) {
    const char *choices = m->input->targets.choices;
    const int count =
        m->recipe->exact_match == 0 && rng_one_in(&m->random, 60) ? (int)strlen(choices) : common;
    return choices[rng_between(&m->random, 0, count - 1)];
}

/* Random letters, few letters or a short repeat: the last two are full of ties. */
static void append_any(maker *m, GString *to, int length) {
    const int kind = rng_between(&m->random, 0, m->recipe->is_long ? 20 : 5),
              period = rng_between(&m->random, 1, 7);
    const int common = kind == 0 ? 2 : m->input->features & ALNPLUG_HAS_MATRIX ? 20 : 4;
    for (int i = 0; i < length; i++) {
        const bool repeats = kind == 1 && i >= period && !rng_one_in(&m->random, 40);
        g_string_append_c(
            to, (char)(repeats ? to->str[to->len - (size_t)period] : any_letter(m, common)));
    }
}

/* Part of the target with edits, among them long gaps, and often a tail of something else. */
static void make_query(maker *m, int length) {
    const int rarity = 3 << rng_between(&m->random, m->recipe->is_long ? 2 : 0, 6);
    const int related = rng_one_in(&m->random, 3)
                            ? rng_between(&m->random, m->recipe->is_long ? length / 2 : 0, length)
                            : length;
    const bool is_anchored = m->input->features & (ALNPLUG_HAS_EXTEND | ALNPLUG_HAS_GLOBAL) &&
                             !rng_one_in(&m->random, 4);
    size_t at = is_anchored || m->recipe->is_spread
                    ? 0
                    : (size_t)rng_between(&m->random, 0, MAX((int)m->target->len - length / 2, 0));
    if (m->recipe->exact_match > 0 && !rng_one_in(&m->random, 4)) {
        g_string_truncate(g_string_assign(m->query, m->target->str), (size_t)length);
        return;
    }
    g_string_truncate(m->query, 0);
    if (rng_one_in(&m->random, 6))
        append_any(m, m->query, rng_between(&m->random, 0, length / 4));
    while ((int)m->query->len < related && at < m->target->len) {
        const int edit = rng_between(&m->random, 0, 3 * rarity);
        const int gap =
            rng_one_in(&m->random, 12)
                ? rng_between(&m->random, 2, rng_one_in(&m->random, 8) ? length / 3 + 2 : 20)
                : 1;
        if (m->recipe->is_spread && rng_one_in(&m->random, length / EXONS + 1))
            at += (size_t)rng_between(&m->random, 0, 2 * (int)m->target->len / EXONS);
        else if (edit == 0)
            append_any(m, m->query, m->recipe->is_long ? MIN(gap, 700) : gap);
        else if (edit == 1)
            at += (size_t)(m->recipe->is_long ? MIN(gap, 700) : gap);
        else if (edit == 2 && ++at > 0)
            g_string_append_c(m->query, any_letter(m, 4));
        else
            g_string_append_c(m->query, m->target->str[at++]);
    }
    append_any(m, m->query, length - (int)m->query->len);
    g_string_truncate(m->query, (size_t)length);
}

static uint32_t any_flags(maker *m) {
    const uint64_t features = m->input->features;
    return features & ALNPLUG_HAS_SEQUENCE_FLAGS
               ? (uint32_t)rng_between(&m->random, 0, features & ALNPLUG_HAS_MATRIX ? 1 : 3)
               : 0;
}

static alnplug_sequence add_target(maker *m) {
    if (m->target->len == 0 ||
        !rng_one_in(&m->random, 6)) /* else the same again, for ties in rank */
        append_any(m, g_string_truncate(m->target, 0), any_length(m, m->recipe->longest_target));
    return random_pool_add(&m->input->targets, &m->random, m->target, any_flags(m));
}

/* The fields that both kinds of job have. */
static alnplug_align_job any_job(maker *m) {
    const random_batch *t = m->input;
    rng *random = &m->random;
    make_query(m, any_length(m, m->recipe->longest_query));
    alnplug_align_job job = {
        .query = random_pool_add(&m->input->queries, random, m->query, any_flags(m))};
    if (t->features & ALNPLUG_HAS_BAND && !rng_one_in(random, 8)) {
        const int corner = (int)m->target->len - (int)m->query->len,
                  reach = 1 << rng_between(random, 0, m->recipe->is_long ? 11 : 7);
        const bool is_anywhere = rng_one_in(random, 4),
                   joins = !is_anywhere && t->params.mode != ALNPLUG_EXTEND;
        const int middle =
            is_anywhere ? rng_between(random, -(int)m->query->len - 2, (int)m->target->len + 2) : 0;
        job.flags |= ALNPLUG_BANDED;
        job.band_low = rng_one_in(random, 20) ? INT32_MIN
                                              : middle + (joins ? MIN(corner, 0) : 0) -
                                                    rng_between(random, 0, reach - 1);
        job.band_high = rng_one_in(random, 20) ? INT32_MAX
                                               : middle + (joins ? MAX(corner, 0) : 0) +
                                                     rng_between(random, 0, reach - 1);
    }
    if (t->features & ALNPLUG_HAS_MIN_SCORE && !rng_one_in(random, 4)) {
        job.flags |= ALNPLUG_MIN_SCORE;
        job.min_score = rng_between(random, -60, rng_one_in(random, 2) ? 10 : (int)m->query->len);
    }
    if (t->params.mode == ALNPLUG_EXTEND && !rng_one_in(random, 3))
        job.initial_score = rng_one_in(random, 6) ? rng_between(random, -33000, 33000)
                                                  : rng_between(random, -20, 100);
    return job;
}

static void make_align_jobs(maker *m, int count) {
    alnplug_sequence target = {0, 0, 0};
    for (int i = 0; i < count; i++) {
        if (i == 0 || !rng_one_in(&m->random, 8))
            target = add_target(m);
        alnplug_align_job job = any_job(m);
        job.target = target;
        g_array_append_val(m->input->jobs, job);
    }
}

static void make_uniform_jobs(maker *m) {
    random_batch *t = m->input;
    rng *random = &m->random;
    make_align_jobs(m, 1);
    const alnplug_align_job first = g_array_index(t->jobs, alnplug_align_job, 0);
    const int odd = rng_between(random, 1, 2 * m->recipe->jobs);
    for (int i = 1; i < m->recipe->jobs; i++) {
        if (i == odd) {
            make_align_jobs(m, 1);
            continue;
        }
        alnplug_align_job job = first;
        append_any(m, g_string_truncate(m->target, 0), (int)first.target.length);
        make_query(m, (int)first.query.length);
        job.query = random_pool_add(&t->queries, NULL, m->query, first.query.flags);
        job.target = random_pool_add(&t->targets, NULL, m->target, first.target.flags);
        g_array_append_val(t->jobs, job);
    }
    alnplug_align_job *jobs = (alnplug_align_job *)t->jobs->data;
    for (int i = 0; i < 3; i++) { /* offsets need not rise */
        const int one = rng_between(random, 0, MIN(m->recipe->jobs - 1, 3)),
                  other = rng_between(random, 0, MIN(m->recipe->jobs - 1, 500));
        const alnplug_align_job kept = jobs[one];
        jobs[one] = jobs[other];
        jobs[other] = kept;
    }
}

static void make_search_jobs(maker *m) {
    random_batch *t = m->input;
    rng *random = &m->random;
    const int database = m->recipe->database;
    const int targets =
        database > 0
            ? database
            : rng_between(random, 1, MIN(m->recipe->jobs, rng_one_in(random, 3) ? 1200 : 6));
    const int jobs = MAX(m->recipe->jobs / targets, 1);
    const bool wants_all = database > 0 || rng_one_in(random, 2);
    for (int i = 0; i < MAX(jobs, targets); i++) {
        if (i < targets) {
            const alnplug_sequence target = add_target(m);
            g_array_append_val(t->target_list, target);
        }
        if (i >= jobs)
            continue;
        const alnplug_align_job shared = any_job(m);
        const int first = wants_all ? 0 : rng_between(random, 0, targets);
        alnplug_search_job job = {
            shared.query,
            (uint32_t)first,
            (uint32_t)(wants_all ? targets : rng_between(random, 0, targets - first)),
            t->features & ALNPLUG_HAS_MATRIX ? ALNPLUG_FORWARD : (uint32_t)MIN(1 + i % 5, 3),
            shared.flags,
            shared.band_low,
            shared.band_high,
            shared.min_score,
            shared.initial_score};
        g_array_append_val(t->jobs, job);
    }
    t->params.top =
        (uint32_t)rng_between(random, 1, rng_one_in(random, 4) ? MIN(2 * targets + 2, 100) : 3);
    if (m->recipe->top > 0)
        t->params.top = (uint32_t)rng_between(random, m->recipe->top, m->recipe->top * 3 / 2);
    t->params.targets = (const alnplug_sequence *)t->target_list->data;
    t->params.target_count = t->target_list->len;
}

random_batch *random_batch_new(uint64_t seed, const recipe *r) {
    random_batch *t = g_new0(random_batch, 1);
    maker m = {t, r, {seed}, g_string_new(NULL), g_string_new(NULL)};
    t->features = choose_features(r, &m.random);
    const bool is_search = t->features & ALNPLUG_HAS_SEARCH;
    t->jobs = g_array_new(FALSE, FALSE,
                          is_search ? sizeof(alnplug_search_job) : sizeof(alnplug_align_job));
    t->target_list = g_array_new(FALSE, FALSE, sizeof(alnplug_sequence));
    random_scoring_choose(t, &m.random, r->is_long);
    if (r->exact_match > 0) {
        t->scoring.match = r->exact_match;
        t->scoring.mismatch = -MIN(4 * r->exact_match, 127);
        t->scoring.deletion = t->scoring.insertion =
            (alnplug_gap){6 * r->exact_match, r->exact_match};
    }
    if (r->gap_limit > 0)
        random_scoring_raise_gaps(t, &m.random, r->gap_limit);
    choose_params(t, &m.random);
    random_pool_begin(&t->queries, &m.random, t->features);
    random_pool_begin(&t->targets, &m.random, t->features);
    if (is_search)
        make_search_jobs(&m);
    else if (r->is_uniform)
        make_uniform_jobs(&m);
    else
        make_align_jobs(&m, r->jobs);
    random_pool_finish(&t->queries, &m.random, t->features & ALNPLUG_HAS_QUALITIES);
    random_pool_finish(&t->targets, &m.random, false);
    t->batch = (alnplug_batch){.size = sizeof t->batch,
                               .operation = is_search ? ALNPLUG_SEARCH : ALNPLUG_ALIGN,
                               .params = &t->params,
                               .queries = &t->queries.pool,
                               .targets = &t->targets.pool,
                               .jobs = t->jobs->data,
                               .job_count = t->jobs->len,
                               .job_stride = g_array_get_element_size(t->jobs),
                               .hit_stride = sizeof(alnplug_hit)};
    g_string_free(m.query, TRUE);
    g_string_free(m.target, TRUE);
    return t;
}

static void free_pool(random_pool *p) {
    g_string_free(p->text, TRUE);
    g_free((void *)p->pool.data);
    g_free((void *)p->pool.qualities);
}

void random_batch_free(random_batch *t) {
    free_pool(&t->queries);
    free_pool(&t->targets);
    g_array_unref(t->jobs);
    g_array_unref(t->target_list);
    g_free(t);
}

alnplug_align_job random_batch_pair(const random_batch *t, size_t job, const alnplug_hit *hit) {
    if (t->batch.operation == ALNPLUG_ALIGN)
        return g_array_index(t->jobs, alnplug_align_job, job);
    const alnplug_search_job *j = &g_array_index(t->jobs, alnplug_search_job, job);
    alnplug_align_job pair = {
        j->query,         g_array_index(t->target_list, alnplug_sequence, hit->target),
        j->flags,         j->band_low,
        j->band_high,     j->min_score,
        j->initial_score, 0};
    if (hit->flags & ALNPLUG_HIT_REVERSE)
        pair.query.flags ^= ALNPLUG_REVERSED | ALNPLUG_COMPLEMENTED;
    return pair;
}
