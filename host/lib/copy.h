/* Copies of what the ABI lets a host free once a call returns, kept for a replay or a swap. */
#ifndef LIB_COPY_H
#define LIB_COPY_H

#include "helpers.h"

/* Once memory runs out, copies are NULL and `has_failed` is set. */
typedef struct arena {
    alnplug_blocks blocks;
    bool has_failed;
} arena;

/* Each takes NULL to NULL. A struct that a plugin would refuse is copied as it is. */
void *copy_bytes(arena *a, const void *bytes, size_t count);
char *copy_string(arena *a, const char *text);
alnplug_pool *copy_pool(arena *a, const alnplug_pool *pool);

/* The copy is at least as long as this build's struct. Unless `deep`, it copies only that. */
alnplug_batch *copy_batch(arena *a, const alnplug_batch *batch, bool deep);

#endif
