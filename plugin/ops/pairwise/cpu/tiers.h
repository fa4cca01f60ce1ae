/* A pair whose columns are too tall for the budget is swept in tiers of rows. Each tier begins from
 * the last row of the one above, so memory follows the query's length, and not the target's. */
#ifndef PAIRWISE_CPU_TIERS_H
#define PAIRWISE_CPU_TIERS_H

#include "forward.h"

/* A stack of tiers' top rows, as in replay.h. */
typedef struct tiers {
    group *group;
    int64_t cells;     /* of a row */
    saved_cell *spare; /* one row, and the stack's follow */
    int *numbers;      /* of the tiers that those lie above */
    int height, room;
} tiers;

/* Finds the ends of any group's pairs. These two are false if out of memory. */
bool group_score(pair_work *w, group *g);
bool tiers_reserve(pair_work *w, group *g, tiers *t);

/* Sets the group to the tier that holds a row, with no column kept. Only so many stripes will be
 * swept, and later calls go neither lower nor further right. */
void tiers_enter(pair_work *w, tiers *t, int row, int stripes);

#endif
