/* The operations of alnplug/bwa.h, written from the rules there. Names follow that header. */
#include "ops/dna_pair_ref.h"
#include "ref/operation.h"
#include "spec.h"

#include <stdlib.h>

#define NEVER (-(1 << 30))

typedef struct cell {
    int m, d, i, h;
} cell;

typedef struct row {
    int first, last; /* its columns; there may be none */
    cell *cells;     /* by column */
} row;

/* A row depends only on the one above, so two are kept. */
typedef struct matrix {
    dna_pair pair;
    const alnplug_bwa_job *job;
    int step; /* from one letter of the pair to the next: -1 if they are read backwards */
    int floor;
    int reached; /* the last column of any row so far */
    row above, current;
} matrix;

static bool is(const matrix *x, uint32_t operation) {
    return x->pair.scoring->operation == operation;
}

static alnplug_gap deletion(const matrix *x) {
    return x->pair.scoring->gaps[0];
}

static alnplug_gap insertion(const matrix *x) {
    return x->pair.scoring->gaps[1];
}

static int substitution(const matrix *x, int i, int j) {
    const dna_pair *p = &x->pair;
    if (j > p->query_length)
        return 0;
    return p->scoring
        ->matrix[p->target[(i - 1L) * x->step] * DNA_LETTERS + p->query[(j - 1L) * x->step]];
}

/* H in row 0 or column 0. */
static int edge(const matrix *x, int i, int j) {
    return (int)max64(after_gap(after_gap(x->job->initial_score, deletion(x), i), insertion(x), j),
                      x->floor);
}

/* Any cell of row i, which `r` holds. */
static cell cell_at(const matrix *x, const row *r, int i, int j) {
    if (j >= r->first && j <= r->last)
        return r->cells[j];
    cell outside = {NEVER, NEVER, NEVER, x->floor};
    if (i == 0 || j == 0)
        outside.h = edge(x, i, j);
    else if (is(x, ALNPLUG_BWA_EXTEND2) && j > x->reached)
        outside.h = edge(x, 0, j);
    return outside;
}

/* Computes row i, whose columns stay within the matrix. */
static void next_row(matrix *x, int i, int64_t first, int64_t last) {
    cell *spare = x->above.cells;
    x->above = x->current;
    x->current = (row){(int)max64(first, 1), (int)last, spare};
    const bool opens_from_h = is(x, ALNPLUG_BWA_ALIGN2);
    for (int j = x->current.first; j <= x->current.last; j++) {
        const cell up = cell_at(x, &x->above, i - 1, j), left = cell_at(x, &x->current, i, j - 1);
        const int diagonal = cell_at(x, &x->above, i - 1, j - 1).h;
        cell *c = &x->current.cells[j];
        c->m = is(x, ALNPLUG_BWA_EXTEND2) && diagonal == 0 ? 0 : diagonal + substitution(x, i, j);
        c->d =
            (int)max64(up.d, (opens_from_h ? up.h : up.m) - deletion(x).open) - deletion(x).extend;
        c->i = (int)max64(left.i, (opens_from_h ? left.h : left.m) - insertion(x).open) -
               insertion(x).extend;
        c->h = (int)max64(max64(c->m, x->floor), max64(c->d, c->i));
    }
    x->reached = (int)max64(x->reached, last);
}

static void start_at_row_0(matrix *x) {
    x->current.first = 1;
    x->current.last = x->reached = 0;
}

static int highest_in_row(const row *r) {
    int highest = 0;
    for (int j = r->first; j <= r->last; j++)
        highest = (int)max64(highest, r->cells[j].h);
    return highest;
}

/* The row must have such a cell. */
static int last_column_with(const row *r, int least) {
    int j = r->last;
    while (r->cells[j].h < least)
        j--;
    return j;
}

/* ---- EXTEND2 ---- */

static void extend(matrix *x, alnplug_bwa_hit *hit) {
    const int m = x->pair.query_length, band = x->job->band, zdrop = x->job->zdrop;
    *hit = (alnplug_bwa_hit){.score = x->job->initial_score, .full_score = -1};
    for (int i = 1, reach = m; i <= x->pair.target_length; i++) {
        next_row(x, i, i - band, min64(reach, min64(m, i + band)));
        const row *r = &x->current;
        if (r->first <= m && r->last == m && r->cells[m].h >= hit->full_score) {
            hit->full_score = r->cells[m].h;
            hit->full_target_end = i;
        }
        const int highest = highest_in_row(r);
        if (highest == 0)
            return;
        const int c = last_column_with(r, highest),
                  k = (i - hit->target_end) - (c - hit->query_end);
        if (highest > hit->score) {
            hit->score = highest;
            hit->target_end = i;
            hit->query_end = c;
            hit->widest_offset = (int)max64(hit->widest_offset, abs(c - i));
        } else if (zdrop > 0 &&
                   hit->score - highest - abs(k) * (k > 0 ? deletion(x) : insertion(x)).extend >
                       zdrop) {
            return;
        }
        reach = last_column_with(r, 1) + 2;
    }
}

/* ---- GLOBAL2 ---- */

/* M of every cell in the band, which is all that a path needs. */
typedef struct band_scores {
    int *m;
    int band;
    int64_t width;
} band_scores;

static int *m_at(const band_scores *s, int i, int j) {
    return &s->m[(i - 1) * s->width + j - max64(i - s->band, 1)];
}

typedef struct place {
    int i, j, h;
} place;

/* The shortest gap that gives a cell its H, after a pair of symbols; or 0 if none does. */
static int shortest_gap(const matrix *x, const band_scores *s, place to, bool deletes) {
    for (int length = 1;; length++) {
        const int from_i = deletes ? to.i - length : to.i, from_j = deletes ? to.j : to.j - length;
        if (from_i < 1 || from_j < 1 || abs(from_i - from_j) > s->band)
            return 0;
        if (after_gap(*m_at(s, from_i, from_j), deletes ? deletion(x) : insertion(x), length) ==
            to.h)
            return length;
    }
}

static void trace(const matrix *x, const band_scores *s, int h, cigar *path) {
    int i = x->pair.target_length, j = x->pair.query_length;
    for (; i > 0 && j > 0; i--, j--) {
        if (*m_at(s, i, j) != h) {
            const int deleted = shortest_gap(x, s, (place){i, j, h}, true),
                      inserted = deleted > 0 ? 0 : shortest_gap(x, s, (place){i, j, h}, false);
            cigar_add(path, ALNPLUG_CIGAR_D, deleted);
            cigar_add(path, ALNPLUG_CIGAR_I, inserted);
            i -= deleted;
            j -= inserted;
        }
        cigar_add(path, ALNPLUG_CIGAR_M, 1);
        h = *m_at(s, i, j) - substitution(x, i, j);
    }
    cigar_add(path, ALNPLUG_CIGAR_D, i);
    cigar_add(path, ALNPLUG_CIGAR_I, j);
    cigar_turn(path);
}

static alnplug_status global(matrix *x, alnplug_bwa_hit *hit, cigar *path) {
    const int m = x->pair.query_length, n = x->pair.target_length, band = x->job->band;
    band_scores kept = {NULL, band, bwa_align_width(x->job)};
    if (x->job->flags & ALNPLUG_BWA_CIGAR &&
        (kept.m = calloc((size_t)(n * kept.width), sizeof *kept.m)) == NULL)
        return ALNPLUG_OUT_OF_MEMORY;
    for (int i = 1; i <= n; i++) {
        next_row(x, i, i - band, min64(m, i + band));
        for (int j = x->current.first; kept.m != NULL && j <= x->current.last; j++)
            *m_at(&kept, i, j) = x->current.cells[j].m;
    }
    hit->score = cell_at(x, &x->current, n, m).h;
    if (kept.m != NULL)
        trace(x, &kept, hit->score, path);
    free(kept.m);
    return ALNPLUG_OK;
}

/* ---- ALIGN2 ---- */

/* Gives a hit with the score and the end. `highest` gets R(i) at i - 1. */
static alnplug_bwa_hit find_end(matrix *x, int columns, int *highest) {
    alnplug_bwa_hit end = {.target_end = -1};
    start_at_row_0(x);
    for (int i = 1; i <= x->pair.target_length; i++) {
        next_row(x, i, 1, columns);
        highest[i - 1] = highest_in_row(&x->current);
        for (int j = 1; j <= columns; j++)
            if (x->current.cells[j].h > end.score)
                end = (alnplug_bwa_hit){
                    .score = x->current.cells[j].h, .target_end = i - 1, .query_end = j - 1};
    }
    return end;
}

static void find_second_best(const matrix *x, const int *highest, alnplug_bwa_hit *hit) {
    const int n = x->pair.target_length;
    const int64_t distance = divide_up(hit->score, x->pair.scoring->highest);
    bool is_climbing = false, follows_peak = false;
    for (int at = 0; at < n; at++) {
        is_climbing = !follows_peak && (is_climbing || highest[at] >= x->job->min_score);
        follows_peak = is_climbing && (at + 1 == n || highest[at + 1] <= highest[at]);
        if (follows_peak && abs(at - hit->target_end) > distance &&
            highest[at] > hit->second_score) {
            hit->second_score = highest[at];
            hit->second_target_end = at;
        }
    }
}

static void find_beginning(matrix *x, int *highest, alnplug_bwa_hit *hit) {
    x->step = -1;
    x->pair.target += hit->target_end;
    x->pair.query += hit->query_end;
    x->pair.target_length = hit->target_end + 1;
    x->pair.query_length = hit->query_end + 1;
    const alnplug_bwa_hit reversed = find_end(x, x->pair.query_length, highest);
    hit->target_begin = hit->target_end - reversed.target_end;
    hit->query_begin = hit->query_end - reversed.query_end;
}

static alnplug_status local(matrix *x, alnplug_bwa_hit *hit) {
    const alnplug_bwa_job *j = x->job;
    int *highest = calloc((size_t)x->pair.target_length, sizeof *highest);
    if (highest == NULL)
        return ALNPLUG_OUT_OF_MEMORY;
    *hit = find_end(x, align2_columns(j), highest);
    hit->query_begin = hit->target_begin = hit->second_score = hit->second_target_end = -1;
    if (j->flags & ALNPLUG_BWA_SECOND)
        find_second_best(x, highest, hit);
    if (j->flags & ALNPLUG_BWA_BEGINS && hit->score >= j->min_score)
        find_beginning(x, highest, hit);
    free(highest);
    return hit->score < align2_ceiling(x->pair.scoring, j->flags) ? ALNPLUG_OK
                                                                  : ALNPLUG_UNSUPPORTED;
}

static alnplug_status align(const dna_pair *p, void *hit, cigar *path) {
    const size_t columns = (size_t)align2_columns(p->job) + 1;
    cell *cells = calloc(2 * columns, sizeof *cells);
    if (cells == NULL)
        return ALNPLUG_OUT_OF_MEMORY;
    matrix x = {.pair = *p,
                .job = p->job,
                .step = 1,
                .above.cells = cells,
                .current.cells = cells + columns};
    x.floor = is(&x, ALNPLUG_BWA_GLOBAL2) ? NEVER : 0;
    start_at_row_0(&x);
    alnplug_status status = ALNPLUG_OK;
    if (is(&x, ALNPLUG_BWA_EXTEND2))
        extend(&x, hit);
    else
        status = is(&x, ALNPLUG_BWA_GLOBAL2) ? global(&x, hit, path) : local(&x, hit);
    free(cells);
    return status;
}

static alnplug_status run_job(task *t, uint64_t index, alnplug_message *message) {
    alnplug_bwa_job j;
    alnplug_bwa_hit hit = {.status = bwa_align_job_read(dna_request_of(t), index, &j, NULL)};
    return dna_ref_answer(t, index, (dna_call){align, &j, &hit}, message);
}

const ref_operation bwa_align_ref = {{.spec = &bwa_align_spec}, run_job};
