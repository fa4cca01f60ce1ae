#include "instance.h"

#include "message.h"
#include "sized.h"
#include "util.h"

#include <alnplug/budget.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MAX_TICKETS 256

struct alnplug_instance {
    backend backend;
    registry indexes;
    workers workers; /* its lock guards the rest */
    pid_t process;
    int64_t thread_memory;
    void *(*allocate)(void *batch_context, uint64_t bytes);
    alnplug_hooks hooks;
    bool may_decline;
    task *tasks; /* open tickets, oldest first */
    int task_count;
    alnplug_ticket last_ticket;
};

/* What a waiting caller looks for. */
typedef struct lookout {
    alnplug_instance *instance;
    alnplug_ticket ticket;
    task **found;
} lookout;

/* Fails for a NULL instance, and in a child of fork. */
static alnplug_status instance_check(const alnplug_instance *instance, alnplug_message *message) {
    if (instance == NULL)
        return FAIL(message, ALNPLUG_INVALID, "the instance is NULL");
    if (instance->process != getpid())
        return FAIL(message, ALNPLUG_DEVICE_LOST,
                    "the instance was started before a fork, in another process");
    return ALNPLUG_OK;
}

registry *instance_registry(alnplug_instance *instance) {
    return &instance->indexes;
}

/* NULL unless the plugin has it. */
static const operation_table *operation_numbered(uint32_t number) {
    const operation_table *const *op = plugin_operations;
    while (*op != NULL &&
           (number < (*op)->spec->first_operation || number > (*op)->spec->last_operation))
        op++;
    return *op;
}

alnplug_status instance_register(alnplug_instance *instance, const operation_spec *spec,
                                 const void *description, alnplug_message *message) {
    TRY(instance_check(instance, message));
    return registry_add(&instance->indexes, operation_numbered(spec->first_operation),
                        instance->workers.state, description, message);
}

alnplug_status instance_drop(alnplug_instance *instance, const operation_spec *spec,
                             const void *description, alnplug_message *message) {
    TRY(instance_check(instance, message));
    return registry_drop(&instance->indexes, operation_numbered(spec->first_operation), description,
                         message);
}

void instance_wake(alnplug_instance *instance) {
    workers_wake(&instance->workers);
}

static void task_free(task *t) {
    pthread_mutex_destroy(&t->lock);
    free(t);
}

/* Takes a task off the list, with the lock held. */
static task *unlink_task(alnplug_instance *instance, task **link) {
    task *t = *link;
    *link = t->next;
    instance->task_count--;
    workers_announce(&instance->workers);
    return t;
}

static void free_instance(alnplug_instance *instance) {
    workers_stop(&instance->workers);
    registry_destroy(&instance->indexes);
    if (instance->workers.state != NULL)
        instance->backend.stop(instance->workers.state);
    while (instance->tasks != NULL) {
        task *t = instance->tasks;
        instance->tasks = t->next;
        task_free(t);
    }
    free(instance);
}

alnplug_status instance_init(const alnplug_config *config, alnplug_instance **instance,
                             alnplug_message *message) {
    if (instance == NULL)
        return FAIL(message, ALNPLUG_INVALID, "init has nowhere to put the instance");
    *instance = NULL;
    alnplug_config in;
    TRY(sized_read(LAYOUT_THROUGH(alnplug_config, allocate), &in, config, message));
    if (in.reserved != 0)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "alnplug_config.reserved is not zero");
    const backend b = plugin_backend();
    options o;
    TRY(options_parse(in.options, b.choices, &o, message));
    alnplug_instance *made = calloc(1, sizeof *made);
    if (made == NULL)
        return FAIL_MEMORY(message, "an instance");
    made->backend = b;
    registry_init(&made->indexes);
    made->process = getpid();
    made->thread_memory = o.memory / (o.threads + 1); /* with a caller that waits */
    made->allocate = in.allocate;
    made->workers.step = b.step;
    workers_init(&made->workers);
    alnplug_status status = b.start(made, &o, &made->workers.state, message);
    if (status == ALNPLUG_OK)
        status = workers_start(&made->workers, o.threads, message);
    if (status == ALNPLUG_OK)
        *instance = made;
    else
        free_instance(made);
    return status;
}

void instance_finish(alnplug_instance *instance, task *t) {
    if (t->status == ALNPLUG_OK && t->refused_count > 0)
        t->request->spec->explain(t->request, t->first_refused, &t->message);
    resident_release(t->request->index);
    if (t->status == ALNPLUG_OK && t->hooks.on_times != NULL) {
        t->times.size = sizeof t->times;
        t->times.ticket = t->ticket;
        t->times.batch_context = t->request->context;
        t->hooks.on_times(t->hooks.context, &t->times);
    }
    pthread_mutex_lock(&instance->workers.lock);
    t->is_finished = true;
    workers_announce(&instance->workers);
    pthread_mutex_unlock(&instance->workers.lock);
}

/* Opens the task's ticket and, if it `queues`, hands it to the backend; or does neither. */
static alnplug_status open_ticket(alnplug_instance *instance, task *t, bool queues,
                                  alnplug_ticket *ticket, alnplug_message *message) {
    if (instance->task_count == MAX_TICKETS)
        return FAIL(message, ALNPLUG_BUSY, "%d tickets are open; poll one first", MAX_TICKETS);
    t->ticket = ++instance->last_ticket;
    t->hooks = instance->hooks;
    t->may_decline = instance->may_decline;
    if (queues)
        TRY(instance->backend.accept(instance->workers.state, t, message));
    task **last = &instance->tasks;
    while (*last != NULL)
        last = &(*last)->next;
    *last = t;
    instance->task_count++;
    *ticket = t->ticket;
    return ALNPLUG_OK;
}

/* Reads the batch into the memory that follows the task. */
static alnplug_status task_read(alnplug_instance *instance, const alnplug_batch *batch, task *t,
                                alnplug_message *message) {
    const operation_table *op = t->operation;
    request *r = (request *)(t + 1);
    t->request = r;
    t->allocate = instance->allocate;
    t->thread_memory = instance->thread_memory;
    TRY(request_read(op->spec, batch, &instance->indexes, r, message));
    if (r->block_contents != NULL && t->allocate == NULL)
        return FAIL(message, ALNPLUG_INVALID, "%s need alnplug_config.allocate", r->block_contents);
    for (uint64_t i = 0; op->spec->job_cost != NULL && i < r->job_count; i++)
        t->largest_job = max64(t->largest_job, op->spec->job_cost(r, i));
    return r->job_count > 0 && op->admit != NULL ? op->admit(r, message) : ALNPLUG_OK;
}

/* After a success the task is no longer the caller's. */
static alnplug_status start_task(alnplug_instance *instance, task *t, alnplug_ticket *ticket,
                                 alnplug_message *message) {
    const backend *b = &instance->backend;
    const bool is_empty = t->request->job_count == 0;
    const pace start = is_empty ? PACE_AT_ONCE : b->pace_of != NULL ? b->pace_of(t) : PACE_QUEUED;
    pthread_mutex_lock(&instance->workers.lock);
    const alnplug_status status = open_ticket(instance, t, start != PACE_AT_ONCE, ticket, message);
    pthread_mutex_unlock(&instance->workers.lock);
    TRY(status);
    if (is_empty)
        instance_finish(instance, t);
    else if (start == PACE_AT_ONCE)
        b->run_at_once(instance->workers.state, t);
    else
        workers_start_work(&instance->workers, start == PACE_BRIEF);
    return ALNPLUG_OK;
}

alnplug_status instance_submit(alnplug_instance *instance, const alnplug_batch *batch,
                               alnplug_ticket *ticket, alnplug_message *message) {
    TRY(instance_check(instance, message));
    if (ticket == NULL)
        return FAIL(message, ALNPLUG_INVALID, "submit has nowhere to put the ticket");
    *ticket = 0;
    alnplug_batch in;
    TRY(sized_read(LAYOUT(alnplug_batch, context), &in, batch, message));
    const operation_table *op = operation_numbered(in.operation);
    if (op == NULL)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "unknown operation %u", in.operation);
    task *t = calloc(1, sizeof *t + op->spec->request_bytes);
    if (t == NULL)
        return FAIL_MEMORY(message, "a batch");
    pthread_mutex_init(&t->lock, NULL);
    t->operation = op;
    alnplug_status status = task_read(instance, &in, t, message);
    if (status == ALNPLUG_OK)
        status = start_task(instance, t, ticket, message);
    if (status != ALNPLUG_OK) {
        resident_release(t->request->index);
        task_free(t);
    }
    return status;
}

/* True once the wait is over: a matching task has finished, or none is open. */
static bool is_settled(void *argument) {
    lookout *l = argument;
    bool is_open = false;
    for (task **link = &l->instance->tasks; *link != NULL; link = &(*link)->next) {
        if (l->ticket != ALNPLUG_ANY_TICKET && l->ticket != (*link)->ticket)
            continue;
        is_open = true;
        if ((*link)->is_finished) {
            l->found = link;
            return true;
        }
    }
    return !is_open;
}

alnplug_status instance_poll(alnplug_instance *instance, alnplug_ticket ticket,
                             int64_t microseconds, alnplug_completion *completion,
                             alnplug_message *message) {
    if (completion == NULL)
        return FAIL(message, ALNPLUG_INVALID, "alnplug_completion is NULL");
    alnplug_completion out = {.size = completion->size};
    TRY(sized_check(LAYOUT(alnplug_completion, context), out.size, message));
    sized_copy_out(completion, out.size, &out, sizeof out);
    TRY(instance_check(instance, message));
    if (microseconds < ALNPLUG_FOREVER)
        return FAIL(message, ALNPLUG_INVALID, "the timeout is negative");

    lookout l = {instance, ticket, NULL};
    pthread_mutex_lock(&instance->workers.lock);
    const bool is_over = workers_await(&instance->workers, is_settled, &l, microseconds);
    task *t = l.found != NULL ? unlink_task(instance, l.found) : NULL;
    pthread_mutex_unlock(&instance->workers.lock);
    if (!is_over)
        return FAIL(message, ALNPLUG_PENDING, "the batch is still running");
    if (t == NULL && ticket == ALNPLUG_ANY_TICKET)
        return FAIL(message, ALNPLUG_IDLE, "no ticket is open");
    if (t == NULL)
        return FAIL(message, ALNPLUG_INVALID, "ticket %llu is not open",
                    (unsigned long long)ticket);

    out = (alnplug_completion){out.size,        0, t->ticket, t->request->context, t->refused_count,
                               t->first_refused};
    sized_copy_out(completion, out.size, &out, sizeof out);
    const alnplug_status status = FAIL(message, t->status, "%s", t->message.text);
    task_free(t);
    return status;
}

static bool has_finished_up_to(void *argument) {
    const lookout *l = argument;
    for (const task *t = l->instance->tasks; t != NULL && t->ticket <= l->ticket; t = t->next)
        if (!t->is_finished)
            return false;
    return true;
}

static alnplug_status barrier(alnplug_instance *instance, alnplug_message *message) {
    TRY(instance_check(instance, message));
    pthread_mutex_lock(&instance->workers.lock);
    lookout l = {instance, instance->last_ticket, NULL};
    workers_await(&instance->workers, has_finished_up_to, &l, ALNPLUG_FOREVER);
    pthread_mutex_unlock(&instance->workers.lock);
    return ALNPLUG_OK;
}

void instance_fini(alnplug_instance *instance) {
    if (barrier(instance, NULL) == ALNPLUG_OK)
        free_instance(instance);
}

alnplug_status instance_describe(alnplug_instance *instance, alnplug_description *description,
                                 alnplug_message *message) {
    TRY(instance_check(instance, message));
    if (description == NULL)
        return FAIL(message, ALNPLUG_INVALID, "alnplug_description is NULL");
    TRY(sized_check(LAYOUT_THROUGH(alnplug_description, max_tickets), description->size, message));
    alnplug_description out = {.size = description->size, .max_tickets = MAX_TICKETS};
    for (const operation_table *const *op = plugin_operations; *op != NULL; op++)
        if ((*op)->spec->describe != NULL)
            (*op)->spec->describe(&out);
    instance->backend.describe(instance->workers.state, &out);
    sized_copy_out(description, out.size, &out, sizeof out);
    return ALNPLUG_OK;
}

static alnplug_status set_hooks(alnplug_instance *instance, const alnplug_hooks *hooks,
                                alnplug_message *message) {
    TRY(instance_check(instance, message));
    alnplug_hooks in = {0};
    if (hooks != NULL)
        TRY(sized_read(LAYOUT_THROUGH(alnplug_hooks, on_stage), &in, hooks, message));
    if (in.reserved != 0)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "alnplug_hooks.reserved is not zero");
    pthread_mutex_lock(&instance->workers.lock);
    instance->hooks = in;
    pthread_mutex_unlock(&instance->workers.lock);
    return ALNPLUG_OK;
}

static alnplug_status enforce(alnplug_instance *instance, alnplug_message *message) {
    TRY(instance_check(instance, message));
    pthread_mutex_lock(&instance->workers.lock);
    instance->may_decline = true;
    pthread_mutex_unlock(&instance->workers.lock);
    return ALNPLUG_OK;
}

const void *instance_extension(const char *name, uint32_t version) {
    static const alnplug_timing timing = {sizeof timing, ALNPLUG_TIMING_VERSION, set_hooks,
                                          barrier};
    static const alnplug_budget budget = {{sizeof budget, ALNPLUG_BUDGET_VERSION}, enforce};
    if (name == NULL)
        return NULL;
    if (strcmp(name, ALNPLUG_BUDGET_NAME) == 0 && version <= budget.head.version)
        return plugin_backend().can_decline ? &budget : NULL;
    if (strcmp(name, ALNPLUG_TIMING_NAME) == 0 && version <= timing.version)
        return &timing;
    for (const operation_table *const *op = plugin_operations; *op != NULL; op++) {
        const operation_spec *spec = (*op)->spec;
        if (spec->extension != NULL && strcmp(name, spec->extension) == 0 &&
            version <= spec->table->version)
            return spec->table;
    }
    return NULL;
}
