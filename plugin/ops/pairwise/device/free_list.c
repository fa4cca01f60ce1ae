#include "free_list.h"

#include <stdlib.h>

slice *slice_new(free_list *from, uint64_t begin, uint64_t end) {
    slice *s = from->slices;
    if (s != NULL)
        from->slices = s->next;
    else if ((s = malloc(sizeof *s)) == NULL)
        return NULL;
    s->begin = begin;
    s->end = end;
    s->scratch = NULL;
    return s;
}

void slice_recycle(free_list *to, slice *s) {
    slice_return_scratch(to, s);
    s->next = to->slices;
    to->slices = s;
}

bool slice_take_scratch(free_list *from, slice *s) {
    s->scratch = from->scratches;
    if (s->scratch != NULL)
        from->scratches = s->scratch->next;
    else
        s->scratch = malloc(sizeof *s->scratch);
    return s->scratch != NULL;
}

void slice_return_scratch(free_list *to, slice *s) {
    if (s->scratch == NULL)
        return;
    s->scratch->next = to->scratches;
    to->scratches = s->scratch;
    s->scratch = NULL;
}

void volume_trade(free_list *list, volume *v, bool takes) {
    if (takes != (list->volume_room > v->room))
        return;
    const volume before = *v;
    v->data = list->volume_data;
    v->room = list->volume_room;
    list->volume_data = before.data;
    list->volume_room = before.room;
}

void free_list_clear(free_list *all) {
    free(all->volume_data);
    for (slice *s; (s = all->slices) != NULL; free(s))
        all->slices = s->next;
    for (plan_scratch *d; (d = all->scratches) != NULL; free(d))
        all->scratches = d->next;
}
