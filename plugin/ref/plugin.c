/* The ref plugin: threads take the jobs of the oldest batch, one at a time. */
#include "common/instance.h"
#include "common/message.h"
#include "run.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct share {
    task *task;
    uint64_t taken, finished;
    struct share *next;
} share;

typedef struct ref {
    alnplug_instance *instance;
    pthread_mutex_t lock;
    share *first, **last; /* batches with jobs left to take */
} ref;

static alnplug_status start(alnplug_instance *instance, const options *o, void **state,
                            alnplug_message *message) {
    (void)o;
    ref *self = calloc(1, sizeof *self);
    if (self == NULL)
        return FAIL_MEMORY(message, "an instance");
    self->instance = instance;
    self->last = &self->first;
    pthread_mutex_init(&self->lock, NULL);
    *state = self;
    return ALNPLUG_OK;
}

static void stop(void *state) {
    ref *self = state;
    pthread_mutex_destroy(&self->lock);
    free(self);
}

static void describe(void *state, alnplug_description *description) {
    (void)state;
    description->device_kind = ALNPLUG_DEVICE_CPU;
    (void)snprintf(description->devices, sizeof description->devices, "CPU, scalar");
}

static alnplug_status accept(void *state, task *t, alnplug_message *message) {
    ref *self = state;
    share *s = calloc(1, sizeof *s);
    if (s == NULL)
        return FAIL_MEMORY(message, "a batch");
    s->task = t;
    pthread_mutex_lock(&self->lock);
    *self->last = s;
    self->last = &s->next;
    pthread_mutex_unlock(&self->lock);
    return ALNPLUG_OK;
}

static step_result step(void *state) {
    ref *self = state;
    pthread_mutex_lock(&self->lock);
    share *s = self->first;
    const uint64_t index = s != NULL ? s->taken++ : 0;
    if (s != NULL && s->taken == s->task->request.job_count) {
        self->first = s->next;
        if (self->first == NULL)
            self->last = &self->first;
    }
    pthread_mutex_unlock(&self->lock);
    if (s == NULL)
        return STEP_IDLE;

    task *t = s->task;
    const double began = task_clock(t);
    alnplug_message cause;
    const alnplug_status status = t->status == ALNPLUG_OK ? run_job(t, index, &cause) : ALNPLUG_OK;
    if (status != ALNPLUG_OK)
        task_fail(t, status, &cause);
    task_add_time(t, ALNPLUG_STAGE_SCORE, began);

    pthread_mutex_lock(&self->lock);
    const bool is_last = ++s->finished == t->request.job_count;
    pthread_mutex_unlock(&self->lock);
    if (is_last) {
        free(s);
        t->times.parts = 1;
        task_end_stage(t, 0, ALNPLUG_STAGE_SCORE, t->status);
        instance_finish(self->instance, t);
    }
    return STEP_WORKED;
}

static alnplug_status init(const alnplug_config *config, alnplug_instance **instance,
                           alnplug_message *message) {
    static const backend b = {NULL, start, stop, describe, accept, step};
    return instance_init(&b, config, instance, message);
}

const alnplug_plugin *alnplug_entry(uint32_t host_abi_version) {
    static const alnplug_plugin table = {INSTANCE_CALLS, .name = "ref", .init = init};
    (void)host_abi_version;
    return &table;
}
