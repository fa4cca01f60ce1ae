#include "cpu_rules.h"

#include "runtime/util.h"

#include <stdlib.h>

void global2_trace(const alnplug_bwa_job *j, direction_table directions, cigar *path) {
    int row = (int)j->target.length - 1, column = (int)j->query.length - 1;
    for (uint32_t state = ALNPLUG_CIGAR_M; row >= 0 && column >= 0;) {
        const uint8_t direction =
            directions.first[row * directions.row_step + column * directions.column_step];
        if (state == ALNPLUG_CIGAR_M)
            state = direction & 3;
        else if (!(direction & (state == ALNPLUG_CIGAR_D ? DELETION_GOES_ON : INSERTION_GOES_ON)))
            state = ALNPLUG_CIGAR_M;
        cigar_add(path, state, 1);
        row -= state != ALNPLUG_CIGAR_I;
        column -= state != ALNPLUG_CIGAR_D;
    }
    cigar_add(path, ALNPLUG_CIGAR_D, row + 1);
    cigar_add(path, ALNPLUG_CIGAR_I, column + 1);
    cigar_turn(path);
}

/* A row that reaches the threshold is a peak, unless the row before it is a peak at least as high.
 * Then a higher next row takes the peak's place. The second best is the first highest peak that is
 * too far from the end to be a part of the best path. */
bool align2_find_second(const dna_scoring *m, const alnplug_bwa_job *j, const int *row_scores,
                        alnplug_bwa_hit *hit) {
    hit->query_begin = hit->target_begin = hit->second_score = hit->second_target_end = -1;
    const int rows = j->flags & ALNPLUG_BWA_SECOND ? (int)j->target.length : 0;
    const int reach = (int)divide_up(hit->score, m->highest);
    for (int row = 0; row < rows; row++) {
        if (row_scores[row] < j->min_score)
            continue;
        while (row + 1 < rows && row_scores[row + 1] > row_scores[row])
            row++;
        if (abs(row - hit->target_end) > reach && row_scores[row] > hit->second_score) {
            hit->second_score = row_scores[row];
            hit->second_target_end = row;
        }
        row++;
    }
    return j->flags & ALNPLUG_BWA_BEGINS && hit->score >= j->min_score;
}
