/* Slices, their plan scratch and volumes are large, so an instance keeps those that it has used.
 * The caller locks. */
#ifndef PAIRWISE_DEVICE_FREE_LIST_H
#define PAIRWISE_DEVICE_FREE_LIST_H

#include "slice.h"

typedef struct free_list {
    slice *slices;
    plan_scratch *scratches;
    uint8_t *volume_data;
    size_t volume_room;
} free_list;

/* It has no scratch yet. NULL if memory has run out. */
slice *slice_new(free_list *from, uint64_t begin, uint64_t end);
void slice_recycle(free_list *to, slice *s);

bool slice_take_scratch(free_list *from, slice *s);
void slice_return_scratch(free_list *to, slice *s);

/* Gives the larger of the two buffers to the volume if it `takes`, and else to the list. */
void volume_trade(free_list *list, volume *v, bool takes);

void free_list_clear(free_list *all);

#endif
