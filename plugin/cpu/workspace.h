/* One thread's memory, kept between batches of any operation. */
#ifndef CPU_WORKSPACE_H
#define CPU_WORKSPACE_H

#include "isa.h"

#include <stddef.h>
#include <stdint.h>

#define VECTOR_ALIGNMENT 64
#define WORKSPACE_BUFFERS 8

typedef struct buffer {
    void *data;
    size_t bytes;
} buffer;

typedef struct workspace {
    struct workspace *next;
    const isa *isa;
    int64_t budget;                    /* what its buffers may keep, in all */
    buffer buffers[WORKSPACE_BUFFERS]; /* each family numbers them as it likes */
} workspace;

/* Returns at least so many aligned bytes, or NULL. Earlier contents may be lost. */
void *buffer_reserve(buffer *b, int64_t bytes);

/* Frees the buffers if they hold more than `keep` in all. */
void workspace_trim(workspace *w, int64_t keep);

#endif
