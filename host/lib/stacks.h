/* The stacks of one thread's fibers. A session keeps them between loops, since touching new ones is
 * slow. */
#ifndef LIB_STACKS_H
#define LIB_STACKS_H

#include <alnplug/host.h>

typedef struct stacks {
    char *memory;
    size_t bytes;
    struct stacks *next;
} stacks;

/* At least so many bytes, or NULL. */
stacks *stacks_take(alnplug_session *s, size_t bytes);
void stacks_keep(alnplug_session *s, stacks *used);
void stacks_free_all(alnplug_session *s);

#endif
