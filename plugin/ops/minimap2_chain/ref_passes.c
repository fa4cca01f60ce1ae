/* The links and the passes. Each anchor looks at its whole window. */
#include "ref.h"
#include "runtime/util.h"

#include <stdlib.h>

typedef struct passer {
    ref_read *read;
    const chain_pass *pass;
    const alnplug_anchor *anchors;
    scored *scores;
    int i;
    keyed *listed; /* the anchors to visit */
    int *visit_of; /* the last in which an anchor was the predecessor of a visited one */
    int visit;
} passer;

static int64_t target_rise(const passer *p, int j) {
    return (int64_t)p->anchors[p->i].target_position - p->anchors[j].target_position;
}

static int64_t read_rise(const passer *p, int j) {
    return (int64_t)p->anchors[p->i].read_position - p->anchors[j].read_position;
}

static int64_t shift_from(const passer *p, int j) {
    return llabs(target_rise(p, j) - read_rise(p, j));
}

static bool is_within(const passer *p, int j, int reach) {
    return p->anchors[j].target == p->anchors[p->i].target && target_rise(p, j) <= reach;
}

static bool is_exact(const passer *p, int j) {
    return shift_from(p, j) == 0 && read_rise(p, j) <= p->anchors[j].span;
}

static float log_of(int64_t shift) {
    float m = (float)(shift + 1), e = 0;
    while (m >= 2) {
        m /= 2;
        e++;
    }
    return shift == 0 ? 0 : (e - 1) + ((-0.34484843F * m + 2.02466578F) * m - 0.67487759F);
}

static bool try_anchor(const passer *p, int j) {
    const chain_rules *rules = p->read->rules;
    const int64_t step = min64(target_rise(p, j), read_rise(p, j));
    const float linear = rules->gap_cost * (float)shift_from(p, j) + rules->skip_cost * (float)step,
                log = log_of(shift_from(p, j));
    float cost = linear + 0.5F * log;
    if (p->pass->method == PASS_SPLICED_SCAN && target_rise(p, j) > read_rise(p, j))
        cost = linear < log ? linear : log;
    const int64_t score =
        p->scores[j].score + min64(step, p->anchors[j].span) - (is_exact(p, j) ? 0 : (int64_t)cost);
    if (score <= p->scores[p->i].score)
        return false;
    p->scores[p->i] = (scored){(int)score, j};
    return true;
}

/* Returns the listed anchor that stopped it, or -1. */
static int visit(passer *p, int count) {
    p->visit++;
    for (int n = 0, skips = 0; n < count; n++) {
        const int j = p->listed[n].index;
        if (try_anchor(p, j))
            skips -= skips > 0;
        else
            skips += p->visit_of[j] == p->visit;
        if (skips > p->read->rules->max_skip)
            return j;
        if (p->scores[j].from >= 0)
            p->visit_of[p->scores[j].from] = p->visit;
    }
    return -1;
}

/* The first anchor of a window that ends before `end`. */
static int window_begin(const passer *p, int end, int reach) {
    int begin = end;
    while (begin > 0 && end - begin < p->pass->max_candidates && is_within(p, begin - 1, reach))
        begin--;
    return begin;
}

static bool can_link(const passer *p, int j) {
    return target_rise(p, j) > 0 && read_rise(p, j) > 0 && read_rise(p, j) <= p->pass->read_reach &&
           shift_from(p, j) <= p->pass->band;
}

/* Returns the new champion. */
static int scan(passer *p, int champion) {
    const int begin = window_begin(p, p->i, p->pass->target_reach);
    int count = 0;
    for (int j = p->i - 1; j >= begin; j--)
        if (can_link(p, j))
            p->listed[count++].index = j;
    const int stop = visit(p, count);
    if (champion < 0 || !is_within(p, champion, p->pass->target_reach)) {
        champion = -1;
        for (int j = begin; j < p->i; j++)
            champion =
                champion < 0 || p->scores[j].score >= p->scores[champion].score ? j : champion;
    }
    if (champion >= 0 && can_link(p, champion) && champion < (stop >= 0 ? stop : begin - 1))
        try_anchor(p, champion);
    return champion < 0 || p->scores[p->i].score > p->scores[champion].score ? p->i : champion;
}

static double priority_of(const passer *p, int j) {
    return p->scores[j].score +
           0.5 * p->read->rules->gap_cost *
               (int32_t)(p->anchors[j].target_position + p->anchors[j].read_position);
}

static bool is_in_range(const passer *p, int j) {
    return read_rise(p, j) >= (j > 0) && read_rise(p, j) < p->pass->read_reach;
}

static int by_falling_key(const void *a, const void *b) {
    const uint64_t x = ((const keyed *)a)->key, y = ((const keyed *)b)->key;
    return (x < y) - (x > y);
}

static scored follow(passer *p, int top, int end) {
    const int reach = p->pass->inner_reach;
    p->scores[p->i] = (scored){p->anchors[p->i].span, -1};
    if (shift_from(p, top) <= p->pass->band)
        try_anchor(p, top);
    int count = 0;
    for (int j = is_exact(p, top) ? end : window_begin(p, end, reach); j < end; j++)
        if (read_rise(p, j) > 0 && read_rise(p, j) <= reach && shift_from(p, j) <= p->pass->band)
            p->listed[count++] =
                (keyed){(uint64_t)p->anchors[j].read_position << 32 | (uint32_t)j, j};
    qsort(p->listed, (size_t)count, sizeof *p->listed, by_falling_key);
    visit(p, count);
    return p->scores[p->i];
}

static void search_range(passer *p) {
    int end = p->i, top = -1;
    while (end > 0 && anchor_key(&p->anchors[end - 1]) == anchor_key(&p->anchors[p->i]))
        end--;
    const int begin = window_begin(p, end, p->pass->target_reach);
    for (int j = begin; j < end; j++)
        if (is_in_range(p, j) && (top < 0 || priority_of(p, j) > priority_of(p, top)))
            top = j;
    if (top < 0)
        return;
    const scored first = follow(p, top, end);
    for (int j = top + 1; j < end; j++)
        if (is_in_range(p, j) && priority_of(p, j) == priority_of(p, top)) {
            const scored other = follow(p, j, end);
            if (other.score != first.score || other.from != first.from)
                p->read->result.outcome = CHAIN_AMBIGUOUS;
        }
}

scored *ref_run_pass(ref_read *r, const chain_pass *pass) {
    const int count = r->result.anchor_count;
    passer p = {r, pass, r->anchors, REF_ARRAY(r, scored, count), .i = 0};
    p.listed = REF_ARRAY(r, keyed, count);
    p.visit_of = REF_ARRAY(r, int, count);
    for (int champion = -1; p.i < count; p.i++) {
        p.scores[p.i] = (scored){p.anchors[p.i].span, -1};
        if (pass->method == PASS_RANGE)
            search_range(&p);
        else
            champion = scan(&p, champion);
    }
    return p.scores;
}
