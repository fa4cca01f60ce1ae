#include "stacks.h"

#include "session.h"

#include <stdlib.h>
#include <sys/mman.h>

static stacks *take_spare(alnplug_session *s) {
    pthread_mutex_lock(&s->lock);
    stacks *spare = s->spare_stacks;
    if (spare != NULL)
        s->spare_stacks = spare->next;
    pthread_mutex_unlock(&s->lock);
    return spare;
}

static void stacks_free(stacks *unused) {
    munmap(unused->memory, unused->bytes);
    free(unused);
}

stacks *stacks_take(alnplug_session *s, size_t bytes) {
    stacks *taken = take_spare(s);
    if (taken != NULL && taken->bytes >= bytes)
        return taken;
    if (taken != NULL)
        stacks_free(taken);
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (memory == MAP_FAILED)
        return NULL;
    (void)madvise(memory, bytes, MADV_NOHUGEPAGE);
    if ((taken = malloc(sizeof *taken)) != NULL)
        *taken = (stacks){memory, bytes, NULL};
    else
        munmap(memory, bytes);
    return taken;
}

void stacks_keep(alnplug_session *s, stacks *used) {
    pthread_mutex_lock(&s->lock);
    used->next = s->spare_stacks;
    s->spare_stacks = used;
    pthread_mutex_unlock(&s->lock);
}

void stacks_free_all(alnplug_session *s) {
    for (stacks *spare; (spare = take_spare(s)) != NULL;)
        stacks_free(spare);
}
