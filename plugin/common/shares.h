/* Dealing out a CPU plugin's jobs: threads take runs of them from the oldest batch. */
#ifndef COMMON_SHARES_H
#define COMMON_SHARES_H

#include "instance.h"

typedef struct share share;
typedef struct dealer dealer;

/* A failure is the batch's. A refused job is none. */
typedef alnplug_status run_jobs(dealer *d, task *t, uint64_t begin, uint64_t end,
                                alnplug_message *message);

/* The first member of the plugin's state. */
struct dealer {
    alnplug_instance *instance;
    run_jobs *run;
    /* How many of the jobs from `begin` on to take at once, at least 1. NULL means 1. */
    uint64_t (*portion)(const dealer *d, const request *r, uint64_t begin);
    pthread_mutex_t lock;
    share *first, **last; /* batches with jobs left to take */
};

void dealer_init(dealer *d, alnplug_instance *instance, run_jobs *run);
void dealer_destroy(dealer *d);

/* For a backend. */
alnplug_status dealer_accept(void *state, task *t, alnplug_message *message);
step_result dealer_step(void *state);
void dealer_run_at_once(void *state, task *t);

#endif
