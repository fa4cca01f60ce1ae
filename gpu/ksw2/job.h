/* A ksw2 job from end to end: its anti-diagonals, its ends and z-drop, and its path. */
#ifndef GPU_KSW2_JOB_H
#define GPU_KSW2_JOB_H

#include "sweep.h"

/* The CIGAR operation of each state, a nibble each, given that of the second deletion. */
#define KSW2_OPERATIONS(long_deletion)                                                             \
    (ALNPLUG_CIGAR_D << 4 * KSW2_DELETION | ALNPLUG_CIGAR_I << 4 * KSW2_INSERTION |                \
     (long_deletion) << 4 * KSW2_DELETION2 | ALNPLUG_CIGAR_I << 4 * KSW2_INSERTION2)
#define RANK_BITS 24 /* hold a position */

DEVICE GLOBAL int32_t *score_at(const ksw2_sweep *s, int cell) {
    return s->scores + (cell & (s->ring_blocks * GPU_KSW2_BLOCK - 1));
}

/* Updates the scores, and returns the best cell in ksw2's order: the last, then each of four lanes
 * in turn, then the cells that fill no vector. A lane of the warp stays within one of those four,
 * unless it is the only one. */
DEVICE int best_of_diagonal(const context *c, const ksw2_sweep *s, int r, cell_span band) {
    const int last =
        band.last > 0
            ? *score_at(s, band.last - 1) + ring_value(s, RING_ALONG_TARGET, band.last)
            : (r > 0 ? *score_at(s, 0) : edge_step(c, s, 0)) + ring_value(s, RING_ALONG_QUERY, 0);
    warp_sync(c);
    if (warp_lane() == 0)
        *score_at(s, band.last) = last;
    const int tail = band.first + ((band.last - band.first) & -4);
    int best = last, cell = band.last;
    for (int t = band.first + warp_lane(); t < band.last; t += GPU_WARP) {
        const int score = *score_at(s, t) += ring_value(s, RING_ALONG_QUERY, t);
        const bool comes_first = GPU_WARP == 1 && score == best && t < tail && cell < tail &&
                                 (t - band.first) % 4 < (cell - band.first) % 4;
        cell = score > best || comes_first ? t : cell;
        best = imax(best, score);
    }
    const int rank = best < warp_max(c, best) ? 5 : cell < tail ? warp_lane() % 4 : 4;
    const int winner = -warp_max(c, -(rank << RANK_BITS | cell)) & ((1 << RANK_BITS) - 1);
    warp_sync(c);
    return winner;
}

/* Returns whether z-drop stops here. */
DEVICE bool note_ends(const context *c, const gpu_ksw2_job *job, const ksw2_sweep *s, int r,
                      cell_span band, alnplug_ksw2_hit *hit) {
    const int t = best_of_diagonal(c, s, r, band), score = *score_at(s, t);
    if (r - band.first == job->pair.query_length - 1 &&
        *score_at(s, band.first) > hit->full_score) {
        hit->full_score = *score_at(s, band.first);
        hit->full_target = band.first;
    }
    if (score > hit->best_score) {
        hit->best_score = score;
        hit->best_target = t;
        hit->best_query = r - t;
    }
    const int rows = t - hit->best_target, columns = r - t - hit->best_query;
    const int extend = c->params->gaps[s->rules.states > KSW2_DELETION2].extend;
    return imin(imin(rows, columns), job->zdrop) >= 0 &&
           hit->best_score - score > job->zdrop + imax(rows - columns, columns - rows) * extend;
}

/* APPROX_MAX follows one cell from each anti-diagonal to the next. Returns the better step's gain.
 */
DEVICE int follow(const ksw2_sweep *s, cell_span band, int *t) {
    const int stay = ring_value(s, RING_ALONG_QUERY, *t),
              move = ring_value(s, RING_ALONG_TARGET, imin(*t + 1, band.last));
    const bool stays = *t >= band.first && (*t == band.last || stay > move);
    *t += !stays;
    return stays ? stay : move;
}

DEVICE void ksw2_fill(const context *c, const gpu_ksw2_job *job, ksw2_sweep *s,
                      alnplug_ksw2_hit *hit) {
    int followed = 0, score = edge_step(c, s, 0), was_first = 0;
    NO_UNROLL
    for (int r = 0; r < job->pair.query_length + job->pair.target_length - 1; r++) {
        const cell_span band = band_of(job, r);
        hit->is_dropped = band.first > band.last;
        if (hit->is_dropped)
            return;
        sweep_diagonal(c, job, s, r, band, was_first);
        if (s->scores == NULL) {
            score += follow(s, band, &followed);
        } else if (note_ends(c, job, s, r, band, hit)) {
            hit->is_dropped = true;
            return;
        }
        was_first = band.first;
    }
    hit->score = s->scores != NULL ? *score_at(s, job->pair.target_length - 1) : score;
}

DEVICE int ksw2_state_at(const context *c, const gpu_ksw2_job *job, int t, int q, int state) {
    if (t < 0 || q < 0)
        return OFF_THE_MATRIX;
    const cell_span computed = vectors_of(band_of(job, t + q));
    if (t < computed.first || t > computed.last)
        return t < computed.first ? KSW2_INSERTION : KSW2_DELETION;
    const int place = ((t - computed.first) & -GPU_KSW2_BLOCK) + place_of(t);
    const int bits = c->scratch[job->pair.directions +
                                (size_t)(t + q) * job->pair.direction_stride + (size_t)place];
    const bool prefers_right = job->pair.flags & ALNPLUG_KSW2_RIGHT;
    if (state != KSW2_DIAGONAL && (bool)(bits >> (2 + state) & 1) == prefers_right)
        return state;
    return prefers_right ? bits & 7 : KSW2_INSERTION2 - (bits & 7);
}

DEVICE void ksw2_trace(const context *c, const gpu_ksw2_job *job, bool has_introns,
                       alnplug_ksw2_hit *hit) {
    const bool extends = job->pair.flags & ALNPLUG_KSW2_EXTEND;
    hit->is_full =
        !hit->is_dropped && extends && hit->full_score + job->end_bonus > hit->best_score;
    walk w = {hit->best_target, hit->best_query, KSW2_DIAGONAL, 0, 0, 0};
    if (!hit->is_dropped && (hit->is_full || !extends)) {
        w.row = extends ? hit->full_target : job->pair.target_length - 1;
        w.column = job->pair.query_length - 1;
    }
    const uint32_t operations =
        KSW2_OPERATIONS(has_introns ? (uint32_t)ALNPLUG_CIGAR_N : ALNPLUG_CIGAR_D);
    while (w.row >= 0 && w.column >= 0) {
        const uint32_t operation = operation_of(operations, w.state);
        walk_ahead(c, &job->pair, &w, operations,
                   ksw2_state_at(c, job, w.row - warp_lane() * rows_of(operation),
                                 w.column - warp_lane() * columns_of(operation), w.state));
    }
    const alnplug_gap *pieces = c->params->gaps;
    const bool is_intron =
        has_introns && pieces[0].open + (w.row + 1) * pieces[0].extend >= pieces[1].open;
    hit->status =
        walk_finish(c, &job->pair, &w, is_intron ? (uint32_t)ALNPLUG_CIGAR_N : ALNPLUG_CIGAR_D);
    hit->cigar_count = w.count;
}

DEVICE void run_job(const context *c, const gpu_ksw2_job *job, int states) {
    ksw2_sweep s = sweep_begin(c, job, states);
    alnplug_ksw2_hit hit = {ALNPLUG_OK, 0, 0, ALNPLUG_KSW2_NEVER, 0, -1, -1, ALNPLUG_KSW2_NEVER,
                            -1,         0, 0};
    ksw2_fill(c, job, &s, &hit);
    if (!(job->pair.flags & ALNPLUG_KSW2_SCORE_ONLY))
        ksw2_trace(c, job, is_spliced(&s.rules), &hit);
    if (warp_lane() == 0)
        *(GLOBAL alnplug_ksw2_hit *)(c->output + job->pair.hit) = hit;
}

#define GPU_DNA_KERNELS GPU_KSW2_KERNELS
DEFINE_RUN_JOBS(gpu_ksw2_job, run_job) // NOLINT(bugprone-branch-clone)

#endif
