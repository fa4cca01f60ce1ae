/* What BWA's functions do between rows, for the vector kernels. A row is a target
 * symbol, and a column a query symbol. */
#ifndef BWA_ALIGN_CPU_RULES_H
#define BWA_ALIGN_CPU_RULES_H

#include "ops/cigar.h"
#include "spec.h"

#include <stddef.h>

/* GLOBAL2. A direction has the source of the cell's score, as a CIGAR operation, and these. */
enum { DELETION_GOES_ON = 4, INSERTION_GOES_ON = 8 };

/* Cell (row, column) is at first[row * row_step + column * column_step]. */
typedef struct direction_table {
    const uint8_t *first;
    ptrdiff_t row_step, column_step;
} direction_table;

void global2_trace(const alnplug_bwa_job *j, direction_table directions, cigar *path);

/* ALIGN2. Starts the rest of a hit that has its score and ends, and finds the second best score
 * from the best of each row. Returns whether the beginning is wanted. */
bool align2_find_second(const dna_scoring *m, const alnplug_bwa_job *j, const int *row_scores,
                        alnplug_bwa_hit *hit);

#endif
