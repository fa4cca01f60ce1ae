/* Scoring a group of pairs, stripe by stripe. */
#ifndef PAIRWISE_CPU_FORWARD_H
#define PAIRWISE_CPU_FORWARD_H

#include "work.h"

typedef struct kept_column {
    int stripe; /* on its left */
    saved_column column;
} kept_column;

/* The rows that a group's sweeps take: all, unless tiers.h says otherwise. */
typedef struct tier {
    int top_row, last_row; /* the first lies above the tier */
    /* NULL, or those two rows, from the first stripe's first column on. */
    const saved_cell *top;
    saved_cell *bottom;
    cell *notes; /* NULL, or each tile's two from the tiers above */
} tier;

typedef struct group {
    pair **pairs; /* all with the same width of score */
    int count;
    bool is_wave;       /* then there is one pair */
    bool keeps_columns; /* for traceback */
    bool finds_ends;

    /* Set by group_lay_out(). */
    int columns, rows;       /* the most of any pair */
    int band_low, band_high; /* hold all their bands */
    int width, stripes;      /* a width is a multiple of the lanes */
    int tier_rows;           /* fewer than `rows` only in a wave */
    tier tier;

    /* Set by group_reserve(): a stack of stripes' last columns, as in replay.h. */
    kept_column *kept;
    int height, room;
} group;

/* Of a group that is no wave, whose targets are held a vector per row. */
int most_group_rows(const pair_work *w);

void group_lay_out(const pair_work *w, group *g);

/* The vector steps that group_forward() takes, and the memory that keeping all columns would. */
double group_cost(const pair_work *w, const group *g);
int64_t group_kept_bytes(const pair_work *w, const group *g);

/* False if out of memory. */
bool group_reserve(pair_work *w, group *g);

/* Sweeps the tier in so many stripes. If it finds ends, the pairs have them after the last tier. */
void group_forward(pair_work *w, group *g, int stripes);

/* Takes the columns right of a stripe's left edge off the stack. Returns the stripe that follows
 * the top one. */
int group_unwind(group *g, int stripe);

/* Goes on from the top of a wave's stack to the left edge of a stripe, between two rows. */
void group_restore(pair_work *w, group *g, int stripe, int first_row, int last_row);

/* Sets up w->sweep for a stripe of one pair, as a wave over the tier's rows. */
sweep *wave_for(pair_work *w, const group *g, const pair *p, int stripe);

static inline saved_column top_column(const group *g) {
    return g->height > 0 ? g->kept[g->height - 1].column : (saved_column){0};
}

static inline int first_column_of(const group *g, const pair *p, int stripe) {
    return p->columns + 1 - (g->stripes - stripe) * g->width;
}

#endif
