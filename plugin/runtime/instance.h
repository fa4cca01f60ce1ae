/* The ABI's calls, for every bundled plugin: checks, tickets and hooks. A backend does the work. */
#ifndef RUNTIME_INSTANCE_H
#define RUNTIME_INSTANCE_H

#include "options.h"
#include "task.h"
#include "workers.h"

/* How a task starts. */
typedef enum pace {
    PACE_QUEUED,
    PACE_BRIEF,  /* submit takes the first steps itself, and wakes only one worker */
    PACE_AT_ONCE /* it takes less time than waking a worker, so all of it runs inside submit */
} pace;

/* All but start and stop are called from many threads at once. */
typedef struct backend {
    const choice *choices; /* its own options, or NULL */
    bool can_decline;      /* then the plugin has the budget extension */
    /* If this sets *state, stop is called even after a failure. */
    alnplug_status (*start)(alnplug_instance *instance, const options *o, void **state,
                            alnplug_message *message);
    void (*stop)(void *state);
    /* Sets the device's kind and names. */
    void (*describe)(void *state, alnplug_description *description);
    /* Queues a task that has jobs, and returns at once, since the instance is locked meanwhile.
     * The task ends with instance_finish(). */
    alnplug_status (*accept)(void *state, task *t, alnplug_message *message);
    /* Does one short piece of work, if there is any, and waits for nothing. */
    step_result (*step)(void *state);
    /* NULL if every task is queued. */
    pace (*pace_of)(const task *t);
    void (*run_at_once)(void *state, task *t); /* needed only with PACE_AT_ONCE */
} backend;

/* Each plugin defines it. */
backend plugin_backend(void);

/* For backends, with none of their locks held. */
void instance_wake(alnplug_instance *instance);
void instance_finish(alnplug_instance *instance, task *t);

registry *instance_registry(alnplug_instance *instance);

/* For the calls by which a family registers and drops its index. */
alnplug_status instance_register(alnplug_instance *instance, const operation_spec *spec,
                                 const void *description, alnplug_message *message);
alnplug_status instance_drop(alnplug_instance *instance, const operation_spec *spec,
                             const void *description, alnplug_message *message);

/* For a plugin's table. */
alnplug_status instance_init(const alnplug_config *config, alnplug_instance **instance,
                             alnplug_message *message);
alnplug_status instance_submit(alnplug_instance *instance, const alnplug_batch *batch,
                               alnplug_ticket *ticket, alnplug_message *message);
alnplug_status instance_poll(alnplug_instance *instance, alnplug_ticket ticket,
                             int64_t microseconds, alnplug_completion *completion,
                             alnplug_message *message);
void instance_fini(alnplug_instance *instance);
alnplug_status instance_describe(alnplug_instance *instance, alnplug_description *description,
                                 alnplug_message *message);
const void *instance_extension(const char *name, uint32_t version);

#define INSTANCE_CALLS                                                                             \
    .size = sizeof(alnplug_plugin), .abi_version = ALNPLUG_ABI_VERSION,                            \
    .version = PACKAGE_VERSION, .init = instance_init, .submit = instance_submit,                  \
    .poll = instance_poll, .fini = instance_fini, .describe = instance_describe,                   \
    .extension = instance_extension

#endif
