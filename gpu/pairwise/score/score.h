/* The score kernels: the score and the end of every candidate. */
#ifndef GPU_PAIRWISE_SCORE_SCORE_H
#define GPU_PAIRWISE_SCORE_SCORE_H

#include "gpu/pairwise/bounds.h"
#include "gpu/pairwise/stripe.h"

DEVICE GLOBAL const gpu_run *run_of_unit(const context *c, uint32_t unit) {
    GLOBAL const gpu_run *runs = CHUNK_ARRAY(c, const gpu_run, runs);
    uint32_t low = 0, high = c->params->run_count;
    while (high - low > 1) {
        const uint32_t middle = (low + high) / 2;
        if (runs[middle].first_unit <= unit)
            low = middle;
        else
            high = middle;
    }
    return runs + low;
}

/* Loads pair `index` of a run, and returns where its end goes, or NULL past the run's last. A
 * screen repeats the last pair there, since all of its lanes help to build the query's profile. */
DEVICE GLOBAL gpu_end *load_pair(const context *c, variant v, GLOBAL const gpu_run *run,
                                 uint32_t index, pair *p) {
    const uint32_t per_segment = run->job_count * run->strands;
    const bool is_past = index >= per_segment * run->segments;
    if (is_past && v.screens) {
        index = per_segment * run->segments - 1;
    } else if (is_past) {
        *p = no_pair(c);
        return NULL;
    }
    const uint32_t segment = index / per_segment, within = index - segment * per_segment;
    const uint32_t strand_bits = run->strands - 1;
    const uint32_t number = run->first_job + (within >> strand_bits);
    GLOBAL const gpu_job *job = CHUNK_ARRAY(c, const gpu_job, jobs) + number;
    uint32_t candidate = segment * run->strands + (within & strand_bits);
    if (v.halves == 1 && v.ends == GPU_ENDS_LOCAL && run->of_winners) {
        candidate = CHUNK_ARRAY(c, uint32_t, winners)[(size_t)number * run->segments + segment];
        *p = no_pair(c);
        if (candidate == GPU_NO_CANDIDATE)
            return NULL;
    }
    *p = pair_of_candidate(c, job, candidate, false);
    return v.screens && is_past ? NULL : CHUNK_ARRAY(c, gpu_end, ends) + job->first_end + candidate;
}

/* Waits for the stripes on the left, and reads what they found. */
DEVICE gpu_end end_from_left(const context *c, const turn *t, GLOBAL const gpu_end *end) {
    wait_for_left(c, t, STRIPE_DONE);
    const gpu_end result = {shared_load(&end->score),           shared_load(&end->query_end),
                            shared_load(&end->target_end),      shared_load(&end->full_score),
                            shared_load(&end->full_target_end), shared_load(&end->dropped)};
    return result;
}

typedef struct group_work {
    pair pairs[2];
    GLOBAL gpu_end *out[2];
    gpu_end ends[2];
} group_work;

/* The row loops that need most registers are much faster with some to spare, so the rest waits in
 * memory. */
PER_KERNEL DEVICE void sweep_work(const context *c, variant v, group_work *work, const stripe *s,
                                  notes *n) {
    const group_work parked = *work;
    const bool parks = v.is_sweep16 || has_two_bands(v);
    if (parks)
        (void)in_memory(&parked);
    score_stripe(c, v, work->pairs, s, n);
    if (parks)
        *work = *(const group_work *)in_memory(&parked);
}

PER_KERNEL DEVICE void score_unit(const context *c, variant v, const turn *t) {
    GLOBAL const gpu_run *run = run_of_unit(c, t->unit);
    const uint32_t groups = GPU_WARP >> run->lane_bits,
                   group = (uint32_t)warp_lane() >> run->lane_bits;
    group_work work;
    pair *const pairs = work.pairs;
    GLOBAL gpu_end **const out = work.out;
    gpu_end *const ends = work.ends;
    UNROLL
    for (int side = 0; side < v.halves; side++) {
        const uint32_t place = (t->unit - run->first_unit) * groups + group;
        out[side] = load_pair(c, v, run, place * (uint32_t)v.halves + (uint32_t)side, &pairs[side]);
        ends[side] = end_before_stripes(v, &pairs[side]);
    }
    const pair *other = &pairs[v.halves - 1];

    stripe s;
    s.lanes = 1 << run->lane_bits;
    s.columns = (int)run->columns;
    s.keeps_band = true;
    s.number = t->stripe;
    s.relay = (GLOBAL four_words *)slab_at(c, t->slab, c->params->slab_bytes);
    s.directions.rows = NULL;
    s.left.stride = s.right.stride = s.directions.stride =
        (int)(groups * sizeof(word_pair)) * v.pieces;
    GLOBAL word_pair *column =
        (GLOBAL word_pair *)slab_at(c, t->slab, c->params->slab_bytes) +
        (size_t)group * (v.is_sweep16
                             ? c->params->slab_bytes / sizeof(word_pair) >> (5 - run->lane_bits)
                             : (size_t)v.pieces);
    const int width = s.lanes * s.columns;
    const int stripes = stripe_count(imax(pairs[0].columns, other->columns), width);
    const int stop = v.is_multi_warp ? t->stripe + 1 : warp_max(c, stripes);
    if (v.is_multi_warp && stripes > 1)
        relay_begin(c, t, s.relay, column_rows(pairs));

    /* Two banded pairs begin together, so that their bands lie in the same rows. Others end so. */
    const bool begin_together = has_two_bands(v);
    for (int index = t->stripe; index < stop; index++) {
        const bool works = index < stripes && !(ends[0].dropped && ends[v.halves - 1].dropped);
        if (v.ends == GPU_ENDS_EXTEND && !v.is_multi_warp && warp_ballot(c, works) == 0)
            break;
        notes n[2];
        UNROLL
        for (int side = 0; side < v.halves; side++) {
            const int own = begin_together ? stripe_count(pairs[side].columns, width) : stripes;
            s.first_column[side] = pairs[side].columns + 1 - (own - index) * width;
            n[side] = notes_begin(c, v, &pairs[side], ends[side].score);
        }
        s.first_row = !works ? 2 : first_row_at(v, pairs, &s, 0);
        s.last_row = !works ? 0 : last_row_at(v, pairs, &s, width - 1);
        s.left.rows = index > 0 ? column : NULL;
        s.right.rows = index + 1 < stripes ? column : NULL;
        sweep_work(c, v, &work, &s, n);
        if (v.is_multi_warp && index > 0)
            ends[0] = end_from_left(c, t, out[0]);
        UNROLL
        for (int side = 0; side < v.halves; side++) {
            const lane_place place = place_in(&s, side);
            if (begin_together && s.first_column[side] > pairs[side].columns)
                n[side] = notes_begin(c, v, &pairs[side], ends[side].score);
            if (begin_together && n[side].last.score == never(c, v))
                n[side].last = cell_of(GPU_NEVER, 0, 0);
            if (v.ends == GPU_ENDS_LOCAL && c->params->flags & GPU_BOUNDED)
                bounds_save(
                    c, &pairs[side], &place, n[side].best.score, ends[side].score,
                    out[side] == NULL || !works
                        ? NULL
                        : bounds_of(c, (uint32_t)(out[side] - CHUNK_ARRAY(c, gpu_end, ends))));
            merge_notes(c, v, &pairs[side], &place, &n[side], &ends[side]);
        }
    }

    UNROLL
    for (int side = 0; side < v.halves; side++) {
        const bool is_final = !v.is_multi_warp || t->stripe + 1 == stripes;
        if (is_final && (v.ends != GPU_ENDS_LOCAL || ends[side].score > 0))
            ends[side].target_end += pairs[side].row_offset;
        if (out[side] != NULL && place_in(&s, side).lane == 0 && t->stripe < stripes)
            *out[side] = ends[side];
    }
    if (v.is_multi_warp)
        progress_report(c, t->progress, STRIPE_DONE);
}

PER_KERNEL DEVICE void score_units(const context *c, variant v) {
    const gpu_params *p = c->params;
    const uint64_t room = scratch_room(c);
    schedule s;
    s.counter = &CHUNK_ARRAY(c, gpu_counters, counters)->next[p->launch];
    s.units = p->unit_count;
    s.slabs =
        p->slab_bytes * warp_count() <= room ? warp_count() : (uint32_t)(room / p->slab_bytes);
    s.stripes = v.is_multi_warp ? p->multi_warp_stripes : 0;
    turn t;
    /* Without the bound the assembler takes this for a spin lock, in which lanes may drift apart,
     * and guards every exchange between them. */
    const uint32_t turns = s.units * (uint32_t)imax((int)s.stripes, 1);
    for (uint32_t taken = 0; taken < turns && take_turn(c, &s, &t); taken++)
        score_unit(c, v, &t);
}

#endif
