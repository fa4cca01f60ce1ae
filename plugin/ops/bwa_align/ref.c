/* BWA's three functions, a row at a time. A row is a target symbol, and a column a query symbol. In
 * EXTEND2 and GLOBAL2 a gap opens only after a pair of symbols, never after another gap. */
#include "cpu_rules.h"
#include "ops/dna_pair_ref.h"
#include "ref/operation.h"
#include "spec.h"

#include <stdlib.h>

#define NEVER (-(1 << 30))

/* What the next row needs of a column. */
typedef struct column {
    int diagonal; /* the score above and to the left */
    int deletion;
} column;

static int larger(int a, int b) {
    return a > b ? a : b;
}

static int score_of(const dna_pair *p, int row, int at) {
    return p->scoring->matrix[p->target[row] * DNA_LETTERS + p->query[at]];
}

static bool is_dead(column c) {
    return c.diagonal == 0 && c.deletion == 0;
}

/* No score falls below 0, and no path goes on from 0. Each row spans only the columns that the row
 * before left alive, and one more. A column that comes back holds what it held last. */
static void extend(const dna_pair *p, column *columns, alnplug_bwa_hit *hit) {
    const alnplug_bwa_job *j = p->job;
    const alnplug_gap deletion = p->scoring->gaps[0], insertion = p->scoring->gaps[1];
    for (int at = 0; at <= p->query_length; at++)
        columns[at] = (column){larger(after_gap(j->initial_score, insertion, at), 0), 0};
    extend2_begin(j, hit);
    int begin = 0, end = p->query_length;
    for (int row = 0; row < p->target_length; row++) {
        begin = larger(begin, row - j->band);
        end = (int)min64(min64(end, row + j->band + 1), p->query_length);
        int left = begin == 0 ? larger(after_gap(j->initial_score, deletion, row + 1), 0) : 0;
        int inserted = 0;
        row_best best = {0, -1};
        for (int at = begin; at < end; at++) {
            const column c = columns[at];
            const int paired = c.diagonal > 0 ? c.diagonal + score_of(p, row, at) : 0;
            const int score = larger(paired, larger(c.deletion, inserted));
            columns[at] = (column){
                left, larger(larger(c.deletion, paired - deletion.open) - deletion.extend, 0)};
            inserted = larger(larger(inserted, paired - insertion.open) - insertion.extend, 0);
            left = score;
            if (score >= best.score)
                best = (row_best){score, at};
        }
        columns[end] = (column){left, 0};
        const bool is_full = larger(begin, end) == p->query_length;
        if (!extend2_note_row(p->scoring, j, row, best, is_full ? left : -1, hit))
            return;
        while (is_dead(columns[begin]))
            begin++;
        while (is_dead(columns[end]))
            end--;
        end += 2;
    }
}

/* Ties go to the pair, then the deletion, and a gap opens as late as it can. */
static void global_row(const dna_pair *p, int row, column *columns, uint8_t *directions) {
    const alnplug_gap deletion = p->scoring->gaps[0], insertion = p->scoring->gaps[1];
    const int begin = larger(row - ((const alnplug_bwa_job *)p->job)->band, 0),
              end = (int)min64(row + ((const alnplug_bwa_job *)p->job)->band + 1, p->query_length);
    int left = begin == 0 ? after_gap(0, deletion, row + 1) : NEVER, inserted = NEVER;
    for (int at = begin; at < end; at++) {
        const column c = columns[at];
        const int paired = c.diagonal + score_of(p, row, at);
        const int score = larger(paired, larger(c.deletion, inserted));
        directions[at] = (uint8_t)((score == paired       ? ALNPLUG_CIGAR_M
                                    : score == c.deletion ? ALNPLUG_CIGAR_D
                                                          : ALNPLUG_CIGAR_I) |
                                   (c.deletion > paired - deletion.open ? DELETION_GOES_ON : 0) |
                                   (inserted > paired - insertion.open ? INSERTION_GOES_ON : 0));
        columns[at] = (column){left, larger(c.deletion, paired - deletion.open) - deletion.extend};
        inserted = larger(inserted, paired - insertion.open) - insertion.extend;
        left = score;
    }
    columns[end] = (column){left, NEVER};
}

static alnplug_status global(const dna_pair *p, column *columns, alnplug_bwa_hit *hit,
                             cigar *path) {
    /* Rows overlap in memory where they do not in the band. */
    const ptrdiff_t row_step = bwa_align_width(p->job);
    uint8_t *directions = malloc((size_t)(row_step * p->target_length + p->query_length));
    if (directions == NULL)
        return ALNPLUG_OUT_OF_MEMORY;
    for (int at = 0; at <= p->query_length; at++)
        columns[at] = (column){after_gap(0, p->scoring->gaps[1], at), NEVER};
    for (int row = 0; row < p->target_length; row++)
        global_row(p, row, columns, directions + row * row_step);
    hit->score = columns[p->query_length].diagonal;
    if (((const alnplug_bwa_job *)p->job)->flags & ALNPLUG_BWA_CIGAR)
        global2_trace(p->job, (direction_table){directions, row_step, 1}, path);
    free(directions);
    return ALNPLUG_OK;
}

typedef struct end {
    int score, row, column;
} end;

/* Plain local alignment, from the first symbols on, or back from an end if one is given. Returns
 * the first best cell. Columns past the query score 0. */
static end local(const dna_pair *p, const end *from, column *columns, int *row_scores) {
    const alnplug_gap deletion = p->scoring->gaps[0], insertion = p->scoring->gaps[1];
    const int rows = from != NULL ? from->row + 1 : p->target_length,
              width = from != NULL ? from->column + 1 : align2_columns(p->job);
    end best = {0, -1, 0};
    for (int at = 0; at < width; at++)
        columns[at] = (column){0, 0};
    for (int row = 0; row < rows; row++) {
        int left = 0, inserted = 0;
        row_scores[row] = 0;
        for (int at = 0; at < width; at++) {
            const column c = columns[at];
            const int paired = from != NULL ? score_of(p, from->row - row, from->column - at)
                               : at < p->query_length ? score_of(p, row, at)
                                                      : 0;
            const int score = larger(larger(c.diagonal + paired, 0), larger(c.deletion, inserted));
            columns[at] =
                (column){left, larger(c.deletion, score - deletion.open) - deletion.extend};
            inserted = larger(inserted, score - insertion.open) - insertion.extend;
            left = score;
            row_scores[row] = larger(row_scores[row], score);
            if (score > best.score)
                best = (end){score, row, at};
        }
    }
    return best;
}

static alnplug_status local_hit(const dna_pair *p, column *columns, alnplug_bwa_hit *hit) {
    int *row_scores = calloc((size_t)p->target_length, sizeof *row_scores);
    if (row_scores == NULL)
        return ALNPLUG_OUT_OF_MEMORY;
    const end best = local(p, NULL, columns, row_scores);
    *hit = (alnplug_bwa_hit){.score = best.score, .query_end = best.column, .target_end = best.row};
    if (align2_find_second(p->scoring, p->job, row_scores, hit)) {
        const end back = local(p, &best, columns, row_scores);
        hit->query_begin = best.column - back.column;
        hit->target_begin = best.row - back.row;
    }
    free(row_scores);
    return best.score < align2_ceiling(p->scoring, ((const alnplug_bwa_job *)p->job)->flags)
               ? ALNPLUG_OK
               : ALNPLUG_UNSUPPORTED;
}

static alnplug_status align(const dna_pair *p, void *hit, cigar *path) {
    column *columns = calloc((size_t)align2_columns(p->job) + 1, sizeof *columns);
    if (columns == NULL)
        return ALNPLUG_OUT_OF_MEMORY;
    alnplug_status status = ALNPLUG_OK;
    if (p->scoring->operation == ALNPLUG_BWA_EXTEND2)
        extend(p, columns, hit);
    else if (p->scoring->operation == ALNPLUG_BWA_GLOBAL2)
        status = global(p, columns, hit, path);
    else
        status = local_hit(p, columns, hit);
    free(columns);
    return status;
}

static alnplug_status run_job(task *t, uint64_t index, alnplug_message *message) {
    alnplug_bwa_job j;
    alnplug_bwa_hit hit = {.status = bwa_align_job_read(dna_request_of(t), index, &j, NULL)};
    return dna_ref_answer(t, index, (dna_call){align, &j, &hit}, message);
}

const ref_operation bwa_align_ref = {{.spec = &bwa_align_spec}, run_job};
