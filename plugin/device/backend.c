/* The backend of a GPU plugin: it opens the cards, and gives each task to its family's scheduler.
 */
#include "operation.h"
#include "runtime/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct started {
    const scheduler *scheduler;
    void *state;
} started;

typedef struct gpu_instance {
    card_set set; /* first, so that the state is both */
    started schedulers[DEVICE_MODULES];
    int scheduler_count;
} gpu_instance;

static const device_operation *operation_at(int index) {
    return (const device_operation *)plugin_operations[index];
}

/* NULL if it has not started. */
static void *state_of(const gpu_instance *self, const scheduler *wanted) {
    for (int i = 0; i < self->scheduler_count; i++)
        if (self->schedulers[i].scheduler == wanted)
            return self->schedulers[i].state;
    return NULL;
}

static alnplug_status start(alnplug_instance *instance, const options *o, void **state,
                            alnplug_message *message) {
    gpu_instance *self = calloc(1, sizeof *self);
    if (self == NULL)
        return FAIL_MEMORY(message, "an instance");
    *state = self;
    self->set.instance = instance;
    const kernel_module *modules[DEVICE_MODULES + 1] = {0};
    for (int i = 0; operation_at(i) != NULL; i++)
        modules[i] = operation_at(i)->kernels;
    TRY(card_set_open(&self->set, o, modules, message));
    for (int i = 0; operation_at(i) != NULL; i++) {
        const scheduler *wanted = operation_at(i)->scheduler;
        if (state_of(self, wanted) != NULL)
            continue;
        const started made = {wanted, wanted->start(&self->set)};
        if (made.state == NULL)
            return FAIL_MEMORY(message, "an instance");
        self->schedulers[self->scheduler_count++] = made;
    }
    return ALNPLUG_OK;
}

static void stop(void *state) {
    gpu_instance *self = state;
    for (int i = 0; i < self->scheduler_count; i++)
        self->schedulers[i].scheduler->stop(self->schedulers[i].state);
    card_set_close(&self->set);
    free(self);
}

static void describe(void *state, alnplug_description *out) {
    const card_set *set = state;
    out->device_kind = set->cards[0].info.is_gpu ? ALNPLUG_DEVICE_GPU : ALNPLUG_DEVICE_CPU;
    for (int i = 0; i < set->count; i++) {
        const size_t used = strlen(out->devices);
        (void)snprintf(out->devices + used, sizeof out->devices - used, "%s%s", i > 0 ? " + " : "",
                       set->cards[i].info.name);
    }
}

static alnplug_status accept_task(void *state, task *t, alnplug_message *message) {
    card_set *set = state;
    const scheduler *taker = device_operation_of(t)->scheduler;
    pthread_mutex_lock(&set->lock);
    const alnplug_status status = set->is_lost
                                      ? FAIL(message, ALNPLUG_DEVICE_LOST, "%s", set->loss.text)
                                      : taker->accept(state_of(state, taker), t, message);
    if (status == ALNPLUG_OK) {
        t->next_in_backend = set->tasks;
        set->tasks = t;
    }
    pthread_mutex_unlock(&set->lock);
    return status;
}

/* Freeing may wait for the device, so it is done without the lock. */
static bool try_reclaim(card_set *set, card *c) {
    lease *l = budget_reclaim(&c->budget);
    if (l == NULL)
        return false;
    pthread_mutex_unlock(&set->lock);
    for (int i = 0; i < LEASE_BUFFERS && l->buffers[i] != NULL; i++)
        card_trim(c, l->buffers[i], 0);
    pthread_mutex_lock(&set->lock);
    lease_return(l);
    return true;
}

static bool has_waiter(const card_set *set) {
    bool has = false;
    for (int i = 0; i < set->count; i++)
        has |= set->cards[i].budget.waiter != NULL;
    return has;
}

static step_result step(void *state) {
    gpu_instance *self = state;
    card_set *set = &self->set;
    bool has_worked = false, must_watch = false;
    pthread_mutex_lock(&set->lock);
    for (const started *s = self->schedulers; s < self->schedulers + self->scheduler_count; s++) {
        const step_result result = s->scheduler->step(s->state);
        must_watch |= has_waiter(set); /* if it goes now, those behind it must ask again */
        for (int i = 0; result != STEP_WORKED && i < set->count; i++)
            budget_check_waiter(&set->cards[i].budget, s->state);
        has_worked |= result == STEP_WORKED;
        must_watch |= result == STEP_WATCH;
    }
    for (int i = 0; i < set->count; i++)
        has_worked |= try_reclaim(set, &set->cards[i]);
    pthread_mutex_unlock(&set->lock);
    return has_worked ? STEP_WORKED : must_watch ? STEP_WATCH : STEP_IDLE;
}

static pace pace_of(const task *t) {
    const device_operation *op = device_operation_of(t);
    return op->is_brief != NULL && op->is_brief(t->request) ? PACE_BRIEF : PACE_QUEUED;
}

backend plugin_backend(void) {
    return (backend){.choices = device_choices,
                     .can_decline = true,
                     .start = start,
                     .stop = stop,
                     .describe = describe,
                     .accept = accept_task,
                     .step = step,
                     .pace_of = pace_of};
}
