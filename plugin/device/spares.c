#include "spares.h"

#include <stdlib.h>

slice *slice_new(spares *from, uint64_t begin, uint64_t end) {
    slice *s = from->slices;
    if (s != NULL)
        from->slices = s->next;
    else if ((s = malloc(sizeof *s)) == NULL)
        return NULL;
    s->begin = begin;
    s->end = end;
    s->desk = NULL;
    return s;
}

void slice_recycle(spares *to, slice *s) {
    slice_leave_desk(to, s);
    s->next = to->slices;
    to->slices = s;
}

bool slice_take_desk(spares *from, slice *s) {
    s->desk = from->desks;
    if (s->desk != NULL)
        from->desks = s->desk->next;
    else
        s->desk = malloc(sizeof *s->desk);
    return s->desk != NULL;
}

void slice_leave_desk(spares *to, slice *s) {
    if (s->desk == NULL)
        return;
    s->desk->next = to->desks;
    to->desks = s->desk;
    s->desk = NULL;
}

void spares_free(spares *all) {
    for (slice *s; (s = all->slices) != NULL; free(s))
        all->slices = s->next;
    for (desk *d; (d = all->desks) != NULL; free(d))
        all->desks = d->next;
}
