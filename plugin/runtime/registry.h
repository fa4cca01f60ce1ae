/* The indexes and pools that a host has registered with an instance. One that is dropped lasts
 * until the batches that use it have finished. Any thread may call these functions. */
#ifndef RUNTIME_REGISTRY_H
#define RUNTIME_REGISTRY_H

#include <alnplug/plugin.h>
#include <pthread.h>
#include <stdbool.h>

typedef struct operation_spec operation_spec;

/* A family's own struct begins with it. */
typedef struct resident {
    const struct operation_table *operation;
    void *copy;        /* see load_index in operation.h */
    _Atomic int users; /* open batches, and the registry */
    struct resident *next;
} resident;

typedef struct registry {
    pthread_mutex_t lock;
    resident *first; /* newest first */
} registry;

void registry_init(registry *r);
void registry_destroy(registry *r);

/* `description` is the family's own, and `state` the backend's. */
alnplug_status registry_add(registry *r, const struct operation_table *op, void *state,
                            const void *description, alnplug_message *message);

/* Undoes the latest registry_add() of the same data. */
alnplug_status registry_drop(registry *r, const struct operation_table *op, const void *description,
                             alnplug_message *message);

typedef bool resident_test(const resident *candidate, const void *key);

/* The family's newest that passes the test, or NULL. It stays until resident_release(). */
resident *registry_find(registry *r, const operation_spec *spec, resident_test *test,
                        const void *key);

/* NULL is ignored. */
void resident_release(resident *used);

#endif
