/* A host that uses CUDA itself, with a buffer in the primary context and one in a context of its
 * own. Without a real driver these calls do nothing, and all is well. */
#ifndef SOAK_NEIGHBOUR_H
#define SOAK_NEIGHBOUR_H

#include <stdbool.h>
#include <stddef.h>

/* Whether there is a card. */
bool neighbour_start(void);

/* Makes one of the two contexts current on this thread. */
void neighbour_enter(int which);

/* Whether that context is still current, and its buffer whole. */
bool neighbour_is_well(int which);

/* Of the whole card. */
size_t neighbour_used_bytes(void);

#endif
