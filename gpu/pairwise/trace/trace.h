/* The trace kernels. A group sweeps its hit's band once and saves the edges between stripes. Then
 * it takes the path back from the last stripe to the first. Memory is a column per stripe at most,
 * not a cell per cell. */
#ifndef GPU_PAIRWISE_TRACE_TRACE_H
#define GPU_PAIRWISE_TRACE_TRACE_H

#include "guess.h"

DEVICE void save_edges(const context *c, variant v, const tracer *t) {
    v.pass = PASS_CHECKPOINT;
    for (int back = warp_max(c, t->stripes) - 1; back > 0; back--) {
        stripe s = stripe_at(v, t, back, back < t->stripes);
        s.right = column_before(v, t, back - 1);
        sweep(c, v, &t->pair, &s);
    }
}

DEVICE void sweep_part(const context *c, variant v, const pair *p, stripe s, int part, int parts) {
    v.pass = PASS_CHECKPOINT;
    v.columns = s.columns = GPU_TRACE_COLUMNS / parts;
    s.first_column[0] = s.first_column[1] += part * GPU_WARP * s.columns;
    s.first_row = first_row_of(p, s.first_column[0]);
    s.last_row = last_row_of(p, s.first_column[0] + GPU_WARP * s.columns - 1);
    s.right.rows = part + 1 == parts ? s.right.rows : NULL;
    s.number = s.number * parts + part;
    prepare_stripe(c, v, p, &s);
    sweep_tiles(c, v, p, &s, NULL);
}

/* One warp's share of save_edges(). The columns that spans share get only the last span's edges. */
DEVICE void save_edge(const context *c, variant v, const tracer *t, const turn *mine, int back) {
    const int span = (int)t->plan->shape.span;
    if (back > 0) {
        stripe s = stripe_at(v, t, back, true);
        s.right = column_before(v, t, back < span || back % span == 0 ? back - 1 : -1);
        relay_begin(c, mine, s.relay, column_rows(&t->pair));
        if (t->plan->parts == 1)
            sweep_part(c, v, &t->pair, s, 0, 1);
        else
            sweep_part(c, v, &t->pair, s, mine->stripe % STRIPE_PARTS, STRIPE_PARTS);
    }
    wait_for_left(c, mine, STRIPE_SWEPT);
    progress_report(c, mine->progress, STRIPE_SWEPT);
}

DEVICE void finish_hit(const context *c, const tracer *t, path *p, GLOBAL uint32_t *words,
                       GLOBAL gpu_hit *hit) {
    const int lanes = (int)t->plan->shape.lanes, lane = warp_lane() & (lanes - 1);
    path_end_word(p);
    warp_sync(c);
    const uint32_t place =
        warp_read(c, hit != NULL && lane == 0 ? path_place(c, p, hit) : 0, warp_lane() - lane);
    p->words = words;
    if (hit != NULL)
        path_copy(c, p, place, lane, lanes);
    warp_sync(c);
}

/* From the last stripe, whose `back` is 0, it traces the hit. From any other it makes a guess for
 * the next, so there are guesses from a `back` of 2 on. */
DEVICE void trace_back(const context *c, variant v, const tracer *t, const turn *mine, int from,
                       GLOBAL gpu_hit *hit) {
    const trace_plan *plan = t->plan;
    GLOBAL uint32_t *words = (GLOBAL uint32_t *)(t->slab + plan->layout.words) +
                             (size_t)t->group * plan->layout.words_per_group;
    const bool writes = hit != NULL && (warp_lane() & (int)(plan->shape.lanes - 1)) == 0;
    path p = {t->pair.columns,
              t->pair.rows,
              hit == NULL ? AT_BEGINNING : IN_CELL,
              0,
              writes ? words : NULL,
              0};
    if (from > 0)
        p = path_from_best(c, v, t, from);
    for (int back = from;
         from > 0 ? back <= from + 1 : warp_ballot(c, p.state != AT_BEGINNING) != 0; back++) {
        if (from > 0 && back > from)
            guess_begin(guess_of(t, back), &p);
        if (from == 0 && plan->guesses != 0 && back == 2)
            wait_for_left(c, mine, STRIPE_DONE);
        if (from == 0 && plan->guesses != 0 && back > 1 &&
            follow_guess(guess_of(t, back), &p, words))
            continue;
        const int value = back > 0      ? value_before(v, t, back - 1, &p)
                          : hit != NULL ? hit->score
                                        : 0;
        if (back > 0 && plan->shape.span > 1 && back % (int)plan->shape.span == 0)
            restore_span(c, v, t, back, &p, value);
        trace_stripe(c, v, t, back, &p, value);
    }
    if (from > 0)
        guess_end(guess_of(t, from + 1), &p);
    else
        finish_hit(c, t, &p, words, hit);
}

DEVICE void trace_unit(const context *c, variant v, const trace_plan *plan, const turn *mine) {
    GLOBAL const gpu_queue *queue =
        &CHUNK_ARRAY(c, gpu_counters, counters)->queues[c->params->launch];
    tracer t;
    t.plan = plan;
    t.slab = slab_at(c, mine->slab, plan->slab_bytes);
    t.workspace = t.slab + plan->layout.workspace;
    t.group = (uint32_t)warp_lane() / plan->shape.lanes;
    t.pair = no_pair(c);
    t.has_own_band = false;
    t.stripes = 0;
    GLOBAL gpu_hit *hit = NULL;
    const uint32_t entry = mine->unit * plan->shape.groups + t.group;
    if (t.group < plan->shape.groups && entry < queue->count) {
        const uint32_t index = queue_entries(c, c->params->launch)[entry];
        hit = CHUNK_ARRAY(c, gpu_hit, hits) + index;
        const gpu_hit found = *hit;
        GLOBAL const gpu_job *job = job_of_hit(c, index);
        t.pair = pair_to_trace(c, job, &found);
        t.has_own_band = job->band_low > -GPU_NO_BAND || job->band_high < GPU_NO_BAND;
        t.stripes = stripe_count(t.pair.columns, (int)plan->shape.lanes * GPU_TRACE_COLUMNS);
    }

    const bool is_multi_warp = HAS_MULTI_WARP && mine->progress != NULL;
    const int back = is_multi_warp ? t.stripes - 1 - mine->stripe / plan->parts : 0;
    const bool walks = (mine->stripe + 1) % plan->parts == 0,
               guesses = walks && plan->guesses != 0 && back > 0 && back + 1 < t.stripes;
    if (is_multi_warp)
        save_edge(c, v, &t, mine, back);
    else
        save_edges(c, v, &t);
    if (guesses)
        t.workspace = workspace_of(&t, back);
    if (guesses || (walks && back == 0))
        trace_back(c, v, &t, mine, back, hit);
    if (is_multi_warp) {
        wait_for_left(c, mine, STRIPE_DONE);
        progress_report(c, mine->progress, STRIPE_DONE);
    }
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
