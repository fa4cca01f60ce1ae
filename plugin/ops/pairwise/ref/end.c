/* Finding where a pair's alignment ends. */
#include "matrix.h"

#include <stdlib.h>

typedef struct end {
    int32_t score;
    uint32_t i, j;
} end;

typedef struct findings {
    end best, full;
    bool is_dropped;
} findings;

static bool is_better(end a, end b) {
    if (a.score != b.score)
        return a.score > b.score;
    return a.j != b.j ? a.j < b.j : a.i < b.i;
}

static bool may_end(const pair *p, int64_t i, int64_t j) {
    const pairwise_request *r = p->request;
    const bool ends_query = i == p->query.length, ends_target = j == p->target.length;
    return r->mode != ALNPLUG_GLOBAL || (ends_query && ends_target) ||
           (ends_query && r->free_ends & ALNPLUG_FREE_TARGET_END) ||
           (ends_target && r->free_ends & ALNPLUG_FREE_QUERY_END);
}

/* `ends` has the best of the line's query position, or in a turned matrix of each. */
static void note_line(const matrix *x, int64_t line, end *ends) {
    const int64_t first = band_first(x, line), last = band_last(x, line);
    for (int64_t k = first; k <= last; k++) {
        const int64_t i = x->is_turned ? k : line, j = x->is_turned ? line : k;
        end *best = &ends[x->is_turned ? i : 0];
        if (x->line[k - first].h > best->score && may_end(x->pair, i, j))
            *best = (end){x->line[k - first].h, (uint32_t)i, (uint32_t)j};
    }
}

/* Query positions come in order, each with its best end. */
static void take_position(const pair *p, int64_t i, end here, findings *f) {
    const int64_t left = p->query.length - i, zdrop = p->request->zdrop;
    if (is_better(here, f->best))
        f->best = here;
    if (left == 0)
        f->full = here;
    f->is_dropped = zdrop > 0 && i > 0 && left > 0 && left % ALNPLUG_ZDROP_INTERVAL == 0 &&
                    (!is_real(here.score) || here.score < f->best.score - zdrop);
}

static bool search_lines(matrix *x, findings *f) {
    const end none = {NEVER, 0, 0};
    const int64_t m = x->is_turned ? x->last_cell : x->last_line;
    if (!x->is_turned) {
        for (int64_t i = 0; i <= m && !f->is_dropped; i++) {
            end here = none;
            matrix_advance(x, i, NULL);
            note_line(x, i, &here);
            take_position(x->pair, i, here, f);
        }
        return true;
    }
    end *ends = calloc((size_t)m + 1, sizeof *ends);
    if (ends == NULL)
        return false;
    for (int64_t i = 0; i <= m; i++)
        ends[i] = none;
    for (int64_t j = 0; j <= x->last_line; j++) {
        matrix_advance(x, j, NULL);
        note_line(x, j, ends);
    }
    for (int64_t i = 0; i <= m && !f->is_dropped; i++)
        take_position(x->pair, i, ends[i], f);
    free(ends);
    return true;
}

/* A turned matrix shows a drop only when it is done, so ever longer parts of the query are tried.
 */
static bool search(const pair *p, findings *f) {
    const int64_t m = p->query.length, n = p->target.length;
    int64_t share = 1;
    while (p->request->zdrop > 0 && matrix_turns(p, m, n) && share * ALNPLUG_ZDROP_INTERVAL < m)
        share *= 4;
    bool has_memory = true;
    for (f->is_dropped = false; has_memory && share > 0 && !f->is_dropped; share /= 4) {
        *f = (findings){.best.score = p->request->mode == ALNPLUG_LOCAL ? 0 : NEVER,
                        .full.score = NEVER};
        matrix x;
        has_memory = matrix_init(&x, p, m / share, n) && search_lines(&x, f);
        matrix_free(&x);
    }
    return has_memory;
}

static void report_extension(const pair *p, end full, end *best, alnplug_hit *hit) {
    hit->best_score = best->score;
    hit->best_query_end = best->i;
    hit->best_target_end = best->j;
    if (!is_real(full.score))
        return;
    hit->flags |= ALNPLUG_HIT_FULL;
    hit->full_score = full.score;
    hit->full_target_end = full.j;
    if (full.score + p->request->end_bonus > best->score)
        *best = full;
}

bool pair_find_end(const pair *p, alnplug_hit *hit) {
    const pairwise_request *r = p->request;
    findings f;
    if (!search(p, &f))
        return false;
    *hit = (alnplug_hit){.status = ALNPLUG_OK, .flags = f.is_dropped ? ALNPLUG_HIT_DROPPED : 0};
    end best = f.best;
    if (r->mode == ALNPLUG_EXTEND)
        report_extension(p, f.full, &best, hit);
    hit->score = best.score;
    hit->query_end = best.i;
    hit->target_end = best.j;
    if (!is_real(best.score) || best.score < p->job->min_score)
        *hit = (alnplug_hit){.status = ALNPLUG_NO_HIT};
    return true;
}
