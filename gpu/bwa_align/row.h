/* One row of one of BWA's functions, 32 columns at a time; alnplug/bwa.h defines each. An insertion
 * is the only thing that passes along a row, and it is a running maximum. */
#ifndef GPU_BWA_ALIGN_ROW_H
#define GPU_BWA_ALIGN_ROW_H

#include "gpu/dna_pair/walk.h"
#include "layout.h"

#define BWA_NEVER (-(1 << 30))

enum { BWA_EXTEND2, BWA_GLOBAL2, BWA_ALIGN2 };
enum { BWA_DELETION_GOES_ON = 4, BWA_INSERTION_GOES_ON = 8 };

typedef struct bwa_column {
    int32_t diagonal, deletion;
} bwa_column;

typedef struct bwa_table {
    int operation; /* a constant */
    GLOBAL int8_t *matrix;
    GLOBAL bwa_column *columns;
    GLOBAL int32_t *row_scores;
    GLOBAL uint8_t *query, *target;
} bwa_table;

typedef struct bwa_row {
    int begin, end;
    int target_letter;
    int query_origin, query_step; /* where column 0's letter is, and each next one */
    int left;                     /* the score before `begin`, and afterwards the last */
    GLOBAL uint8_t *directions;   /* by column, or NULL */
    /* Each lane's own. Among equal scores the column is the last, but the first in ALIGN2. */
    int best, best_column;
    int first_alive, last_alive;
} bwa_row;

DEVICE bwa_row row_of(const bwa_table *t, int row, int begin, int end, int left) {
    const bwa_row r = {begin, end, t->target[row], 0, 1, left, NULL, 0, -1, end, -1};
    return r;
}

/* The maximum over this lane and those below it. */
DEVICE int running_max(const context *c, int value) {
    UNROLL
    for (int distance = 1; distance < GPU_WARP; distance *= 2)
        value = imax(value, (int)warp_up(c, (uint32_t)value, distance, GPU_WARP));
    return value;
}

DEVICE int from_lane_below(const context *c, int value, int for_first) {
    const int below = (int)warp_up(c, (uint32_t)value, 1, GPU_WARP);
    return warp_lane() == 0 ? for_first : below;
}

DEVICE void sweep_row(const context *c, const gpu_bwa_job *e, const bwa_table *t, bwa_row *r) {
    const alnplug_gap deletion = c->params->gaps[0], insertion = c->params->gaps[1];
    const int floor = t->operation == BWA_GLOBAL2 ? BWA_NEVER : 0;
    GLOBAL const int8_t *scores = t->matrix + r->target_letter * 5L;
    int carried = floor; /* the insertion that reaches the first lane */
    NO_UNROLL
    for (int first = r->begin; first < r->end; first += GPU_WARP) {
        const int at = imin(first + warp_lane(), r->end - 1);
        const bool is_real = first + warp_lane() < r->end;
        const bwa_column old = t->columns[is_real ? at : r->end];
        int paired = old.diagonal;
        if (t->operation == BWA_ALIGN2 ? at < e->pair.query_length
                                       : t->operation == BWA_GLOBAL2 || paired > 0)
            paired += scores[t->query[r->query_origin + at * r->query_step]];
        const int unless_inserted = imax(imax(paired, old.deletion), floor);
        const int opener = t->operation == BWA_ALIGN2 ? unless_inserted : paired;
        const int slope = warp_lane() * insertion.extend;
        const int onward = imax(running_max(c, opener - insertion.open + slope), carried) - slope -
                           insertion.extend;
        const int inserted = from_lane_below(c, onward, carried);
        const int score = imax(unless_inserted, inserted);
        const int deleted = (t->operation == BWA_ALIGN2 ? score : paired) - deletion.open;
        const bwa_column next = {from_lane_below(c, score, r->left),
                                 imax(imax(old.deletion, deleted) - deletion.extend, floor)};
        carried = warp_read_int(c, onward, GPU_WARP - 1);
        r->left = warp_read_int(c, score, imin(r->end - first, GPU_WARP) - 1);
        if (!is_real)
            continue;
        t->columns[at] = next;
        if (t->operation == BWA_ALIGN2 ? score > r->best : score >= r->best) {
            r->best = score;
            r->best_column = at;
        }
        if (t->operation == BWA_EXTEND2 && (next.diagonal | next.deletion) != 0) {
            r->first_alive = imin(r->first_alive, at);
            r->last_alive = at;
        }
        if (t->operation == BWA_GLOBAL2 && r->directions != NULL)
            r->directions[at] =
                (uint8_t)((score == paired         ? ALNPLUG_CIGAR_M
                           : score == old.deletion ? ALNPLUG_CIGAR_D
                                                   : ALNPLUG_CIGAR_I) |
                          (old.deletion > deleted ? BWA_DELETION_GOES_ON : 0) |
                          (inserted > paired - insertion.open ? BWA_INSERTION_GOES_ON : 0));
    }
    warp_sync(c);
    if (warp_lane() == 0) {
        const bwa_column beyond = {r->left, floor};
        t->columns[r->end] = beyond;
    }
    warp_sync(c);
}

#endif
