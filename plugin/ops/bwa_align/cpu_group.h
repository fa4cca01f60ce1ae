/* The interface of the vector kernels for bwa.h, which run a job in each lane. */
#ifndef BWA_ALIGN_CPU_GROUP_H
#define BWA_ALIGN_CPU_GROUP_H

#include "cpu/isa.h"
#include "cpu_rules.h"

#define BWA_MAX_LANES 32

/* Minus infinity in 16 bits, and the dearest gap symbol: two of them below it must not wrap. */
#define BWA_NEVER_16 (-28000)
#define BWA_DEAREST_16 2000

typedef struct bwa_lane {
    const alnplug_bwa_job *job;
    const uint8_t *query, *target; /* the first letters to use */
    int step;                      /* from one letter to the next: -1 on ALIGN2's way back */
    int columns, padded_columns, rows;
    int stop_score;  /* ALIGN2: no row need follow one that reaches it */
    int *row_scores; /* ALIGN2: the best of each row, or NULL */
    alnplug_bwa_hit hit;
} bwa_lane;

typedef struct bwa_group {
    const dna_scoring *scoring;
    int count;
    int columns, rows, band; /* the most of any lane */
    void *memory;            /* BWA_COLUMN_VECTORS for each column and one more */
    /* GLOBAL2: NULL, or a vector for each cell. Cell (row, column) is number row * row_step +
     * column. */
    void *directions;
    int64_t row_step;
    bwa_lane lanes[BWA_MAX_LANES];
} bwa_group;

#define BWA_COLUMN_VECTORS 4

/* Sets each lane's hit, but for the CIGAR, and in ALIGN2 only the score and the ends. */
typedef void bwa_sweeper(bwa_group *g);

#define BWA_SWEEPERS(isa) bwa_sweep_##isa##_16, bwa_sweep_##isa##_32
#define DECLARE_BWA_SWEEPERS(isa, ...) bwa_sweeper BWA_SWEEPERS(isa);
ISAS(DECLARE_BWA_SWEEPERS)

#endif
