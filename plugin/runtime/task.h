/* A batch between submit and poll. Any thread may call these functions. */
#ifndef RUNTIME_TASK_H
#define RUNTIME_TASK_H

#include "operation.h"

#include <alnplug/timing.h>
#include <pthread.h>

typedef struct task {
    /* Constant once submitted. */
    const operation_table *operation;
    const request *request; /* the family's own */
    int64_t largest_job;    /* by the spec's job_cost(), if it has one */
    int64_t thread_memory;  /* one thread's share of `memory=`, for a plugin on a processor */
    bool may_decline;       /* see alnplug/budget.h */
    alnplug_ticket ticket;
    alnplug_hooks hooks;
    void *(*allocate)(void *batch_context, uint64_t bytes);

    pthread_mutex_t lock;
    _Atomic alnplug_status status;
    alnplug_message message;
    uint64_t refused_count, first_refused;
    alnplug_times times;
    uint32_t *block; /* what is left of the last block from `allocate` */
    uint64_t block_words, words_taken;

    /* The runtime's, under its lock. */
    struct task *next;
    bool is_finished;

    struct task *next_in_backend;
} task;

/* The first failure stands. */
void task_fail(task *t, alnplug_status status, const alnplug_message *cause);

/* Writes a status to the job's hits, and counts it. */
void task_refuse(task *t, uint64_t index, alnplug_status status);

/* Room for output of varying length, in blocks from the host that grow by half each time. A failure
 * is the batch's. */
alnplug_status task_room(task *t, uint64_t words, uint32_t **room, alnplug_message *message);

/* Copies *words into such room, and points it there. No words give NULL. */
alnplug_status task_keep(task *t, const uint32_t **words, uint64_t count, alnplug_message *message);

/* The time if the task is timed, and otherwise 0 at no cost. */
double task_clock(const task *t);

/* Adds the time since a reading of task_clock(). */
void task_add_time(task *t, int stage, double since);

/* Calls the sync hook, if there is one. */
void task_end_stage(const task *t, uint32_t part, int stage, alnplug_status status);

#endif
