#include "copy.h"

#define MOST_QUALITIES 256
#define MOST_LETTERS 32

/* Zeroes follow the copy, up to `room`. */
static void *copy_into(arena *a, const void *bytes, size_t count, size_t room) {
    if (bytes == NULL)
        return NULL;
    room = room > count ? room : count;
    void *copy = alnplug_blocks_allocate(&a->blocks, room);
    a->has_failed |= copy == NULL;
    return copy == NULL ? NULL : memcpy(memset(copy, 0, room), bytes, count);
}

void *copy_bytes(arena *a, const void *bytes, size_t count) {
    return copy_into(a, bytes, count, count);
}

char *copy_string(arena *a, const char *text) {
    return text != NULL ? copy_bytes(a, text, strlen(text) + 1) : NULL;
}

/* Fields that the original is too short for read as zero in the copy. */
static void *copy_struct(arena *a, const void *sized, size_t known) {
    const size_t size = sized != NULL ? *(const uint32_t *)sized : 0;
    return copy_into(a, sized, size < sizeof(uint32_t) ? sizeof(uint32_t) : size, known);
}

alnplug_pool *copy_pool(arena *a, const alnplug_pool *pool) {
    alnplug_pool *copy = copy_struct(a, pool, sizeof *copy);
    if (copy != NULL && copy->size % 8 == 0 && copy->letters != NULL)
        copy->letters = copy_into(a, copy->letters, strnlen(copy->letters, 256), 257);
    return copy;
}

static alnplug_scoring *copy_scoring(arena *a, const alnplug_scoring *scoring) {
    alnplug_scoring *copy = copy_struct(a, scoring, sizeof *copy);
    if (copy == NULL || copy->size % 8 != 0)
        return copy;
    const size_t qualities = copy->quality_count <= MOST_QUALITIES ? copy->quality_count : 0;
    const size_t letters = copy->alphabet != NULL ? strlen(copy->alphabet) : 0;
    copy->quality_match = copy_bytes(a, copy->quality_match, qualities);
    copy->quality_mismatch = copy_bytes(a, copy->quality_mismatch, qualities);
    copy->alphabet = copy_string(a, copy->alphabet);
    copy->matrix = copy_bytes(a, copy->matrix, letters <= MOST_LETTERS ? letters * letters : 0);
    return copy;
}

alnplug_batch *copy_batch(arena *a, const alnplug_batch *batch, bool deep) {
    alnplug_batch *copy = copy_struct(a, batch, sizeof *copy);
    if (copy == NULL)
        return NULL;
    if (copy->size < sizeof *copy)
        copy->size = sizeof *copy;
    if (!deep)
        return copy;
    alnplug_params *params = copy_struct(a, copy->params, sizeof *params);
    copy->params = params;
    copy->queries = copy_pool(a, copy->queries);
    copy->targets = copy_pool(a, copy->targets);
    if (params != NULL && params->size % 8 == 0 &&
        (copy->operation == ALNPLUG_ALIGN || copy->operation == ALNPLUG_SEARCH))
        params->scoring = copy_scoring(a, params->scoring);
    return copy;
}
