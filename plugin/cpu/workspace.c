#include "workspace.h"

#include "runtime/util.h"

#include <stdlib.h>

void *buffer_reserve(buffer *b, int64_t bytes) {
    if (b->data == NULL || (int64_t)b->bytes < bytes) {
        free(b->data);
        b->bytes = (size_t)round_up(bytes + bytes / 8 + 1, VECTOR_ALIGNMENT);
        b->data = aligned_alloc(VECTOR_ALIGNMENT, b->bytes);
    }
    return b->data;
}

void workspace_trim(workspace *w, int64_t keep) {
    int64_t bytes = 0;
    for (size_t i = 0; i < WORKSPACE_BUFFERS; i++)
        bytes += (int64_t)w->buffers[i].bytes;
    for (size_t i = 0; bytes > keep && i < WORKSPACE_BUFFERS; i++) {
        free(w->buffers[i].data);
        w->buffers[i] = (buffer){NULL, 0};
    }
}
