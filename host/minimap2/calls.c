#include "calls.h"

#include "pair_call.h"
#include "sites.h"

#include <stdlib.h>

#define JOB_FLAGS                                                                                  \
    (KSW_EZ_SCORE_ONLY | KSW_EZ_RIGHT | KSW_EZ_APPROX_MAX | KSW_EZ_EXTZ_ONLY | KSW_EZ_REV_CIGAR)
#define STRANDS (KSW_EZ_SPLICE_FOR | KSW_EZ_SPLICE_REV)
#define SPLICE_FLAGS (STRANDS + KSW_EZ_SPLICE_FLANK + KSW_EZ_SPLICE_CMPLX + KSW_EZ_SPLICE_SCORE)

alnplug_adapter *calls_adapter;

/* The arguments that the three functions share. */
typedef struct arguments {
    coded_pair pair;
    int letters;
    const int8_t *matrix;
    alnplug_gap gap, gap2;
    int band, zdrop, end_bonus, flags;
} arguments;

static bool can_ask(const arguments *a) {
    return calls_adapter != NULL && a->letters == PAIR_LETTERS && a->pair.query_length > 0 &&
           a->pair.target_length > 0 && (a->flags & STRANDS) != STRANDS &&
           !(a->flags & ~(JOB_FLAGS | SPLICE_FLAGS | KSW_EZ_GENERIC_SC));
}

static int ask(request *r, uint32_t operation, const arguments *a, const int8_t *sites) {
    r->params =
        (alnplug_ksw2_params){.size = sizeof r->params,
                              .flags = a->flags & KSW_EZ_GENERIC_SC ? ALNPLUG_KSW2_WHOLE_MATRIX : 0,
                              .gap = a->gap,
                              .gap2 = a->gap2};
    memcpy(r->params.matrix, a->matrix, sizeof r->params.matrix);
    r->job = (alnplug_ksw2_job){.flags = (uint32_t)a->flags & JOB_FLAGS,
                                .band = a->band,
                                .zdrop = a->zdrop,
                                .end_bonus = a->end_bonus,
                                .donors = sites,
                                .acceptors = sites != NULL ? sites + a->pair.target_length : NULL};
    r->call = pair_call(CALL_OF(operation, r), a->pair, a->band);
    return request_answer(r);
}

static void take_hit(const alnplug_ksw2_hit *hit, void *km, ksw_extz_t *ez) {
    ksw_reset_extz(ez);
    ez->score = hit->score;
    ez->max = (uint32_t)hit->best_score & INT32_MAX;
    ez->max_q = hit->best_query;
    ez->max_t = hit->best_target;
    ez->mqe = hit->full_score;
    ez->mqe_t = hit->full_target;
    ez->zdropped = hit->is_dropped != 0;
    ez->reach_end = hit->is_full;
    ez->n_cigar = (int)hit->cigar_count;
    if (ez->n_cigar > ez->m_cigar) {
        ez->m_cigar = 2 * ez->n_cigar;
        ez->cigar = krealloc(km, ez->cigar, (size_t)ez->m_cigar * sizeof *ez->cigar);
    }
    if (ez->n_cigar > 0)
        memcpy(ez->cigar, hit->cigar, hit->cigar_count * sizeof *ez->cigar);
}

static void conclude(const request *r, int use, const char *function, void *km, ksw_extz_t *ez) {
    if (use == ALNPLUG_USE_HIT)
        take_hit(&r->hit, km, ez);
    if (use != ALNPLUG_USE_BOTH)
        return;
    const alnplug_ksw2_hit own = {ALNPLUG_OK,       (uint32_t)ez->n_cigar,
                                  ez->cigar,        ez->score,
                                  (int32_t)ez->max, ez->max_q,
                                  ez->max_t,        ez->mqe,
                                  ez->mqe_t,        (int32_t)ez->zdropped,
                                  ez->reach_end};
    alnplug_adapter_compare(calls_adapter, &r->call, function, &own);
}

/* Then minimap2 runs the form of ksw_extz2_sse that the operation matches at band edges too. */
static bool has_sse41(void) {
#if defined(__x86_64__)
    return __builtin_cpu_supports("sse4.1");
#else
    return false;
#endif
}

void our_ksw_extz2_sse(void *km, int qlen, const uint8_t *query, int tlen, const uint8_t *target,
                       int8_t m, const int8_t *mat, int8_t q, int8_t e, int w, int zdrop,
                       int end_bonus, int flag, ksw_extz_t *ez) {
    const arguments a = {
        {qlen, query, tlen, target}, m, mat, {q, e}, {0, 0}, w, zdrop, end_bonus, flag};
    request r;
    const int use = can_ask(&a) && (has_sse41() || w < 0 || w >= MAX(qlen, tlen))
                        ? ask(&r, ALNPLUG_KSW2_EXTZ2, &a, NULL)
                        : ALNPLUG_USE_OWN;
    if (use != ALNPLUG_USE_HIT)
        stock_ksw_extz2_sse(km, qlen, query, tlen, target, m, mat, q, e, w, zdrop, end_bonus, flag,
                            ez);
    conclude(&r, use, "ksw_extz2_sse", km, ez);
}

void our_ksw_extd2_sse(void *km, int qlen, const uint8_t *query, int tlen, const uint8_t *target,
                       int8_t m, const int8_t *mat, int8_t gapo, int8_t gape, int8_t gapo2,
                       int8_t gape2, int w, int zdrop, int end_bonus, int flag, ksw_extz_t *ez) {
    const arguments a = {{qlen, query, tlen, target},
                         m,
                         mat,
                         {gapo, gape},
                         {gapo2, gape2},
                         w,
                         zdrop,
                         end_bonus,
                         flag};
    request r;
    const int use = can_ask(&a) ? ask(&r, ALNPLUG_KSW2_EXTD2, &a, NULL) : ALNPLUG_USE_OWN;
    if (use != ALNPLUG_USE_HIT)
        stock_ksw_extd2_sse(km, qlen, query, tlen, target, m, mat, gapo, gape, gapo2, gape2, w,
                            zdrop, end_bonus, flag, ez);
    conclude(&r, use, "ksw_extd2_sse", km, ez);
}

#if HAS_SPLICE_SCORES
#define SPLICE_PARAMETERS int end_bonus, int8_t junc_bonus, int8_t junc_pen
#define SPLICE_ARGUMENTS end_bonus, junc_bonus, junc_pen
#else
#define SPLICE_PARAMETERS int8_t junc_bonus
#define SPLICE_ARGUMENTS junc_bonus
static const int end_bonus = 0, junc_pen = 0; /* a bonus of 0 never wins */
#endif

void our_ksw_exts2_sse(void *km, int qlen, const uint8_t *query, int tlen, const uint8_t *target,
                       int8_t m, const int8_t *mat, int8_t gapo, int8_t gape, int8_t gapo2,
                       int8_t noncan, int zdrop, SPLICE_PARAMETERS, int flag, const uint8_t *junc,
                       ksw_extz_t *ez) {
    const arguments a = {
        {qlen, query, tlen, target}, m, mat, {gapo, gape}, {gapo2, 0}, -1, zdrop, end_bonus, flag};
    int8_t *sites = can_ask(&a) ? malloc(2 * (size_t)tlen) : NULL;
    request r;
    int use = ALNPLUG_USE_OWN;
    if (sites != NULL) {
        sites_score(&(splice_model){flag, noncan, junc_bonus, junc_pen, junc}, target, tlen, sites,
                    sites + tlen);
        use = ask(&r, ALNPLUG_KSW2_EXTS2, &a, sites);
    }
    if (use != ALNPLUG_USE_HIT)
        stock_ksw_exts2_sse(km, qlen, query, tlen, target, m, mat, gapo, gape, gapo2, noncan, zdrop,
                            SPLICE_ARGUMENTS, flag, junc, ez);
    conclude(&r, use, "ksw_exts2_sse", km, ez);
    free(sites);
}
