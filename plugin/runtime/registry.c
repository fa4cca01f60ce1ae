#include "registry.h"

#include "message.h"
#include "operation.h"

#include <stdlib.h>

void registry_init(registry *r) {
    pthread_mutex_init(&r->lock, NULL);
    r->first = NULL;
}

void registry_destroy(registry *r) {
    while (r->first != NULL) {
        resident *first = r->first;
        r->first = first->next;
        resident_release(first);
    }
    pthread_mutex_destroy(&r->lock);
}

/* The caller releases *out, after a failure too. */
static alnplug_status describe(const operation_table *op, const void *description, resident **out,
                               alnplug_message *message) {
    const index_spec *index = op->spec->index;
    *out = calloc(1, index->resident_bytes);
    if (*out == NULL)
        return FAIL(message, ALNPLUG_OUT_OF_MEMORY, "out of host memory for a registered %s",
                    index->name);
    (*out)->operation = op;
    (*out)->users = 1;
    return index->read(description, *out, message);
}

alnplug_status registry_add(registry *r, const operation_table *op, void *state,
                            const void *description, alnplug_message *message) {
    resident *made;
    alnplug_status status = describe(op, description, &made, message);
    if (status == ALNPLUG_OK && op->spec->index->check != NULL)
        status = op->spec->index->check(made, message);
    if (status == ALNPLUG_OK && op->load_index != NULL)
        status = op->load_index(state, made, message);
    if (status != ALNPLUG_OK) {
        resident_release(made);
        return status;
    }
    pthread_mutex_lock(&r->lock);
    made->next = r->first;
    r->first = made;
    pthread_mutex_unlock(&r->lock);
    return ALNPLUG_OK;
}

/* With the lock held. */
static resident **link_to(registry *r, const operation_spec *spec, resident_test *test,
                          const void *key) {
    resident **link = &r->first;
    while (*link != NULL && !((*link)->operation->spec == spec && test(*link, key)))
        link = &(*link)->next;
    return link;
}

alnplug_status registry_drop(registry *r, const operation_table *op, const void *description,
                             alnplug_message *message) {
    resident *wanted;
    alnplug_status status = describe(op, description, &wanted, message);
    if (status == ALNPLUG_OK) {
        pthread_mutex_lock(&r->lock);
        resident **link = link_to(r, op->spec, op->spec->index->is_same, wanted), *found = *link;
        if (found != NULL)
            *link = found->next;
        pthread_mutex_unlock(&r->lock);
        if (found == NULL)
            status =
                FAIL(message, ALNPLUG_INVALID, "the %s is not registered", op->spec->index->name);
        resident_release(found);
    }
    resident_release(wanted);
    return status;
}

resident *registry_find(registry *r, const operation_spec *spec, resident_test *test,
                        const void *key) {
    pthread_mutex_lock(&r->lock);
    resident *found = *link_to(r, spec, test, key);
    if (found != NULL)
        found->users++;
    pthread_mutex_unlock(&r->lock);
    return found;
}

void resident_release(resident *used) {
    if (used == NULL || --used->users > 0)
        return;
    if (used->copy != NULL)
        used->operation->unload_index(used);
    free(used);
}
