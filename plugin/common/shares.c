#include "shares.h"

#include "message.h"

#include <stdlib.h>

struct share {
    task *task;
    uint64_t taken, finished;
    share *next;
};

void dealer_init(dealer *d, alnplug_instance *instance, run_jobs *run) {
    *d = (dealer){.instance = instance, .run = run, .last = &d->first};
    pthread_mutex_init(&d->lock, NULL);
}

void dealer_destroy(dealer *d) {
    pthread_mutex_destroy(&d->lock);
}

alnplug_status dealer_accept(void *state, task *t, alnplug_message *message) {
    dealer *d = state;
    share *s = calloc(1, sizeof *s);
    if (s == NULL)
        return FAIL_MEMORY(message, "a batch");
    s->task = t;
    pthread_mutex_lock(&d->lock);
    *d->last = s;
    d->last = &s->next;
    pthread_mutex_unlock(&d->lock);
    return ALNPLUG_OK;
}

static void run_portion(dealer *d, task *t, uint64_t begin, uint64_t end) {
    const double began = task_clock(t);
    alnplug_message cause;
    const alnplug_status status =
        t->status == ALNPLUG_OK ? d->run(d, t, begin, end, &cause) : ALNPLUG_OK;
    if (status != ALNPLUG_OK)
        task_fail(t, status, &cause);
    task_add_time(t, ALNPLUG_STAGE_SCORE, began);
}

static void finish(const dealer *d, task *t) {
    t->times.parts = 1;
    task_end_stage(t, 0, ALNPLUG_STAGE_SCORE, t->status);
    instance_finish(d->instance, t);
}

void dealer_run_at_once(void *state, task *t) {
    run_portion(state, t, 0, t->request.job_count);
    finish(state, t);
}

step_result dealer_step(void *state) {
    dealer *d = state;
    pthread_mutex_lock(&d->lock);
    share *s = d->first;
    if (s == NULL) {
        pthread_mutex_unlock(&d->lock);
        return STEP_IDLE;
    }
    task *t = s->task;
    const uint64_t begin = s->taken,
                   end = s->taken += d->portion != NULL ? d->portion(d, &t->request, begin) : 1;
    if (end == t->request.job_count) {
        d->first = s->next;
        if (d->first == NULL)
            d->last = &d->first;
    }
    pthread_mutex_unlock(&d->lock);

    run_portion(d, t, begin, end);

    pthread_mutex_lock(&d->lock);
    const bool is_last = (s->finished += end - begin) == t->request.job_count;
    pthread_mutex_unlock(&d->lock);
    if (is_last) {
        free(s);
        finish(d, t);
    }
    return STEP_WORKED;
}
