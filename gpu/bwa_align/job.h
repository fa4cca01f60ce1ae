/* BWA's three functions from end to end. All lanes follow the rules between rows. */
#ifndef GPU_BWA_ALIGN_JOB_H
#define GPU_BWA_ALIGN_JOB_H

#include "row.h"

DEVICE void copy_words(GLOBAL uint8_t *to, GLOBAL const uint8_t *from, int bytes) {
    for (int word = warp_lane(); word * 4 < bytes; word += GPU_WARP)
        ((GLOBAL uint32_t *)to)[word] = ((GLOBAL const uint32_t *)from)[word];
}

DEVICE bwa_table table_begin(const context *c, const gpu_bwa_job *job, int operation) {
    const int columns = GPU_BWA_COLUMNS(job->pair.query_length);
    bwa_table t;
    t.operation = operation;
    t.matrix = (GLOBAL int8_t *)state_of(c, &job->pair);
    t.columns = (GLOBAL bwa_column *)(t.matrix + GPU_MATRIX_BYTES);
    t.row_scores = (GLOBAL int32_t *)(t.columns + columns);
    t.query =
        (GLOBAL uint8_t *)(t.row_scores + (operation == BWA_ALIGN2 ? job->pair.target_length : 0));
    t.target = t.query + columns;
    for (int word = warp_lane(); word * 4 < GPU_MATRIX_BYTES; word += GPU_WARP)
        ((GLOBAL uint32_t *)t.matrix)[word] = c->params->matrix[word];
    copy_words(t.query, c->input + job->pair.query, job->pair.query_length);
    copy_words(t.target, c->input + job->pair.target, job->pair.target_length);
    return t;
}

DEVICE int after_gap(int score, alnplug_gap gap, int length) {
    return length == 0 ? score : score - gap.open - length * gap.extend;
}

/* The row above the matrix: insertions from `origin`, but no less than `floor`. */
DEVICE void first_row(const context *c, const bwa_table *t, int last, int origin, int floor) {
    for (int at = warp_lane(); at <= last; at += GPU_WARP) {
        const bwa_column column = {imax(after_gap(origin, c->params->gaps[1], at), floor), floor};
        t->columns[at] = column;
    }
    warp_sync(c);
}

DEVICE void bwa_extend(const context *c, const gpu_bwa_job *job, const bwa_table *t,
                       alnplug_bwa_hit *hit) {
    const alnplug_gap *gaps = c->params->gaps;
    first_row(c, t, job->pair.query_length, job->initial_score, 0);
    hit->score = job->initial_score;
    hit->full_score = -1;
    for (int row = 0, begin = 0, end = job->pair.query_length; row < job->pair.target_length;
         row++) {
        begin = imax(begin, row - job->pair.band);
        end = imin(imin(end, row + job->pair.band + 1), job->pair.query_length);
        bwa_row r =
            row_of(t, row, begin, end,
                   begin == 0 ? imax(after_gap(job->initial_score, gaps[0], row + 1), 0) : 0);
        sweep_row(c, job, t, &r);
        if (imax(begin, end) == job->pair.query_length && r.left >= hit->full_score) {
            hit->full_score = r.left;
            hit->full_target_end = row + 1;
        }
        const int best = warp_max(c, r.best),
                  column = warp_max(c, r.best == best ? r.best_column : -1);
        if (best > hit->score) {
            hit->score = best;
            hit->target_end = row + 1;
            hit->query_end = column + 1;
            hit->widest_offset = imax(hit->widest_offset, imax(column - row, row - column));
        }
        const int deleted = (row - hit->target_end) - (column - hit->query_end);
        const int allowance = imax(deleted * gaps[0].extend, -deleted * gaps[1].extend);
        if (best == 0 || (job->zdrop > 0 && hit->score - best - allowance > job->zdrop))
            return;
        begin = -warp_max(c, -r.first_alive);
        end = (r.left != 0 ? end : warp_max(c, r.last_alive)) + 2;
    }
}

DEVICE GLOBAL uint8_t *direction_row(const context *c, const gpu_bwa_job *job, int row) {
    return c->scratch + job->pair.directions + (size_t)row * job->pair.direction_stride;
}

/* A state is its own CIGAR operation. */
#define BWA_OPERATIONS                                                                             \
    (ALNPLUG_CIGAR_I << 4 * ALNPLUG_CIGAR_I | ALNPLUG_CIGAR_D << 4 * ALNPLUG_CIGAR_D)

DEVICE int bwa_state_at(const context *c, const gpu_bwa_job *job, int row, int column, int state) {
    if (row < 0 || column < 0 || imax(row - column, column - row) > job->pair.band)
        return OFF_THE_MATRIX;
    const int bits = direction_row(c, job, row)[column];
    if (state == ALNPLUG_CIGAR_M)
        return bits & 3;
    return bits & (state == ALNPLUG_CIGAR_D ? BWA_DELETION_GOES_ON : BWA_INSERTION_GOES_ON)
               ? state
               : ALNPLUG_CIGAR_M;
}

DEVICE void bwa_global(const context *c, const gpu_bwa_job *job, const bwa_table *t,
                       alnplug_bwa_hit *hit) {
    const bool traces = job->pair.flags & ALNPLUG_BWA_CIGAR;
    first_row(c, t, job->pair.query_length, 0, BWA_NEVER);
    for (int row = 0; row < job->pair.target_length; row++) {
        bwa_row r =
            row_of(t, row, imax(row - job->pair.band, 0),
                   imin(row + job->pair.band + 1, job->pair.query_length),
                   row <= job->pair.band ? after_gap(0, c->params->gaps[0], row + 1) : BWA_NEVER);
        r.directions = traces ? direction_row(c, job, row) : NULL;
        sweep_row(c, job, t, &r);
        hit->score = r.left;
    }
    if (!traces)
        return;
    walk w = {job->pair.target_length - 1, job->pair.query_length - 1, ALNPLUG_CIGAR_M, 0, 0, 0};
    while (w.row >= 0 && w.column >= 0)
        walk_ahead(c, &job->pair, &w, BWA_OPERATIONS,
                   bwa_state_at(c, job, w.row - warp_lane() * rows_of((uint32_t)w.state),
                                w.column - warp_lane() * columns_of((uint32_t)w.state), w.state));
    hit->status = walk_finish(c, &job->pair, &w, ALNPLUG_CIGAR_D);
    hit->cigar_count = w.count;
}

typedef struct bwa_end {
    int score, row, column;
} bwa_end;

/* Returns the first best cell: from the first symbols on, or back from an end until its score. */
DEVICE bwa_end bwa_local(const context *c, const gpu_bwa_job *job, const bwa_table *t,
                         bool goes_back, bwa_end from) {
    const int padding = job->pair.flags & ALNPLUG_BWA_BYTES ? 15 : 7;
    const int rows = goes_back ? from.row + 1 : job->pair.target_length,
              width = goes_back ? from.column + 1 : (job->pair.query_length + padding) & ~padding;
    first_row(c, t, width, 0, 0);
    bwa_end best = {0, -1, 0};
    for (int row = 0; row < rows && !(goes_back && best.score == from.score); row++) {
        bwa_row r = row_of(t, goes_back ? from.row - row : row, 0, width, 0);
        r.query_origin = goes_back ? from.column : 0;
        r.query_step = goes_back ? -1 : 1;
        sweep_row(c, job, t, &r);
        const int score = warp_max(c, r.best);
        if (warp_lane() == 0)
            t->row_scores[row] = score;
        if (score > best.score) {
            best.score = score;
            best.row = row;
            best.column = -warp_max(c, r.best == score ? -r.best_column : -width);
        }
    }
    warp_sync(c);
    return best;
}

/* THE SECOND BEST of alnplug/bwa.h. */
DEVICE void find_second(const context *c, const gpu_bwa_job *job, GLOBAL const int32_t *scores,
                        alnplug_bwa_hit *hit) {
    const int reach = (hit->score + c->params->highest - 1) / c->params->highest;
    for (int row = 0; row < job->pair.target_length; row++) {
        if (scores[row] < job->min_score)
            continue;
        while (row + 1 < job->pair.target_length && scores[row + 1] > scores[row])
            row++;
        if (imax(row - hit->target_end, hit->target_end - row) > reach &&
            scores[row] > hit->second_score) {
            hit->second_score = scores[row];
            hit->second_target_end = row;
        }
        row++;
    }
    warp_sync(c);
}

DEVICE void bwa_align(const context *c, const gpu_bwa_job *job, const bwa_table *t,
                      alnplug_bwa_hit *hit) {
    const bwa_end nowhere = {0, 0, 0}, end = bwa_local(c, job, t, false, nowhere);
    hit->status = end.score < job->ceiling ? ALNPLUG_OK : ALNPLUG_UNSUPPORTED;
    hit->score = end.score;
    hit->query_end = end.column;
    hit->target_end = end.row;
    hit->query_begin = hit->target_begin = hit->second_score = hit->second_target_end = -1;
    if (job->pair.flags & ALNPLUG_BWA_SECOND)
        find_second(c, job, t->row_scores, hit);
    if (job->pair.flags & ALNPLUG_BWA_BEGINS && end.score >= job->min_score) {
        const bwa_end back = bwa_local(c, job, t, true, end);
        hit->query_begin = end.column - back.column;
        hit->target_begin = end.row - back.row;
    }
}

DEVICE void run_job(const context *c, const gpu_bwa_job *job, int operation) {
    const bwa_table t = table_begin(c, job, operation);
    alnplug_bwa_hit hit = {ALNPLUG_OK, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0};
    if (operation == BWA_EXTEND2)
        bwa_extend(c, job, &t, &hit);
    else if (operation == BWA_GLOBAL2)
        bwa_global(c, job, &t, &hit);
    else
        bwa_align(c, job, &t, &hit);
    if (warp_lane() == 0)
        *(GLOBAL alnplug_bwa_hit *)(c->output + job->pair.hit) = hit;
}

#define GPU_DNA_KERNELS GPU_BWA_KERNELS
DEFINE_RUN_JOBS(gpu_bwa_job, run_job) // NOLINT(bugprone-branch-clone)

#endif
