#include "coalescer.h"

#include "ops/pairwise/device/pipeline.h"
#include "runtime/message.h"
#include "runtime/util.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_QUEUE_WORK ((int64_t)1 << 18) /* each next queue takes eight times as much */
/* Many threads poll, and the driver has one lock, so a stream is asked only so often. */
#define SHORTEST_LOOK 15e-6
#define LOOK_SHARE 0.05

/* A batch that has jobs waiting, or aboard. */
struct crossing {
    task *task;
    crossing *next;
    uint64_t cursor;
    int holders; /* its queue or its loader, and each shuttle */
    moment *timeline;
};

void ferry_add_card(ferry *f, card *c, int64_t memory) {
    static const int shares[FERRY_QUEUES] = {1, 2, 5, 8}; /* in 32nds */
    for (int i = 0; i < BERTHS_PER_CARD; i++)
        f->berths[f->berth_count++].shuttle =
            (shuttle){.card = c,
                      .budget = memory / 32 * shares[i % FERRY_QUEUES],
                      .most_for_one = memory / 32 * shares[FERRY_QUEUES - 1]};
}

void ferry_free(ferry *f) {
    for (int i = 0; i < f->berth_count; i++)
        shuttle_free(&f->berths[i].shuttle);
}

static crossing **end_of(crossing **list) {
    while (*list != NULL)
        list = &(*list)->next;
    return list;
}

alnplug_status ferry_accept(ferry *f, task *t, alnplug_message *message) {
    if (!errand_suits(&t->request.mimic))
        return FAIL(message, ALNPLUG_UNSUPPORTED,
                    "the matrix has more than a match, three kinds of mismatch and a score for N");
    crossing *c = malloc(sizeof *c);
    if (c == NULL)
        return FAIL_MEMORY(message, "a batch");
    *c = (crossing){.task = t, .holders = 1};
    int queue = 0;
    while (queue + 1 < FERRY_QUEUES && t->request.most_work >= FIRST_QUEUE_WORK << 3 * queue)
        queue++;
    *end_of(&f->queues[queue]) = c;
    f->crossings++;
    return ALNPLUG_OK;
}

/* With the lock held, which it releases meanwhile. */
static void finish_all(pipeline *p, crossing *list) {
    while (list != NULL) {
        crossing *c = list;
        list = c->next;
        task *t = c->task;
        p->ferry.crossings--;
        pthread_mutex_unlock(&p->lock);
        alnplug_message cause;
        const alnplug_status status = t->status == ALNPLUG_OK && c->timeline != NULL
                                          ? timeline_read(c->timeline, &t->times, &cause)
                                          : ALNPLUG_OK;
        if (status != ALNPLUG_OK)
            task_fail(t, status, &cause);
        timeline_free(&c->timeline);
        free(c);
        instance_finish(p->instance, t);
        pthread_mutex_lock(&p->lock);
    }
}

static void let_go(crossing *c, crossing **finished) {
    if (--c->holders == 0) {
        c->next = *finished;
        *finished = c;
    }
}

/* Ends a trip, whether its kernel has run or not. It takes the lock. */
static void arrive(pipeline *p, berth *b, alnplug_status status, const alnplug_message *cause) {
    if (status != ALNPLUG_OK && b->shuttle.stream != NULL)
        (void)stream_wait(b->shuttle.stream, NULL); /* what was queued still uses the buffers */
    for (int i = 0; status != ALNPLUG_OK && i < b->count; i++)
        task_fail(b->aboard[i]->task, status, cause);
    shuttle_unload(&b->shuttle, status == ALNPLUG_OK, b->part);
    pthread_mutex_lock(&p->lock);
    if (status == ALNPLUG_DEVICE_LOST)
        pipeline_lose(p, cause);
    crossing *finished = NULL;
    for (int i = 0; i < b->count; i++) {
        timeline_move(&b->aboard[i]->timeline, &b->shuttle.timeline);
        let_go(b->aboard[i], &finished);
    }
    b->count = 0;
    b->state = BERTH_FREE;
    finish_all(p, finished);
}

static bool has_hooks(const task *t) {
    return t->hooks.on_times != NULL || t->hooks.on_stage != NULL;
}

static bool may_board(const berth *b, const task *t) {
    if (b->count == 0)
        return true;
    const task *first = b->aboard[0]->task;
    return b->count < BERTH_BATCHES && !has_hooks(first) && !has_hooks(t) &&
           memcmp(&first->request.mimic, &t->request.mimic, sizeof(mimic)) == 0;
}

static bool has_jobs_left(const crossing *c) {
    return c->cursor < c->task->request.job_count && c->task->status == ALNPLUG_OK;
}

static void board(berth *b, crossing *waiting) {
    for (crossing *c = waiting; c != NULL; c = c->next) {
        if (!has_jobs_left(c) || !may_board(b, c->task))
            continue;
        const size_t before = b->shuttle.count;
        alnplug_message cause;
        const alnplug_status status = shuttle_load(&b->shuttle, c->task, &c->cursor, &cause);
        if (status != ALNPLUG_OK)
            task_fail(c->task, status, &cause);
        if (b->shuttle.count > before) {
            b->aboard[b->count++] = c;
            b->part = c->task->times.parts++;
        }
        if (has_jobs_left(c))
            return;
    }
}

/* Puts back at the head of their queue the batches that the loader has not used up. */
static crossing *put_back(crossing **queue, crossing *waiting) {
    crossing *finished = NULL;
    while (waiting != NULL) {
        crossing *c = waiting;
        waiting = c->next;
        if (has_jobs_left(c)) {
            c->next = *queue;
            *queue = c;
            queue = &c->next;
        } else {
            let_go(c, &finished);
        }
    }
    return finished;
}

static void depart(pipeline *p, berth *b, crossing **queue) {
    crossing *waiting = *queue;
    *queue = NULL;
    b->state = BERTH_HELD;
    for (crossing *c = waiting; p->is_lost && c != NULL; c = c->next)
        task_fail(c->task, ALNPLUG_DEVICE_LOST, &p->loss);
    pthread_mutex_unlock(&p->lock);
    board(b, waiting);
    pthread_mutex_lock(&p->lock);
    for (int i = 0; i < b->count; i++)
        b->aboard[i]->holders++;
    finish_all(p, put_back(queue, waiting));
    pthread_mutex_unlock(&p->lock);
    alnplug_message cause;
    const alnplug_status status =
        b->count > 0 ? shuttle_launch(&b->shuttle, b->part, &cause) : ALNPLUG_OK;
    if (b->count == 0 || status != ALNPLUG_OK) {
        arrive(p, b, status, &cause);
        return;
    }
    pthread_mutex_lock(&p->lock);
    b->state = BERTH_AWAY;
    b->left_at = b->next_look = seconds_now();
}

static bool try_arrive(pipeline *p, berth *b, double now) {
    if (b->state != BERTH_AWAY || now < b->next_look)
        return false;
    b->state = BERTH_HELD;
    b->next_look = now + SHORTEST_LOOK + (now - b->left_at) * LOOK_SHARE;
    pthread_mutex_unlock(&p->lock);
    alnplug_message cause;
    const alnplug_status status = stream_query(b->shuttle.stream, &cause);
    if (status != ALNPLUG_PENDING) {
        arrive(p, b, status, &cause);
        return true;
    }
    pthread_mutex_lock(&p->lock);
    b->state = BERTH_AWAY;
    return false;
}

step_result ferry_step(pipeline *p) {
    ferry *f = &p->ferry;
    if (f->crossings == 0)
        return STEP_IDLE;
    const double now = seconds_now();
    bool has_worked = false;
    for (int i = 0; i < f->berth_count; i++) {
        berth *b = &f->berths[i];
        has_worked |= try_arrive(p, b, now);
        if (b->state == BERTH_FREE && f->queues[i % FERRY_QUEUES] != NULL) {
            depart(p, b, &f->queues[i % FERRY_QUEUES]);
            has_worked = true;
        }
    }
    return has_worked ? STEP_WORKED : f->crossings > 0 ? STEP_WATCH : STEP_IDLE;
}
