/* The score kernels: the score and the end of every candidate. */
#ifndef GPU_SCORE_H
#define GPU_SCORE_H

#include "sweep.h"

DEVICE const gpu_run *run_of_unit(const context *c, uint32_t unit) {
    const gpu_run *runs = CHUNK_ARRAY(c, const gpu_run, runs);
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

/* Loads pair `index` of a run, and returns where its end goes, or NULL past the run's last. */
DEVICE gpu_end *load_pair(const context *c, const gpu_run *run, uint32_t index, pair *p) {
    const uint32_t per_piece = run->job_count * run->strands;
    if (index >= per_piece * run->pieces) {
        *p = no_pair(c);
        return NULL;
    }
    const uint32_t piece = index / per_piece, within = index - piece * per_piece;
    const uint32_t strand_bits = run->strands - 1;
    const gpu_job *job =
        CHUNK_ARRAY(c, const gpu_job, jobs) + run->first_job + (within >> strand_bits);
    const uint32_t candidate = piece * run->strands + (within & strand_bits);
    *p = pair_of_candidate(c, job, candidate, false);
    return CHUNK_ARRAY(c, gpu_end, ends) + job->first_end + candidate;
}

/* Waits for the stripes on the left, and reads what they found. */
DEVICE gpu_end end_from_chain(const turn *t, const gpu_end *end) {
    chain_wait(t->progress - 1, CHAIN_DONE);
    const gpu_end result = {shared_load(&end->score),           shared_load(&end->query_end),
                            shared_load(&end->target_end),      shared_load(&end->full_score),
                            shared_load(&end->full_target_end), shared_load(&end->dropped)};
    return result;
}

DEVICE void score_unit(const context *c, variant v, const turn *t) {
    const gpu_run *run = run_of_unit(c, t->unit);
    const uint32_t groups = GPU_WARP >> run->lane_bits,
                   group = (uint32_t)warp_lane() >> run->lane_bits;
    const bool chained = v.halves == 1 && t->progress != NULL;
    pair pairs[2];
    gpu_end *out[2], ends[2];
    UNROLL
    for (int half = 0; half < v.halves; half++) {
        const uint32_t place = (t->unit - run->first_unit) * groups + group;
        out[half] = load_pair(c, run, place * (uint32_t)v.halves + (uint32_t)half, &pairs[half]);
        ends[half] = end_before_stripes(v, &pairs[half]);
    }
    const pair *other = &pairs[v.halves - 1];

    stripe s;
    s.lanes = 1 << run->lane_bits;
    s.columns = (int)run->columns;
    s.progress = t->progress;
    s.waits = t->stripe > 0;
    s.directions.rows = NULL;
    s.left.stride = s.right.stride = s.directions.stride =
        (int)(groups * sizeof(word_pair)) * v.pieces;
    word_pair *column =
        (word_pair *)slab_at(c, t->slab, c->params->slab_bytes) + (size_t)group * (size_t)v.pieces;
    const int width = s.lanes * s.columns;
    const int stripes = stripe_count(imax(pairs[0].columns, other->columns), width);
    const int stop = chained ? t->stripe + 1 : warp_max(stripes);

    for (int index = t->stripe; index < stop; index++) {
        const bool works = index < stripes && !(ends[0].dropped && ends[v.halves - 1].dropped);
        if (v.ends == GPU_ENDS_EXTEND && !chained && warp_ballot(works) == 0)
            break;
        notes n[2];
        UNROLL
        for (int half = 0; half < v.halves; half++) {
            s.first_column[half] = pairs[half].columns + 1 - (stripes - index) * width;
            n[half] = notes_begin(c, v, &pairs[half], ends[half].score);
        }
        s.first_row = !works ? 2 : v.halves == 2 ? 1 : first_row_of(&pairs[0], s.first_column[0]);
        s.last_row = !works          ? 0
                     : v.halves == 2 ? imax(pairs[0].rows, other->rows)
                                     : last_row_of(&pairs[0], s.first_column[0] + width - 1);
        s.left.rows = index > 0 ? column : NULL;
        s.right.rows = index + 1 < stripes ? column : NULL;
        sweep(c, v, pairs, &s, n);
        if (chained && index > 0)
            ends[0] = end_from_chain(t, out[0]);
        UNROLL
        for (int half = 0; half < v.halves; half++) {
            const lane_place place = place_in(&s, half);
            merge_notes(c, v, &pairs[half], &place, &n[half], &ends[half]);
        }
    }

    UNROLL
    for (int half = 0; half < v.halves; half++) {
        const bool is_final = !chained || t->stripe + 1 == stripes;
        if (is_final && (v.ends != GPU_ENDS_LOCAL || ends[half].score > 0))
            ends[half].target_end += pairs[half].row_offset;
        if (out[half] != NULL && place_in(&s, half).lane == 0 && t->stripe < stripes)
            *out[half] = ends[half];
    }
    if (chained)
        chain_report(t->progress, CHAIN_DONE);
}

DEVICE void score_units(const context *c, variant v) {
    const gpu_params *p = c->params;
    const uint64_t room = p->scratch_bytes - (uint64_t)p->progress_words * 4;
    schedule s;
    s.counter = &CHUNK_ARRAY(c, gpu_counters, counters)->next[p->launch];
    s.units = p->unit_count;
    s.slabs =
        p->slab_bytes * warp_count() <= room ? warp_count() : (uint32_t)(room / p->slab_bytes);
    s.stripes = v.halves == 1 ? p->chain_stripes : 0;
    turn t;
    while (take_turn(c, &s, &t))
        score_unit(c, v, &t);
}

#endif
