#include "workspace.h"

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
    buffer *all[] = {&w->letters, &w->columns, &w->stripes, &w->history, &w->cigar};
    const size_t count = sizeof all / sizeof all[0];
    int64_t bytes = 0;
    for (size_t i = 0; i < count; i++)
        bytes += (int64_t)all[i]->bytes;
    for (size_t i = 0; bytes > keep && i < count; i++) {
        free(all[i]->data);
        *all[i] = (buffer){NULL, 0};
    }
}
