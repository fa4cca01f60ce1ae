/* The jobs that wait in a CPU plugin. Threads take ranges of them from the oldest batch. */
#ifndef RUNTIME_JOB_QUEUE_H
#define RUNTIME_JOB_QUEUE_H

#include "instance.h"

typedef struct queued_batch queued_batch;
typedef struct job_queue job_queue;

/* A failure is the batch's. A refused job is none. */
typedef alnplug_status run_jobs(job_queue *q, task *t, uint64_t begin, uint64_t end,
                                alnplug_message *message);

/* The first member of the plugin's state. */
struct job_queue {
    alnplug_instance *instance;
    run_jobs *run;
    /* How many of the jobs from `begin` on to take at once, at least 1. NULL means 1. */
    uint64_t (*portion)(const job_queue *q, const task *t, uint64_t begin);
    pthread_mutex_t lock;
    queued_batch *first, **last; /* batches with jobs left to take */
};

void job_queue_init(job_queue *q, alnplug_instance *instance, run_jobs *run);
void job_queue_destroy(job_queue *q);

/* For a backend. */
alnplug_status job_queue_accept(void *state, task *t, alnplug_message *message);
step_result job_queue_step(void *state);
void job_queue_run_at_once(void *state, task *t);

#endif
