/* The triage kernel: a lane turns an end into a hit. Hits below the minimum stop here, gapless
 * ones get their CIGAR here, and the rest are compacted into the queues for traceback. */
#ifndef GPU_PAIRWISE_TRACE_TRACE_TRIAGE_H
#define GPU_PAIRWISE_TRACE_TRACE_TRIAGE_H

#include "window_shape.h"

enum { CIGAR_M, CIGAR_I, CIGAR_D };

DEVICE GLOBAL const gpu_job *job_of_hit(const context *c, uint32_t hit) {
    return CHUNK_ARRAY(c, const gpu_job, jobs) + hit / c->params->hits_per_job;
}

/* How far a path from the origin can stray beyond the diagonals of its two ends. To come back takes
 * gaps of both kinds, and a match for each symbol of them. */
DEVICE int farthest_detour(const gpu_params *params, int slack) {
    const gpu_gap *d = params->deletion, *i = params->insertion;
    const int each =
        imin(d[0].extend, d[1].extend) + imin(i[0].extend, i[1].extend) + params->best_substitution;
    if (each == 0 || params->flags & (GPU_FREE_QUERY_BEGIN | GPU_FREE_TARGET_BEGIN))
        return GPU_SCORE_LIMIT;
    return imin(imax(slack - imin(d[0].open, d[1].open) - imin(i[0].open, i[1].open), 0) / each,
                GPU_SCORE_LIMIT);
}

/* The pair up to the hit's end, in a band that holds every best path: a path with the hit's score
 * can pay for only so many gap symbols. Cells on best paths keep their values and no other cell
 * gains, so each tie falls as it does in the whole matrix. */
DEVICE pair pair_to_trace(const context *c, GLOBAL const gpu_job *job, const gpu_hit *hit) {
    const gpu_params *params = c->params;
    pair p = pair_of_candidate(c, job, hit->candidate, true);
    p.columns = hit->query_end;
    p.rows = hit->target_end;
    const int match = params->best_substitution, diagonal = p.rows - p.columns;
    const int slack = p.initial_score + match * imin(p.columns, p.rows) - hit->score;
    const int deleted = longest_gap(params->deletion, slack, 0);
    /* Past the query's surplus over the target, each inserted symbol also costs a match. */
    const int surplus = imax(-diagonal, 0);
    const int inserted = imin(longest_gap(params->insertion, slack, 0),
                              surplus + longest_gap(params->insertion, slack, match));
    p.band_low = imax(p.band_low, diagonal - imin(deleted, p.rows));
    p.band_high = imin(p.band_high, diagonal + imin(inserted, p.columns));
    const int detour = farthest_detour(params, slack);
    if (detour < GPU_SCORE_LIMIT) {
        p.band_low = imax(p.band_low, imin(diagonal, 0) - detour);
        p.band_high = imin(p.band_high, imax(diagonal, 0) + detour);
    }
    return p;
}

/* Eight symbols of plain bases, the one at `last` lowest and the others going back from it. */
DEVICE uint32_t bases_before(const stream *s, int last) {
    stream back = *s;
    back.first += last * s->step;
    back.step = -s->step;
    return eight_bases(&back, 0);
}

/* The score of the lowest symbols. */
DEVICE int base_score(const context *c, uint32_t query, uint32_t target) {
    return CHUNK_ARRAY(c, const int8_t, table)[(query & 7) * 8 + (target & 7)];
}

/* If the diagonal from the end earns the hit's score, the tie rule follows it. Then this sets the
 * hit's beginning, writes up to two CIGAR words and returns true. */
DEVICE bool follow_diagonal(const context *c, const pair *p, gpu_hit *hit, uint32_t *words) {
    const uint32_t flags = c->params->flags;
    int column = p->columns, row = p->rows, owed = hit->score;
    int reach = p->initial_score + c->params->best_substitution * imin(column, row);
    const bool has_bases = c->params->query_log == 2;
    uint32_t query = 0, target = 0;
    while (column > 0 && row > 0 && owed <= reach && !(flags & GPU_LOCAL && owed == 0)) {
        if (has_bases && (p->columns - column) % 8 == 0) {
            query = bases_before(&p->query, column - 1) ^ p->complement * EACH_NIBBLE;
            target = bases_before(&p->target, row - 1);
        }
        owed -= has_bases
                    ? base_score(c, query, target)
                    : ((GLOBAL const int8_t *)column_scores(
                          c, p, column))[stream_symbol(&p->target, row - 1, c->params->target_log)];
        query >>= 4;
        target >>= 4;
        reach -= c->params->best_substitution;
        column--;
        row--;
    }
    if (flags & GPU_LOCAL ? owed != 0 : column > 0 && row > 0)
        return false;
    if (owed != (row == 0 ? top_edge(c, p, column) : left_edge(c, p, row)))
        return false;
    const int matched = p->columns - column;
    if (column > 0 && !(flags & GPU_FREE_QUERY_BEGIN)) {
        words[hit->cigar_count++] = (uint32_t)column << 4 | CIGAR_I;
        column = 0;
    } else if (row > 0 && !(flags & GPU_FREE_TARGET_BEGIN)) {
        words[hit->cigar_count++] = (uint32_t)row << 4 | CIGAR_D;
        row = 0;
    }
    if (matched > 0)
        words[hit->cigar_count++] = (uint32_t)matched << 4 | CIGAR_M;
    hit->query_begin = column;
    hit->target_begin = row;
    return true;
}

/* Gives each lane that votes a place of its own, with one atomic for the warp. */
DEVICE uint32_t place_among(uint32_t votes) {
    return (uint32_t)count_bits(votes & ((1U << warp_lane()) - 1));
}

DEVICE void store_gapless(const context *c, gpu_hit *hit, const uint32_t *words) {
    const uint32_t first = warp_ballot(c, hit->cigar_count >= 1),
                   second = warp_ballot(c, hit->cigar_count == 2);
    if (first == 0)
        return;
    GLOBAL uint32_t *total = &CHUNK_ARRAY(c, gpu_counters, counters)->cigar_words;
    const uint32_t base = warp_take(c, total, (uint32_t)(count_bits(first) + count_bits(second)));
    hit->cigar = base + place_among(first) + place_among(second);
    UNROLL
    for (uint32_t i = 0; i < 2; i++)
        if (i < hit->cigar_count && hit->cigar + i < c->params->cigar_capacity)
            c->cigars[hit->cigar + i] = words[i];
}

DEVICE GLOBAL uint32_t *queue_entries(const context *c, uint32_t queue) {
    return CHUNK_ARRAY(c, uint32_t, queues) +
           (size_t)queue * c->params->job_count * c->params->hits_per_job;
}

/* Puts each surviving hit in the earliest queue from `first` on that takes it. */
DEVICE void enqueue(const context *c, uint32_t first, bool survives, const pair *p,
                    uint32_t index) {
    const int rows = column_rows(p);
    const int64_t cells = (int64_t)p->columns * rows;
    for (uint32_t q = first; q < GPU_QUEUES && warp_ballot(c, survives) != 0; q++) {
        const bool joins =
            survives && (q < GPU_WINDOWS ? window_suits(c, q, job_of_hit(c, index), p)
                                         : q == GPU_QUEUES - 1 || cells <= GPU_QUEUE_CELLS(q));
        const uint32_t votes = warp_ballot(c, joins);
        if (votes == 0)
            continue;
        GLOBAL gpu_queue *queue = &CHUNK_ARRAY(c, gpu_counters, counters)->queues[q];
        const uint32_t base = warp_take(c, &queue->count, (uint32_t)count_bits(votes));
        const int most_columns = warp_max(c, joins ? p->columns : 0),
                  most_rows = warp_max(c, joins ? rows : 0);
        if (joins)
            queue_entries(c, q)[base + place_among(votes)] = index;
        if (warp_lane() == 0 && shared_load((GLOBAL int32_t *)&queue->columns) < most_columns)
            shared_max(&queue->columns, (uint32_t)most_columns);
        if (warp_lane() == 0 && shared_load((GLOBAL int32_t *)&queue->rows) < most_rows)
            shared_max(&queue->rows, (uint32_t)most_rows);
        survives = survives && !joins;
    }
}

DEVICE gpu_hit hit_without_path(const context *c, uint32_t index) {
    GLOBAL const gpu_job *job = job_of_hit(c, index);
    const uint32_t candidate =
        c->params->flags & GPU_RANKED ? CHUNK_ARRAY(c, uint32_t, winners)[index] : 0;
    gpu_hit hit = {0, 0, 0, 0, 0, 0, 0, GPU_NO_CANDIDATE};
    if (candidate == GPU_NO_CANDIDATE)
        return hit;
    GLOBAL const gpu_end *end = CHUNK_ARRAY(c, gpu_end, ends) + job->first_end + candidate;
    const cell chosen = chosen_end(c, job, end);
    if (chosen.score < job->min_score)
        return hit;
    if (c->params->flags & GPU_EXTEND)
        CHUNK_ARRAY(c, gpu_end, extensions)[index] = *end;
    hit.score = chosen.score;
    hit.query_end = chosen.column;
    hit.target_end = chosen.row;
    hit.candidate = candidate;
    return hit;
}

DEVICE void triage_hits(const context *c, variant v) {
    (void)v;
    const uint32_t count = c->params->job_count * c->params->hits_per_job;
    for (uint32_t base = warp_index() * GPU_WARP; base < count; base += warp_count() * GPU_WARP) {
        const uint32_t index = base + (uint32_t)warp_lane();
        gpu_hit hit = {0, 0, 0, 0, 0, 0, 0, GPU_NO_CANDIDATE};
        if (index < count)
            hit = hit_without_path(c, index);
        if (c->params->flags & GPU_CIGAR) {
            pair p = no_pair(c);
            uint32_t words[2] = {0, 0};
            bool survives = false;
            if (hit.candidate != GPU_NO_CANDIDATE) {
                p = pair_to_trace(c, job_of_hit(c, index), &hit);
                survives = !follow_diagonal(c, &p, &hit, words);
            }
            store_gapless(c, &hit, words);
            enqueue(c, 0, survives, &p, index);
        }
        if (index < count)
            CHUNK_ARRAY(c, gpu_hit, hits)[index] = hit;
    }
}

#endif
