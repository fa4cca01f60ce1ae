/* The ref plugin against two others: parasail's scalar functions, and the header's definitions
 * written out over a whole matrix, with every gap length tried. */
#include "suites.h"

#include <parasail.h>

#define NEVER (INT64_MIN / 2)
#define LONGEST 80

static attempt *run_on_ref(const random_batch *t) {
    alnplug_session *session = open_session("ref:threads=0", ALNPLUG_NO_FALLBACK);
    attempt *a = attempt_new(t);
    submit_attempt(session, a);
    ck_assert_int_eq(poll_attempt(session, a), ALNPLUG_OK);
    alnplug_close(session);
    return a;
}

static char *bases_of(const random_pool *p, alnplug_sequence s) {
    char *bases = g_ascii_strup(p->text->str + s.offset, s.length);
    return g_strcanon(g_strdelimit(bases, "U", 'T'), "ACGT", 'N');
}

START_TEST(against_parasail) {
    const struct {
        uint32_t mode, free_ends;
        parasail_function_t *function;
    } forms[] = {
        {ALNPLUG_LOCAL, 0, parasail_sw},
        {ALNPLUG_GLOBAL, 0, parasail_nw},
        {ALNPLUG_SEMIGLOBAL, 0, parasail_sg_dx},
        {ALNPLUG_GLOBAL, ALNPLUG_FREE_QUERY_BEGIN, parasail_sg_qb},
        {ALNPLUG_GLOBAL, ALNPLUG_FREE_TARGET_BEGIN, parasail_sg_db},
    };
    const size_t form = (size_t)_i % G_N_ELEMENTS(forms);
    g_autoptr(random_batch) t =
        random_batch_new((uint64_t)_i, &(recipe){.always = ALNPLUG_HAS_GLOBAL,
                                                 .jobs = 150,
                                                 .longest_query = 200,
                                                 .longest_target = 200});
    const alnplug_gap gap = t->scoring.insertion = t->scoring.deletion;
    t->params.mode = forms[form].mode;
    t->params.flags = forms[form].free_ends;
    parasail_matrix_t *matrix =
        parasail_matrix_create("ACGTN", t->scoring.match, t->scoring.mismatch);
    for (int i = 0; i < 5; i++) {
        parasail_matrix_set_value(matrix, i, 4, t->scoring.ambiguous);
        parasail_matrix_set_value(matrix, 4, i, t->scoring.ambiguous);
    }
    g_autoptr(attempt) a = run_on_ref(t);
    for (guint i = 0; i < t->jobs->len; i++) {
        const alnplug_align_job job = random_batch_pair(t, i, NULL);
        if (job.query.length == 0 || job.target.length == 0)
            continue; /* which parasail refuses */
        g_autofree char *query = bases_of(&t->queries, job.query),
                        *target = bases_of(&t->targets, job.target);
        parasail_result_t *result =
            forms[form].function(query, (int)job.query.length, target, (int)job.target.length,
                                 gap.open + gap.extend, gap.extend, matrix);
        int score = parasail_result_get_score(result);
        if (t->params.mode ==
            ALNPLUG_SEMIGLOBAL) /* parasail does not try the end before any target base */
            score = MAX(score, -gap.open - gap.extend * (int)job.query.length);
        ck_assert_int_eq(a->hits[i].score, score);
        parasail_result_free(result);
    }
    parasail_matrix_free(matrix);
}
END_TEST

typedef struct whole {
    const random_batch *input;
    alnplug_align_job job;
    uint32_t free_ends;
    int64_t h[LONGEST + 1][LONGEST + 1];
} whole;

static bool is_in_band(const whole *w, int i, int j) {
    return !(w->job.flags & ALNPLUG_BANDED) ||
           (j - i >= w->job.band_low && j - i <= w->job.band_high);
}

static int64_t cell_value(const whole *w, int i, int j) {
    const bool is_start = w->input->params.mode == ALNPLUG_LOCAL ||
                          (i == 0 && (j == 0 || w->free_ends & ALNPLUG_FREE_TARGET_BEGIN)) ||
                          (j == 0 && w->free_ends & ALNPLUG_FREE_QUERY_BEGIN);
    int64_t best = is_start ? w->job.initial_score : NEVER;
    if (i > 0 && j > 0)
        best =
            MAX(best, w->h[i - 1][j - 1] + rescored_substitution(w->input, &w->job, (uint32_t)i - 1,
                                                                 (uint32_t)j - 1));
    for (int k = 1; k <= j; k++)
        best = MAX(best, w->h[i][j - k] - rescored_gap(w->input, ALNPLUG_CIGAR_D, k));
    for (int k = 1; k <= i; k++)
        best = MAX(best, w->h[i - k][j] - rescored_gap(w->input, ALNPLUG_CIGAR_I, k));
    return is_in_band(w, i, j) && best > NEVER / 2 ? best : NEVER;
}

/* Returns the last query position, after z-drop. */
static int fill(whole *w) {
    const int m = (int)w->job.query.length, zdrop = w->input->params.zdrop;
    int64_t best = NEVER;
    for (int i = 0; i < m + 1; i++) {
        int64_t here = NEVER;
        for (int j = 0; j <= (int)w->job.target.length; j++) {
            w->h[i][j] = cell_value(w, i, j);
            here = MAX(here, w->h[i][j]);
        }
        best = MAX(best, here);
        if (zdrop > 0 && i > 0 && i < m && (m - i) % 32 == 0 && here < best - zdrop)
            return i;
    }
    return m;
}

static alnplug_hit defined_hit(whole *w) {
    const alnplug_params *p = &w->input->params;
    const int m = (int)w->job.query.length, n = (int)w->job.target.length, last = fill(w);
    alnplug_hit hit = {.status = p->mode == ALNPLUG_LOCAL ? ALNPLUG_OK : ALNPLUG_NO_HIT,
                       .flags = last < m ? ALNPLUG_HIT_DROPPED : 0};
    for (int j = 0; j <= n; j++)
        for (int i = 0; i <= last; i++) {
            const bool is_end = p->mode == ALNPLUG_LOCAL || p->mode == ALNPLUG_EXTEND ||
                                (i == m && (j == n || w->free_ends & ALNPLUG_FREE_TARGET_END)) ||
                                (j == n && w->free_ends & ALNPLUG_FREE_QUERY_END);
            if (is_end && w->h[i][j] > (hit.status == ALNPLUG_OK ? hit.score : NEVER))
                hit = (alnplug_hit){.score = (int32_t)w->h[i][j],
                                    .query_end = (uint32_t)i,
                                    .target_end = (uint32_t)j,
                                    .flags = hit.flags};
        }
    if (p->mode == ALNPLUG_EXTEND) {
        hit.best_score = hit.score;
        hit.best_query_end = hit.query_end;
        hit.best_target_end = hit.target_end;
        for (int j = 0; last == m && j <= n; j++)
            if (w->h[m][j] > (hit.flags & ALNPLUG_HIT_FULL ? hit.full_score : NEVER)) {
                hit.flags = ALNPLUG_HIT_FULL;
                hit.full_score = (int32_t)w->h[m][j];
                hit.full_target_end = (uint32_t)j;
            }
    }
    if (hit.flags & ALNPLUG_HIT_FULL && hit.full_score + p->end_bonus > hit.score) {
        hit.score = hit.full_score;
        hit.query_end = (uint32_t)m;
        hit.target_end = hit.full_target_end;
    }
    const bool is_kept = hit.status == ALNPLUG_OK &&
                         (!(w->job.flags & ALNPLUG_MIN_SCORE) || hit.score >= w->job.min_score);
    return is_kept ? hit : (alnplug_hit){.status = ALNPLUG_NO_HIT};
}

START_TEST(against_the_definition) {
    const uint64_t sometimes = ALL_FEATURES & ~(uint64_t)(ALNPLUG_HAS_SEARCH | ALNPLUG_HAS_CIGAR);
    for (uint64_t seed = 0; seed < 300; seed++) {
        g_autoptr(random_batch) t = random_batch_new(seed, &(recipe){.sometimes = sometimes,
                                                                     .jobs = 20,
                                                                     .longest_query = LONGEST,
                                                                     .longest_target = LONGEST});
        g_autoptr(attempt) a = run_on_ref(t);
        whole w = {.input = t, .free_ends = t->params.flags};
        if (t->params.mode == ALNPLUG_SEMIGLOBAL)
            w.free_ends |= ALNPLUG_FREE_TARGET_BEGIN | ALNPLUG_FREE_TARGET_END;
        for (guint i = 0; i < t->jobs->len; i++) {
            w.job = random_batch_pair(t, i, NULL);
            const alnplug_hit wanted = defined_hit(&w);
            if (!hits_equal(&wanted, &a->hits[i]))
                ck_abort_msg("seed %d, job %u: %s, not %s", (int)seed, i, hit_describe(&a->hits[i]),
                             hit_describe(&wanted));
        }
    }
}
END_TEST

void add_oracle_tests(Suite *suite) {
    TCase *oracles = new_case(suite, "oracles");
    tcase_add_loop_test(oracles, against_parasail, 0, 40);
    tcase_add_test(oracles, against_the_definition);
}
