/* Slices and desks are large, so an instance keeps those that it has used. The caller locks. */
#ifndef DEVICE_SPARES_H
#define DEVICE_SPARES_H

#include "slice.h"

typedef struct spares {
    slice *slices;
    desk *desks;
} spares;

/* It has no desk yet. NULL if memory has run out. */
slice *slice_new(spares *from, uint64_t begin, uint64_t end);
void slice_recycle(spares *to, slice *s);

bool slice_take_desk(spares *from, slice *s);
void slice_leave_desk(spares *to, slice *s);

void spares_free(spares *all);

#endif
