/* Registered pools: packed copies that stay on every card. */
#ifndef PAIRWISE_DEVICE_RESIDENT_POOL_H
#define PAIRWISE_DEVICE_RESIDENT_POOL_H

#include "device/card.h"
#include "device/pack.h"

#include <pthread.h>

/* The place of a resident pool's first symbol. */
#define RESIDENT_FIRST(log) ((uint64_t)PACK_GUARD * 8 >> (log))

typedef struct resident {
    pool pool;
    device_memory copies[MAX_DEVICES];
    int users; /* open batches, and the list */
    struct resident *next;
} resident;

/* Any thread may use it. */
typedef struct registry {
    card *cards;
    int card_count;
    pthread_mutex_t lock;
    resident *first;
} registry;

alnplug_status registry_add(registry *r, const alnplug_pool *in, const char *letters,
                            alnplug_message *message);
alnplug_status registry_drop(registry *r, const alnplug_pool *in, alnplug_message *message);
void registry_clear(registry *r);

/* The copy of a pool, or NULL. It stays until registry_release(), which accepts NULL. */
resident *registry_find(registry *r, const pool *p);
void registry_release(registry *r, resident *copy);

#endif
