#include "job_queue.h"

#include "message.h"

#include <stdlib.h>

struct queued_batch {
    task *task;
    uint64_t taken, finished;
    queued_batch *next;
};

void job_queue_init(job_queue *q, alnplug_instance *instance, run_jobs *run) {
    *q = (job_queue){.instance = instance, .run = run, .last = &q->first};
    pthread_mutex_init(&q->lock, NULL);
}

void job_queue_destroy(job_queue *q) {
    pthread_mutex_destroy(&q->lock);
}

alnplug_status job_queue_accept(void *state, task *t, alnplug_message *message) {
    job_queue *q = state;
    queued_batch *s = calloc(1, sizeof *s);
    if (s == NULL)
        return FAIL_MEMORY(message, "a batch");
    s->task = t;
    pthread_mutex_lock(&q->lock);
    *q->last = s;
    q->last = &s->next;
    pthread_mutex_unlock(&q->lock);
    return ALNPLUG_OK;
}

static void run_portion(job_queue *q, task *t, uint64_t begin, uint64_t end) {
    const double began = task_clock(t);
    alnplug_message cause;
    const alnplug_status status =
        t->status == ALNPLUG_OK ? q->run(q, t, begin, end, &cause) : ALNPLUG_OK;
    if (status != ALNPLUG_OK)
        task_fail(t, status, &cause);
    task_add_time(t, ALNPLUG_STAGE_SCORE, began);
}

static void finish(const job_queue *q, task *t) {
    t->times.parts = 1;
    task_end_stage(t, 0, ALNPLUG_STAGE_SCORE, t->status);
    instance_finish(q->instance, t);
}

void job_queue_run_at_once(void *state, task *t) {
    run_portion(state, t, 0, t->request->job_count);
    finish(state, t);
}

step_result job_queue_step(void *state) {
    job_queue *q = state;
    pthread_mutex_lock(&q->lock);
    queued_batch *s = q->first;
    if (s == NULL) {
        pthread_mutex_unlock(&q->lock);
        return STEP_IDLE;
    }
    task *t = s->task;
    const uint64_t begin = s->taken,
                   end = s->taken += q->portion != NULL ? q->portion(q, t, begin) : 1;
    if (end == t->request->job_count) {
        q->first = s->next;
        if (q->first == NULL)
            q->last = &q->first;
    }
    pthread_mutex_unlock(&q->lock);

    run_portion(q, t, begin, end);

    pthread_mutex_lock(&q->lock);
    const bool is_last = (s->finished += end - begin) == t->request->job_count;
    pthread_mutex_unlock(&q->lock);
    if (is_last) {
        free(s);
        finish(q, t);
    }
    return STEP_WORKED;
}
