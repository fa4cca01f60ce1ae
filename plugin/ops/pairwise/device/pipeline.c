/* Each try_* function is called with the lock held. If it finds work, it does it with the lock
 * released, and returns true. */
#include "pipeline.h"

#include "chunk.h"
#include "free_list.h"
#include "runtime/message.h"
#include "runtime/util.h"

#include <stdlib.h>

typedef enum slot_state { SLOT_FREE, SLOT_FILLING, SLOT_FULL, SLOT_RUNNING, SLOT_DONE } slot_state;

typedef struct slice_list {
    slice *first, *last;
} slice_list;

/* A batch on its way. A round is all of its jobs, against one volume if it is a search. */
typedef struct flow {
    struct flow *next;
    bool has_begun;
    bool is_changing; /* a thread is beginning a round, or opening a chunk */
    uint64_t cursor;  /* the first job that no slice has taken */
    uint64_t placed;  /* jobs that are in chunks */
    slice_list unplanned, planned;
    int planners;
    int chunks;
    struct slot *filling;
    uint32_t parts;
    moment *timeline;
    batch batch;
} flow;

typedef struct slot {
    chunk chunk;
    lease lease; /* active unless the slot is free */
    slot_state state;
    int workers; /* threads that are at work on it, outside the lock */
    flow *flow;
} slot;

/* The set's lock guards it, and each flow and slot but for its batch or chunk. */
typedef struct pipeline {
    card_set *set;
    flow *flows; /* oldest first */
    free_list free_list;
    uint64_t last_volume_id;
    int slot_count;
    slot slots[];
} pipeline;

static void *start(card_set *set) {
    const int count = set->count * CHUNKS_PER_CARD;
    pipeline *p = calloc(1, sizeof *p + (size_t)count * sizeof(slot));
    for (int i = 0; p != NULL && i < count; i++) {
        slot *s = &p->slots[p->slot_count++];
        chunk *c = &s->chunk;
        c->card = &set->cards[i / CHUNKS_PER_CARD];
        s->lease =
            (lease){.scheduler = p, .buffers = {&c->data, &c->scratch, &c->cigars, &c->volume}};
        budget_add(&c->card->budget, &s->lease);
        p->set = set;
    }
    return p;
}

static void stop(void *state) {
    pipeline *p = state;
    for (int i = 0; i < p->slot_count; i++)
        chunk_free(&p->slots[i].chunk);
    free_list_clear(&p->free_list);
    free(p);
}

static void push(slice_list *list, slice *s) {
    s->next = NULL;
    *(list->first == NULL ? &list->first : &list->last->next) = s;
    list->last = s;
}

static slice *pop(slice_list *list) {
    slice *s = list->first;
    if (s != NULL)
        list->first = s->next;
    return s;
}

/* Leaves the lock for a piece of work, and tells other threads if there may be more. */
static void leave(pipeline *p, bool wake) {
    pthread_mutex_unlock(&p->set->lock);
    if (wake)
        instance_wake(p->set->instance);
}

/* Comes back from a piece of work. */
static void enter(pipeline *p, flow *f, alnplug_status status, const alnplug_message *cause) {
    pthread_mutex_lock(&p->set->lock);
    card_set_report(p->set, f->batch.task, status, cause);
}

static bool has_failed(const flow *f) {
    return f->batch.task->status != ALNPLUG_OK;
}

static bool has_jobs_to_place(const flow *f) {
    return f->planners > 0 ||
           (!has_failed(f) && (f->cursor < f->batch.request->base.job_count ||
                               f->unplanned.first != NULL || f->planned.first != NULL));
}

static alnplug_status accept_task(void *state, task *t, alnplug_message *message) {
    pipeline *p = state;
    flow **last = &p->flows;
    while (*last != NULL)
        last = &(*last)->next;
    *last = calloc(1, sizeof **last);
    if (*last == NULL)
        return FAIL_MEMORY(message, "a batch");
    batch_init(&(*last)->batch, t, p->set);
    return ALNPLUG_OK;
}

static bool try_deliver(pipeline *p, slot *s) {
    slice *part = s->state == SLOT_DONE ? s->chunk.slices : NULL;
    if (part == NULL)
        return false;
    task *t = s->flow->batch.task;
    s->chunk.slices = part->next;
    s->workers++;
    leave(p, false);
    const double began = task_clock(t);
    if (t->status == ALNPLUG_OK)
        slice_deliver(part, &s->flow->batch, &s->chunk.results);
    task_add_time(t, ALNPLUG_STAGE_DELIVER, began);
    enter(p, s->flow, ALNPLUG_OK, NULL);
    s->workers--;
    slice_recycle(&p->free_list, part);
    return true;
}

static bool try_release(pipeline *p, slot *s) {
    if (s->state != SLOT_DONE || s->workers > 0)
        return false;
    flow *f = s->flow;
    s->workers++;
    leave(p, false);
    if (!has_failed(f))
        task_end_stage(f->batch.task, s->chunk.part, ALNPLUG_STAGE_DELIVER, ALNPLUG_OK);
    chunk_shrink(&s->chunk);
    enter(p, f, ALNPLUG_OK, NULL);
    timeline_move(&f->timeline, &s->chunk.timeline);
    s->workers--;
    s->state = SLOT_FREE;
    lease_return(&s->lease);
    f->chunks--;
    return true;
}

/* Launches a full chunk, or looks whether a running one is done. */
static bool try_advance(pipeline *p, slot *s) {
    if (s->state == SLOT_FILLING && !has_jobs_to_place(s->flow)) {
        s->flow->filling = NULL;
        s->state = SLOT_FULL;
    }
    if ((s->state != SLOT_FULL && s->state != SLOT_RUNNING) || s->workers > 0)
        return false;
    const bool launches = s->state == SLOT_FULL;
    if (launches && has_failed(s->flow)) {
        s->state = SLOT_DONE;
        return true;
    }
    s->state = SLOT_RUNNING;
    s->workers++;
    leave(p, false);
    alnplug_message cause;
    const alnplug_status status =
        launches ? chunk_launch(&s->chunk, &cause) : chunk_collect(&s->chunk, &cause);
    const bool goes_on = status == (launches ? ALNPLUG_OK : ALNPLUG_PENDING);
    if (!goes_on && status != ALNPLUG_OK)
        (void)stream_wait(s->chunk.stream, NULL); /* what was queued still uses the buffers */
    enter(p, s->flow, goes_on ? ALNPLUG_OK : status, &cause);
    s->workers--;
    if (!goes_on)
        s->state = SLOT_DONE;
    if ((!goes_on && s->chunk.slices->next != NULL) || (launches && p->set->threads == 0)) {
        leave(p, true);
        pthread_mutex_lock(&p->set->lock);
    }
    return launches || !goes_on;
}

/* The first free slot of the card that has the most. */
static slot *free_slot(pipeline *p) {
    slot *best = NULL;
    for (int c = 0, most = 0; c < p->set->count; c++) {
        slot *first = NULL;
        int count = 0;
        for (int i = (c + 1) * CHUNKS_PER_CARD - 1; i >= c * CHUNKS_PER_CARD; i--)
            if (p->slots[i].state == SLOT_FREE) {
                first = &p->slots[i];
                count++;
            }
        if (count > most) {
            best = first;
            most = count;
        }
    }
    return best;
}

static bool take_lease(slot *s, const flow *f) {
    card *own = s->chunk.card;
    const int64_t bytes =
        share_bytes(share_of(own)) + load_excess(&f->batch, &f->planned.first->load);
    return lease_take(&own->budget, &s->lease, min64(bytes, own->budget.memory));
}

/* Returns with the first planned slice still to be added. */
static void open_chunk(pipeline *p, flow *f, slot *s) {
    s->state = SLOT_FULL;
    s->flow = f;
    s->workers++;
    s->chunk.part = f->parts++;
    f->chunks++;
    f->is_changing = true;
    const slice *first = f->planned.first;
    const uint64_t jobs_left =
        f->batch.request->base.job_count - f->placed - (first->end - first->begin);
    leave(p, false);
    alnplug_message cause;
    enter(p, f, chunk_open(&s->chunk, &f->batch, first, jobs_left, &cause), &cause);
    f->is_changing = false;
    s->workers--;
    s->state = SLOT_FILLING;
    f->filling = s;
}

static bool try_pack(pipeline *p, flow *f) {
    if (f->planned.first == NULL || f->is_changing || has_failed(f))
        return false;
    const bool opens = f->filling == NULL;
    if (opens) {
        slot *s = free_slot(p);
        if (s == NULL || !take_lease(s, f))
            return false;
        open_chunk(p, f, s);
        if (has_failed(f))
            return true;
    }
    slot *s = f->filling;
    slice *part = f->planned.first, *rest = part->next;
    if (!chunk_add(&s->chunk, part)) {
        s->state = SLOT_FULL;
        f->filling = NULL;
        return true;
    }
    f->planned.first = rest;
    f->placed += part->end - part->begin;
    s->workers++;
    leave(p, (opens && has_jobs_to_place(f)) || f->unplanned.first != NULL);
    const double began = task_clock(f->batch.task);
    slice_pack(part, &f->batch, s->chunk.host.host);
    task_add_time(f->batch.task, ALNPLUG_STAGE_PACK, began);
    enter(p, f, ALNPLUG_OK, NULL);
    slice_return_scratch(&p->free_list, part);
    s->workers--;
    return true;
}

static bool fail_for_slice(flow *f) {
    alnplug_message cause;
    task_fail(f->batch.task, FAIL_MEMORY(&cause, "a plan"), &cause);
    return true;
}

static bool try_plan(pipeline *p, flow *f) {
    const uint64_t count = f->batch.request->base.job_count;
    if (!f->has_begun || f->is_changing || has_failed(f) || f->planned.first != NULL ||
        (f->unplanned.first == NULL && f->cursor == count))
        return false;
    slice *s = pop(&f->unplanned);
    if (s == NULL) {
        const int64_t size =
            clamp64(divide_up((int64_t)count, p->set->threads + 1), SMALLEST_SLICE, SLICE_JOBS);
        s = slice_new(&p->free_list, f->cursor,
                      (uint64_t)min64((int64_t)f->cursor + size, (int64_t)count));
        if (s == NULL)
            return fail_for_slice(f);
        f->cursor = s->end;
    }
    if (!slice_take_scratch(&p->free_list, s)) {
        slice_recycle(&p->free_list, s);
        return fail_for_slice(f);
    }
    const uint64_t end = s->end;
    f->planners++;
    leave(p, false);
    const double began = task_clock(f->batch.task);
    slice_measure(s, &f->batch);
    if (s->load.jobs > 0)
        slice_plan(s, &f->batch);
    task_add_time(f->batch.task, ALNPLUG_STAGE_PLAN, began);
    enter(p, f, ALNPLUG_OK, NULL);
    f->planners--;

    slice *rest = s->end < end ? slice_new(&p->free_list, s->end, end) : NULL;
    if (rest != NULL)
        push(&f->unplanned, rest);
    else if (s->end < end)
        fail_for_slice(f);
    if (s->load.jobs > 0)
        push(&f->planned, s);
    else
        slice_recycle(&p->free_list, s);
    return true;
}

static void finish(pipeline *p, flow *f) {
    flow **link = &p->flows;
    while (*link != f)
        link = &(*link)->next;
    *link = f->next;
    for (slice *s; (s = pop(&f->unplanned)) != NULL || (s = pop(&f->planned)) != NULL;)
        slice_recycle(&p->free_list, s);
    volume_trade(&p->free_list, &f->batch.volume, false);
    leave(p, false);
    task *t = f->batch.task;
    moment *timeline = f->timeline;
    t->times.parts = f->parts;
    batch_free(&f->batch);
    free(f);
    pthread_mutex_lock(&p->set->lock);
    card_set_complete(p->set, t, timeline);
}

/* Begins the first round, or when one is over begins the next or finishes the batch. */
static bool try_round(pipeline *p, flow *f) {
    if (f->is_changing || (f->has_begun && (f->chunks > 0 || has_jobs_to_place(f))))
        return false;
    if (has_failed(f) || (f->has_begun && !batch_has_more(&f->batch))) {
        finish(p, f);
        return true;
    }
    f->is_changing = true;
    if (f->batch.request->is_search)
        volume_trade(&p->free_list, &f->batch.volume, true);
    f->batch.volume_id = ++p->last_volume_id;
    leave(p, false);
    alnplug_message cause;
    const double began = task_clock(f->batch.task);
    const alnplug_status status = batch_begin_round(&f->batch, &cause);
    task_add_time(f->batch.task, ALNPLUG_STAGE_PACK, began);
    enter(p, f, status, &cause);
    f->is_changing = false;
    f->has_begun = true;
    f->cursor = f->placed = 0;
    leave(p, f->batch.request->base.job_count > SMALLEST_SLICE);
    pthread_mutex_lock(&p->set->lock);
    return true;
}

/* Later stages come first, since they free what earlier ones wait for. */
static bool try_anything(pipeline *p) {
    for (int i = 0; i < p->slot_count; i++)
        if (try_advance(p, &p->slots[i]) || try_deliver(p, &p->slots[i]) ||
            try_release(p, &p->slots[i]))
            return true;
    int older = 0; /* a round holds a volume, so only so many batches begin one */
    for (flow *f = p->flows; f != NULL && older <= p->slot_count; f = f->next, older++)
        if (try_round(p, f))
            return true;
    for (flow *f = p->flows; f != NULL; f = f->next) {
        if (try_pack(p, f) || try_plan(p, f))
            return true;
        if (f->planned.first != NULL && !f->is_changing && !has_failed(f))
            break; /* younger batches would only wait too; those that hold a chunk must go on */
    }
    for (int i = 0; i < p->slot_count; i++)
        if (p->slots[i].state == SLOT_FILLING &&
            (try_pack(p, p->slots[i].flow) || try_plan(p, p->slots[i].flow)))
            return true;
    return false;
}

static step_result step(void *state) {
    pipeline *p = state;
    if (try_anything(p))
        return STEP_WORKED;
    for (int i = 0; i < p->slot_count; i++)
        if (p->slots[i].state == SLOT_RUNNING)
            return STEP_WATCH;
    return STEP_IDLE;
}

const scheduler pairwise_pipeline = {start, stop, accept_task, step};
