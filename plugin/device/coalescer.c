#include "coalescer.h"

#include "runtime/message.h"
#include "runtime/util.h"

#include <stdlib.h>

#define QUEUES 4
#define SLOTS_PER_QUEUE 2 /* on each card, which runs eight streams without a false wait */
#define SLOTS_PER_CARD (QUEUES * SLOTS_PER_QUEUE)
#define SLOT_BATCHES 64
#define FIRST_QUEUE_COST ((int64_t)1 << 18) /* each next queue takes eight times as much */
/* Many threads poll, and the driver has one lock, so a stream is asked only so often. */
#define SHORTEST_LOOK 15e-6
#define LOOK_SHARE 0.05

/* A batch that has jobs in a queue or in a launch. */
typedef struct pending_batch {
    task *task;
    struct pending_batch *next;
    uint64_t cursor;
    int holders; /* its queue or the thread that loads it, and each slot */
    moment *timeline;
} pending_batch;

typedef struct slot {
    launch launch;
    lease lease;
    /* While it is held, a thread works on it without the lock. A loaded one awaits its lease. */
    enum { SLOT_FREE, SLOT_HELD, SLOT_LOADED, SLOT_RUNNING } state;
    double started, next_look;
    int count;
    pending_batch *batches[SLOT_BATCHES];
} slot;

typedef struct coalescer_state {
    card_set *set;
    pending_batch *queues[QUEUES]; /* oldest first */
    int batch_count;
    int slot_count;
    slot slots[]; /* number i serves queue i % QUEUES */
} coalescer_state;

static void *start(card_set *set) {
    static const int shares[QUEUES] = {1, 2, 5, 8}; /* of the memory, in 32nds */
    const int count = set->count * SLOTS_PER_CARD;
    coalescer_state *c = calloc(1, sizeof *c + (size_t)count * sizeof(slot));
    for (int i = 0; c != NULL && i < count; i++) {
        card *own = &set->cards[i / SLOTS_PER_CARD];
        /* A long job holds its directions while it runs, and it takes many to fill a card. */
        const int64_t memory = own->budget.is_given ? own->budget.memory
                                                    : (int64_t)own->info.memory_bytes / 4,
                      unit = memory / 32 / 256 * 256;
        slot *s = &c->slots[c->slot_count++];
        s->launch = (launch){.card = own,
                             .budget = unit * shares[i % QUEUES],
                             .most_for_one = unit * shares[QUEUES - 1]};
        s->lease =
            (lease){.scheduler = c,
                    .buffers = {&s->launch.scratch, &s->launch.input_copy, &s->launch.output_copy}};
        budget_add(&own->budget, &s->lease);
        c->set = set;
    }
    return c;
}

static void stop(void *state) {
    coalescer_state *c = state;
    for (int i = 0; i < c->slot_count; i++)
        launch_free(&c->slots[i].launch);
    free(c);
}

static void append(pending_batch **queue, pending_batch *b) {
    while (*queue != NULL)
        queue = &(*queue)->next;
    b->next = NULL;
    *queue = b;
}

static alnplug_status accept_task(void *state, task *t, alnplug_message *message) {
    coalescer_state *c = state;
    int queue = 0;
    while (queue + 1 < QUEUES && t->largest_job >= FIRST_QUEUE_COST << 3 * queue)
        queue++;
    pending_batch *b = malloc(sizeof *b);
    if (b == NULL)
        return FAIL_MEMORY(message, "a batch");
    *b = (pending_batch){.task = t, .holders = 1};
    append(&c->queues[queue], b);
    c->batch_count++;
    return ALNPLUG_OK;
}

static void release(pending_batch *b, pending_batch **finished) {
    if (--b->holders == 0) {
        b->next = *finished;
        *finished = b;
    }
}

static void complete_all(coalescer_state *c, pending_batch *finished) {
    while (finished != NULL) {
        const pending_batch b = *finished;
        free(finished);
        finished = b.next;
        c->batch_count--;
        card_set_complete(c->set, b.task, b.timeline);
    }
}

/* Ends a launch, whether its kernels have run or not. It is called without the lock, and takes it.
 */
static void end_launch(coalescer_state *c, slot *s, alnplug_status status,
                       const alnplug_message *cause) {
    if (status != ALNPLUG_OK && s->launch.stream != NULL)
        (void)stream_wait(s->launch.stream, NULL); /* what was queued still uses the buffers */
    launch_unload(&s->launch, status == ALNPLUG_OK);
    pthread_mutex_lock(&c->set->lock);
    pending_batch *finished = NULL;
    for (int i = 0; i < s->count; i++) {
        card_set_report(c->set, s->batches[i]->task, status, cause);
        timeline_move(&s->batches[i]->timeline, &s->launch.timeline);
        release(s->batches[i], &finished);
    }
    lease_return(&s->lease);
    s->count = 0;
    s->state = SLOT_FREE;
    complete_all(c, finished);
}

static bool has_hooks(const task *t) {
    return t->hooks.on_times != NULL || t->hooks.on_stage != NULL;
}

static bool may_join(const slot *s, const task *t) {
    if (s->count == 0)
        return true;
    const task *first = s->batches[0]->task;
    return s->count < SLOT_BATCHES && !has_hooks(first) && !has_hooks(t) &&
           first->operation == t->operation && first->request->index == t->request->index &&
           device_operation_of(t)->steps->can_merge(first->request, t->request);
}

static bool has_jobs_left(const pending_batch *b) {
    return b->cursor < b->task->request->job_count && b->task->status == ALNPLUG_OK;
}

static void load(slot *s, pending_batch *waiting) {
    for (pending_batch *b = waiting; b != NULL; b = b->next) {
        if (!has_jobs_left(b) || !may_join(s, b->task))
            continue;
        const size_t before = s->launch.count;
        alnplug_message cause;
        const alnplug_status status = launch_load(&s->launch, b->task, &b->cursor, &cause);
        if (status != ALNPLUG_OK)
            task_fail(b->task, status, &cause);
        if (s->launch.count > before) {
            s->batches[s->count++] = b;
            s->launch.part = b->task->times.parts++;
        }
        if (has_jobs_left(b))
            return;
    }
}

/* Puts back the batches that have jobs left: at the head of their queue, but at its end the one
 * that filled the slot, so that a large batch takes turns with the others. Returns those that no
 * slot holds either. */
static pending_batch *put_back(pending_batch **queue, pending_batch *waiting, const slot *s) {
    pending_batch *finished = NULL, *served = NULL;
    while (waiting != NULL) {
        pending_batch *b = waiting;
        waiting = b->next;
        if (!has_jobs_left(b)) {
            release(b, &finished);
        } else if (s->count > 0 && b == s->batches[s->count - 1]) {
            served = b;
        } else {
            b->next = *queue;
            *queue = b;
            queue = &b->next;
        }
    }
    if (served != NULL)
        append(queue, served);
    return finished;
}

static bool try_load(coalescer_state *c, slot *s, pending_batch **queue) {
    pending_batch *waiting = *queue;
    if (s->state != SLOT_FREE || waiting == NULL)
        return false;
    *queue = NULL;
    s->state = SLOT_HELD;
    pthread_mutex_unlock(&c->set->lock);
    load(s, waiting);
    pthread_mutex_lock(&c->set->lock);
    for (int i = 0; i < s->count; i++)
        s->batches[i]->holders++;
    s->state = s->count > 0 ? SLOT_LOADED : SLOT_FREE;
    complete_all(c, put_back(queue, waiting, s));
    return true;
}

static bool try_start(coalescer_state *c, slot *s) {
    if (s->state != SLOT_LOADED || s->lease.state == LEASE_RECLAIMING ||
        !lease_take(&s->launch.card->budget, &s->lease, launch_device_bytes(&s->launch)))
        return false;
    s->state = SLOT_HELD;
    pthread_mutex_unlock(&c->set->lock);
    alnplug_message cause;
    const alnplug_status status = launch_start(&s->launch, &cause);
    if (status != ALNPLUG_OK) {
        end_launch(c, s, status, &cause);
        return true;
    }
    pthread_mutex_lock(&c->set->lock);
    s->state = SLOT_RUNNING;
    s->started = s->next_look = seconds_now();
    return true;
}

static bool try_collect(coalescer_state *c, slot *s, double now) {
    if (s->state != SLOT_RUNNING || now < s->next_look)
        return false;
    s->state = SLOT_HELD;
    s->next_look = now + SHORTEST_LOOK + (now - s->started) * LOOK_SHARE;
    pthread_mutex_unlock(&c->set->lock);
    alnplug_message cause;
    const alnplug_status status = launch_collect(&s->launch, &cause);
    if (status != ALNPLUG_PENDING) {
        end_launch(c, s, status, &cause);
        return true;
    }
    pthread_mutex_lock(&c->set->lock);
    s->state = SLOT_RUNNING;
    return false;
}

static step_result step(void *state) {
    coalescer_state *c = state;
    if (c->batch_count == 0)
        return STEP_IDLE;
    const double now = seconds_now();
    bool has_worked = false;
    for (int i = 0; i < c->slot_count; i++) {
        has_worked |= try_collect(c, &c->slots[i], now);
        has_worked |= try_load(c, &c->slots[i], &c->queues[i % QUEUES]);
        has_worked |= try_start(c, &c->slots[i]);
    }
    return has_worked ? STEP_WORKED : c->batch_count > 0 ? STEP_WATCH : STEP_IDLE;
}

const scheduler coalescer = {start, stop, accept_task, step};
const scheduler slow_coalescer = {start, stop, accept_task, step};
