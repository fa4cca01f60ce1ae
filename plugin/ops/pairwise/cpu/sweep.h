/* The vector kernel's interface. A sweep takes one stripe of columns down the rows, with a tile of
 * the matrix in each lane of a vector. The tiles are either the same stripe of different pairs, or,
 * in a wave, neighbouring parts of one pair's stripe, each a row behind the one on its left.
 *
 * Stripes are laid from the query's end, so the last tile's last column is the query's last. The
 * first holds column 0 and, left of it, padding that scores 0, from which the recurrence itself
 * yields column 0. */
#ifndef PAIRWISE_CPU_SWEEP_H
#define PAIRWISE_CPU_SWEEP_H

#include "cpu/workspace.h"
#include "pair.h"

#include <stddef.h>

#define MAX_LANES 64
#define MAX_TILE_COLUMNS 128

/* Minus infinity in 16 bits, and the dearest gap symbol: two of them below it must not wrap. */
#define NEVER_16 (-28000)
#define DEAREST_16 2000

/* Scores in memory have 1, 2 or 4 bytes. Those of one byte are local, and are stored from -128,
 * so that saturation is the floor at 0. */
typedef struct storage {
    int bytes, offset;
} storage;

static inline storage storage_for(int bytes) {
    return (storage){bytes, bytes == 1 ? INT8_MIN : 0};
}

static inline int stored_score(storage s, const void *scores, ptrdiff_t index) {
    return (s.bytes == 1   ? ((const int8_t *)scores)[index]
            : s.bytes == 2 ? ((const int16_t *)scores)[index]
                           : ((const int32_t *)scores)[index]) -
           s.offset;
}

/* A stripe's last column: H and then each piece's I, for each row. A wave has one of each, and
 * otherwise there is a vector. */
typedef struct saved_column {
    void *scores; /* NULL if there is none */
    int first_row, last_row;
    int stride; /* scores from one to the next of the same pair */
} saved_column;

/* Of a row between two tiers: H and each piece's D. */
typedef struct saved_cell {
    int h, deletion[2];
} saved_cell;

typedef struct tile {
    const pair *pair; /* NULL in a lane with no work */
    int first_column;
    /* If the sweep takes notes: the best cell that ends a path, which must beat the score that it
     * has at first; and the best cell of the last column that counts. */
    cell best, last;
} tile;

/* What a sweep under a matrix prepares for its rows; see lookup.h. */
typedef struct matrix_lookup {
    _Alignas(VECTOR_ALIGNMENT) uint8_t indexes[MAX_TILE_COLUMNS][2][MAX_LANES];
    int8_t by_target[MAX_LETTERS][MAX_LETTERS];
} matrix_lookup;

typedef struct sweep {
    const pairwise_request *request;
    bool is_wave, takes_notes;
    int columns; /* of a tile */
    int first_row, last_row;
    saved_column left, right; /* they may be the same memory */
    /* NULL, or for a wave: the row above the first, which has a cell left of the stripe too, and
     * room for the last row. */
    const saved_cell *top;
    saved_cell *bottom;
    const void *letters; /* unless a wave: a vector of target letters for each row */
    matrix_lookup *lookup;
    /* NULL, or room for H: for each step, after one for the rows above, a vector per column. */
    void *history;
    /* NULL, or a wave's state before every `interval` steps, which is a multiple of 64. A sweep
     * from step 0 without a history saves them. One from a later `first_step` begins with one. */
    void *checkpoints;
    int interval, first_step, end_step; /* an end of 0 is that of the rows */
    tile tiles[MAX_LANES];
} sweep;

/* A checkpoint has a vector for each column's H, then for each D of each piece, and then these. */
#define CHECKPOINT_EDGES 4
#define CHECKPOINT_VECTORS(columns) (3 * (ptrdiff_t)(columns) + CHECKPOINT_EDGES)

typedef void sweeper(sweep *s);

/* By the bytes of a score, halved. */
#define SWEEPERS(isa) sweep_##isa##_8, sweep_##isa##_16, sweep_##isa##_32
#define DECLARE_SWEEPERS(isa, ...) sweeper SWEEPERS(isa);
ISAS(DECLARE_SWEEPERS)

#endif
