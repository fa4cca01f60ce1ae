/* Tracing a path back from a hit's end. */
#ifndef PAIRWISE_CPU_TRACE_H
#define PAIRWISE_CPU_TRACE_H

#include "forward.h"

/* Sets the hit's begins and its CIGAR, which lasts until the next call. `g` is the group that
 * scored the pair in the given lane, or NULL. If it kept no columns, the rows that can hold the
 * path are scored again. False if out of memory. */
bool trace(pair_work *w, const group *g, int lane, const pair *p, alnplug_hit *hit);

#endif
