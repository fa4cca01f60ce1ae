/* Finding where a pair's alignment ends. */
#include "matrix.h"

#include <stdlib.h>

typedef struct end {
    int32_t score;
    int64_t i, j;
} end;

static bool is_better(end a, end b) {
    if (a.score != b.score)
        return a.score > b.score;
    return a.j != b.j ? a.j < b.j : a.i < b.i;
}

/* The best cell of query position i where the mode lets a path end. */
static end best_end_at(const pair *p, int64_t i, const cell *line) {
    const pairwise_request *r = p->request;
    int64_t first = band_first(p, i);
    end best = {NEVER, i, 0};
    if (r->mode == ALNPLUG_GLOBAL) {
        if (i < p->m && !(r->free_ends & ALNPLUG_FREE_QUERY_END))
            return best;
        if ((i < p->m || !(r->free_ends & ALNPLUG_FREE_TARGET_END)) && first < p->n)
            first = p->n;
    }
    for (int64_t j = first, last = band_last(p, i); j <= last; j++)
        if (line[j].h > best.score)
            best = (end){line[j].h, i, j};
    return best;
}

static void report_extension(const pair *p, end full, end *best, alnplug_hit *hit) {
    hit->best_score = best->score;
    hit->best_query_end = (uint32_t)best->i;
    hit->best_target_end = (uint32_t)best->j;
    if (!is_real(full.score))
        return;
    hit->flags |= ALNPLUG_HIT_FULL;
    hit->full_score = full.score;
    hit->full_target_end = (uint32_t)full.j;
    if (full.score + p->request->end_bonus > best->score)
        *best = full;
}

bool pair_find_end(const pair *p, alnplug_hit *hit) {
    const pairwise_request *r = p->request;
    cell *line = line_new(p);
    if (line == NULL)
        return false;
    *hit = (alnplug_hit){.status = ALNPLUG_OK};
    end best = {r->mode == ALNPLUG_LOCAL ? 0 : NEVER, 0, 0}, full = {NEVER, 0, 0};
    for (int64_t i = 0; i <= p->m; i++) {
        line_advance(p, i, line, NULL);
        const end here = best_end_at(p, i, line);
        if (is_better(here, best))
            best = here;
        if (i == p->m)
            full = here;
        else if (r->zdrop > 0 && i > 0 && (p->m - i) % ALNPLUG_ZDROP_INTERVAL == 0 &&
                 (!is_real(here.score) || here.score < best.score - r->zdrop)) {
            hit->flags |= ALNPLUG_HIT_DROPPED;
            break;
        }
    }
    free(line);

    if (r->mode == ALNPLUG_EXTEND)
        report_extension(p, full, &best, hit);
    hit->score = best.score;
    hit->query_end = (uint32_t)best.i;
    hit->target_end = (uint32_t)best.j;
    if (!is_real(best.score) || best.score < p->job->min_score)
        *hit = (alnplug_hit){.status = ALNPLUG_NO_HIT};
    return true;
}
