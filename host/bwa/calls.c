/* BWA's three alignment functions, as calls to the plugin. */
#include "calls.h"

#include "pair_call.h"

#include <glib.h>
#include <stdlib.h>

#define SCORE_BITS 0xffff /* of ksw_align2's flags */

alnplug_adapter *calls_adapter;

typedef struct request {
    alnplug_bwa_params params;
    alnplug_bwa_job job;
    alnplug_bwa_hit hit;
    alnplug_call call;
} request;

/* The arguments that the three functions share. */
typedef struct arguments {
    coded_pair pair;
    int letters;
    const int8_t *matrix;
    alnplug_gap deletion, insertion;
} arguments;

/* `job` has all but its sequences. */
static int ask(request *r, uint32_t operation, const arguments *a, alnplug_bwa_job job) {
    if (calls_adapter == NULL || a->letters != PAIR_LETTERS || a->pair.query_length <= 0 ||
        a->pair.target_length <= 0 || job.band < 0)
        return ALNPLUG_USE_OWN;
    r->params = (alnplug_bwa_params){
        .size = sizeof r->params, .deletion = a->deletion, .insertion = a->insertion};
    memcpy(r->params.matrix, a->matrix, sizeof r->params.matrix);
    r->job = job;
    r->call =
        pair_call(CALL_OF(operation, r), a->pair, operation == ALNPLUG_BWA_ALIGN2 ? -1 : job.band);
    return alnplug_adapter_call(calls_adapter, &r->call);
}

/* After the stock function has run. */
static void take_own(request *r, int use, const char *function, const alnplug_bwa_hit *own) {
    if (use == ALNPLUG_USE_BOTH)
        alnplug_adapter_compare(calls_adapter, &r->call, function, own);
    r->hit = *own;
}

static void give(int *to, int value) {
    if (to != NULL)
        *to = value;
}

int our_ksw_extend2(int qlen, const uint8_t *query, int tlen, const uint8_t *target, int m,
                    const int8_t *mat, int o_del, int e_del, int o_ins, int e_ins, int w,
                    int end_bonus, int zdrop, int h0, int *qle, int *tle, int *gtle, int *gscore,
                    int *max_off) {
    const arguments a = {{qlen, query, tlen, target}, m, mat, {o_del, e_del}, {o_ins, e_ins}};
    request r;
    const int use = ask(
        &r, ALNPLUG_BWA_EXTEND2, &a,
        (alnplug_bwa_job){.band = w, .initial_score = h0, .end_bonus = end_bonus, .zdrop = zdrop});
    if (use != ALNPLUG_USE_HIT) {
        alnplug_bwa_hit own = {0};
        own.score = stock_ksw_extend2(qlen, query, tlen, target, m, mat, o_del, e_del, o_ins, e_ins,
                                      w, end_bonus, zdrop, h0, &own.query_end, &own.target_end,
                                      &own.full_target_end, &own.full_score, &own.widest_offset);
        take_own(&r, use, "ksw_extend2", &own);
    }
    give(qle, r.hit.query_end);
    give(tle, r.hit.target_end);
    give(gtle, r.hit.full_target_end);
    give(gscore, r.hit.full_score);
    give(max_off, r.hit.widest_offset);
    return r.hit.score;
}

int our_ksw_global2(int qlen, const uint8_t *query, int tlen, const uint8_t *target, int m,
                    const int8_t *mat, int o_del, int e_del, int o_ins, int e_ins, int w,
                    int *n_cigar, uint32_t **cigar) {
    const arguments a = {{qlen, query, tlen, target}, m, mat, {o_del, e_del}, {o_ins, e_ins}};
    const bool traces = n_cigar != NULL && cigar != NULL;
    request r;
    int use = ask(&r, ALNPLUG_BWA_GLOBAL2, &a,
                  (alnplug_bwa_job){.flags = traces ? ALNPLUG_BWA_CIGAR : 0, .band = w});
    if (use == ALNPLUG_USE_HIT && traces) {
        *cigar = malloc(r.hit.cigar_count * sizeof **cigar); /* BWA frees it */
        if (*cigar != NULL)
            memcpy(*cigar, r.hit.cigar, r.hit.cigar_count * sizeof **cigar);
        else
            use = ALNPLUG_USE_OWN;
    }
    if (use != ALNPLUG_USE_HIT) {
        alnplug_bwa_hit own = {.score = stock_ksw_global2(qlen, query, tlen, target, m, mat, o_del,
                                                          e_del, o_ins, e_ins, w, n_cigar, cigar)};
        own.cigar_count = traces ? (uint32_t)*n_cigar : 0;
        own.cigar = traces ? *cigar : NULL;
        take_own(&r, use, "ksw_global2", &own);
    }
    give(n_cigar, (int)r.hit.cigar_count);
    return r.hit.score;
}

static alnplug_bwa_hit hit_of(kswr_t own) {
    return (alnplug_bwa_hit){.score = own.score,
                             .query_end = own.qe,
                             .target_end = own.te,
                             .query_begin = own.qb,
                             .target_begin = own.tb,
                             .second_score = own.score2,
                             .second_target_end = own.te2};
}

kswr_t our_ksw_align2(int qlen, uint8_t *query, int tlen, uint8_t *target, int m, const int8_t *mat,
                      int o_del, int e_del, int o_ins, int e_ins, int xtra, kswq_t **qry) {
    const arguments a = {{qlen, query, tlen, target}, m, mat, {o_del, e_del}, {o_ins, e_ins}};
    const alnplug_bwa_job job = {.flags = (xtra & KSW_XBYTE ? ALNPLUG_BWA_BYTES : 0U) |
                                          (xtra & KSW_XSUBO ? ALNPLUG_BWA_SECOND : 0U) |
                                          (xtra & KSW_XSTART ? ALNPLUG_BWA_BEGINS : 0U),
                                 .min_score = xtra & KSW_XSUBO ? xtra & SCORE_BITS : 0};
    request r;
    const int use =
        qry == NULL && !(xtra & KSW_XSTOP) ? ask(&r, ALNPLUG_BWA_ALIGN2, &a, job) : ALNPLUG_USE_OWN;
    if (use != ALNPLUG_USE_HIT) {
        const kswr_t own = stock_ksw_align2(qlen, query, tlen, target, m, mat, o_del, e_del, o_ins,
                                            e_ins, xtra, qry);
        const alnplug_bwa_hit hit = hit_of(own);
        take_own(&r, use, "ksw_align2", &hit);
    }
    return (kswr_t){.score = r.hit.score,
                    .te = r.hit.target_end,
                    .qe = r.hit.query_end,
                    .score2 = r.hit.second_score,
                    .te2 = r.hit.second_target_end,
                    .tb = r.hit.target_begin,
                    .qb = r.hit.query_begin};
}

static alnplug_bwa_hit run_stock(const mem_opt_t *o, uint32_t operation, const pair_job *p) {
    const alnplug_bwa_job *j = &p->job;
    const int m = (int)j->query.length, n = (int)j->target.length;
    if (operation == ALNPLUG_BWA_ALIGN2) {
        const int flags = (j->flags & ALNPLUG_BWA_BYTES ? KSW_XBYTE : 0) |
                          (j->flags & ALNPLUG_BWA_SECOND ? KSW_XSUBO : 0) |
                          (j->flags & ALNPLUG_BWA_BEGINS ? KSW_XSTART : 0);
        /* It reverses both for a while, and turns them back. */
        return hit_of(stock_ksw_align2(m, (uint8_t *)p->query, n, (uint8_t *)p->target,
                                       PAIR_LETTERS, o->mat, o->o_del, o->e_del, o->o_ins, o->e_ins,
                                       flags | j->min_score, NULL));
    }
    alnplug_bwa_hit own = {0};
    own.score = stock_ksw_extend2(m, p->query, n, p->target, PAIR_LETTERS, o->mat, o->o_del,
                                  o->e_del, o->o_ins, o->e_ins, j->band, j->end_bonus, j->zdrop,
                                  j->initial_score, &own.query_end, &own.target_end,
                                  &own.full_target_end, &own.full_score, &own.widest_offset);
    return own;
}

void calls_run_all(const mem_opt_t *o, uint32_t operation, pair_job *jobs, size_t count) {
    if (count == 0)
        return;
    alnplug_bwa_params params = {
        .size = sizeof params, .deletion = {o->o_del, o->e_del}, .insertion = {o->o_ins, o->e_ins}};
    memcpy(params.matrix, o->mat, sizeof params.matrix);
    g_autofree alnplug_call *calls = g_malloc(count * (sizeof *calls + sizeof(int)));
    int *uses = (int *)(calls + count);
    for (size_t i = 0; i < count; i++) {
        pair_job *p = &jobs[i];
        const alnplug_call call = {sizeof call,
                                   operation,
                                   &params,
                                   .job = &p->job,
                                   .hit = &p->hit,
                                   .job_size = sizeof p->job,
                                   .hit_size = sizeof p->hit};
        calls[i] = pair_call(
            call,
            (coded_pair){(int)p->job.query.length, p->query, (int)p->job.target.length, p->target},
            operation == ALNPLUG_BWA_ALIGN2 ? -1 : p->job.band);
    }
    alnplug_adapter_call_all(calls_adapter, calls, count, uses);
    for (size_t i = 0; i < count; i++) {
        if (uses[i] == ALNPLUG_USE_HIT)
            continue;
        const alnplug_bwa_hit own = run_stock(o, operation, &jobs[i]);
        if (uses[i] == ALNPLUG_USE_BOTH)
            alnplug_adapter_compare(calls_adapter, &calls[i],
                                    operation == ALNPLUG_BWA_ALIGN2 ? "ksw_align2" : "ksw_extend2",
                                    &own);
        jobs[i].hit = own;
    }
}
