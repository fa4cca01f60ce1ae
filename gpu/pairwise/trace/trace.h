/* The trace kernels. A group sweeps its hit's band once and saves each stripe's right edge. Then,
 * from the last stripe to the first, it sweeps only the rows that the path can cross again, with
 * directions, and walks them. Memory is a column per stripe, not a cell per cell. */
#ifndef GPU_PAIRWISE_TRACE_TRACE_H
#define GPU_PAIRWISE_TRACE_TRACE_H

#include "trace_plan.h"

typedef struct tracer {
    const trace_plan *plan;
    GLOBAL uint8_t *slab;
    uint32_t group;
    pair pair;
    int stripes; /* 0 if the group has no hit */
} tracer;

DEVICE saved_column column_after(variant v, const tracer *t, int index) {
    saved_column column;
    column.stride = (int)(t->plan->groups * sizeof(word_pair)) * v.pieces;
    column.rows = NULL;
    if (index >= 0 && index + 1 < t->stripes)
        column.rows = (GLOBAL word_pair *)t->slab + (uint64_t)index * t->plan->column_pairs +
                      (size_t)t->group * (size_t)v.pieces;
    return column;
}

DEVICE stripe stripe_at(variant v, const tracer *t, int index, bool works) {
    const int width = t->plan->lanes * GPU_TRACE_COLUMNS;
    stripe s;
    s.lanes = t->plan->lanes;
    s.columns = GPU_TRACE_COLUMNS;
    s.first_column[0] = s.first_column[1] = t->pair.columns + 1 - (t->stripes - index) * width;
    s.first_row = works ? first_row_of(&t->pair, s.first_column[0]) : 2;
    s.last_row = works ? last_row_of(&t->pair, s.first_column[0] + width - 1) : 0;
    s.left = column_after(v, t, index - 1);
    s.right = column_after(v, t, v.pass == PASS_CHECKPOINT ? index : -1);
    s.directions.rows = (GLOBAL word_pair *)(t->slab + t->plan->directions) +
                        (size_t)warp_lane() * (size_t)v.pieces;
    s.directions.stride = column_after(v, t, index).stride * s.lanes;
    s.progress = NULL;
    s.waits = false;
    return s;
}

/* The first row of a stripe that a best path can touch, if it is worth `value` where it leaves, in
 * the stripe's last column at s->last_row. Wherever it enters or begins, it has only so many
 * columns in which to earn the difference. */
DEVICE int first_useful_row(const context *c, variant v, const pair *p, const stripe *s,
                            int value) {
    const gpu_params *params = c->params;
    const int left = s->first_column[0] - 1, last = s->last_row;
    const int width = imin(s->lanes * GPU_TRACE_COLUMNS, left + s->lanes * GPU_TRACE_COLUMNS);
    const int gain = params->best_substitution * imin(width, last);
    int first = last;
    if (v.ends == GPU_ENDS_LOCAL || s->left.rows == NULL) {
        if (p->initial_score + gain >= value)
            first = last - width -
                    imin(longest_gap(params->deletion, p->initial_score + gain - value, 0), last);
    } else if (last > 0 &&
               top_edge(c, p, left) + gain - gap_cost(params->deletion, last - width) >= value) {
        first = 0;
    }
    if (s->left.rows != NULL && last > 0) {
        const int base = first_row_of(p, left), stop = imin(last_row_of(p, left), last);
        for (int row = base + place_in(s, 0).lane; row <= stop && row < first; row += s->lanes) {
            const edge e = load_edge(v, &s->left, row - base);
            const int entry = imax((int)e.h, imax((int)e.f[0], (int)e.f[v.pieces - 1]));
            if (entry + gain - gap_cost(params->deletion, last - row - width) >= value)
                first = row;
        }
    }
    for (int distance = 1; distance < s->lanes; distance *= 2)
        first = imin(first, warp_read_int(c, first, warp_lane() ^ distance));
    return first;
}

DEVICE void trace_back(const context *c, variant v, const tracer *t, GLOBAL gpu_hit *hit) {
    const int leader = warp_lane() & -t->plan->lanes;
    path p = {t->pair.columns, t->pair.rows, hit == NULL ? AT_BEGINNING : IN_CELL, 0, NULL, 0};
    p.words =
        (GLOBAL uint32_t *)(t->slab + t->plan->words) + (size_t)t->group * t->plan->words_per_group;
    int value = hit == NULL ? 0 : hit->score;
    v.pass = PASS_DIRECTIONS;
    for (int index = t->stripes - 1; warp_ballot(c, p.state != AT_BEGINNING) != 0; index--) {
        const bool works = p.state != AT_BEGINNING;
        stripe s = stripe_at(v, t, index, works);
        s.last_row = works ? p.row : 0;
        s.first_row = imax(s.first_row, first_useful_row(c, v, &t->pair, &s, value));
        sweep(c, v, &t->pair, &s, NULL);
        if (works && warp_lane() == leader)
            path_walk(c, v, &s, &p);
        warp_sync(c);
        p.row = warp_read_int(c, p.row, leader);
        p.state = warp_read_int(c, p.state, leader);
        if (p.state != AT_BEGINNING) {
            const edge e =
                load_edge(v, &s.left, p.row - first_row_of(&t->pair, s.first_column[0] - 1));
            value = (int)(p.state == IN_CELL ? e.h : p.state == IN_INSERTION ? e.f[0] : e.f[1]);
        }
    }
    if (hit != NULL && warp_lane() == leader)
        path_finish(c, &p, hit);
    warp_sync(c);
}

DEVICE void trace_unit(const context *c, variant v, const trace_plan *plan, const turn *mine) {
    GLOBAL const gpu_queue *queue =
        &CHUNK_ARRAY(c, gpu_counters, counters)->queues[c->params->launch];
    const bool is_multi_warp = is_multi_warp_turn(v, mine->progress);
    tracer t;
    t.plan = plan;
    t.slab = slab_at(c, mine->slab, plan->slab_bytes);
    t.group = (uint32_t)(warp_lane() / plan->lanes);
    t.pair = no_pair(c);
    t.stripes = 0;
    GLOBAL gpu_hit *hit = NULL;
    const uint32_t entry = mine->unit * plan->groups + t.group;
    if (t.group < plan->groups && entry < queue->count) {
        const uint32_t index = queue_entries(c, c->params->launch)[entry];
        hit = CHUNK_ARRAY(c, gpu_hit, hits) + index;
        const gpu_hit found = *hit;
        t.pair = pair_to_trace(c, job_of_hit(c, index), &found);
        t.stripes = stripe_count(t.pair.columns, plan->lanes * GPU_TRACE_COLUMNS);
    }

    v.pass = PASS_CHECKPOINT;
    const int stop =
        imin(warp_max(c, t.stripes) - 1, is_multi_warp ? mine->stripe + 1 : STRIPE_DONE);
    for (int index = mine->stripe; index < stop; index++) {
        stripe s = stripe_at(v, &t, index, index + 1 < t.stripes);
        s.progress = mine->progress;
        s.waits = index > 0;
        sweep(c, v, &t.pair, &s, NULL);
    }
    if (is_multi_warp && mine->stripe > 0)
        progress_wait(c, mine->progress - 1, STRIPE_DONE);
    if (!is_multi_warp || mine->stripe + 1 == t.stripes)
        trace_back(c, v, &t, hit);
    if (is_multi_warp)
        progress_report(c, mine->progress, STRIPE_DONE);
}

DEVICE void trace_queue(const context *c, variant v) {
    GLOBAL gpu_counters *counters = CHUNK_ARRAY(c, gpu_counters, counters);
    GLOBAL gpu_queue *queue = &counters->queues[c->params->launch];
    if (queue->count == 0)
        return;
    const trace_plan plan = plan_queue(c, v, queue);
    if (plan.schedule.slabs == 0) {
        if (warp_index() == 0 && warp_lane() == 0)
            shared_max(&counters->scratch_wanted,
                       (uint32_t)(plan.slab_bytes / GPU_SCRATCH_UNIT + 1));
        return;
    }
    turn t;
    while (take_turn(c, &plan.schedule, &t))
        trace_unit(c, v, &plan, &t);
}

#endif
