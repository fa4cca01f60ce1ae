/* alnplug_for() and alnplug_await(): each thread alternates between two groups of fibers. */
#include "fiber.h"
#include "round.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>

#define DEFAULT_FIBERS 1024
#define DEFAULT_STACK (128 << 10)
#define SMALLEST_STACK (16 << 10)
#define PAGE 4096
#define CANARY 0x616c6e706c756721U
#define NO_ITEM UINT64_MAX

/* What the threads of a loop share. */
typedef struct plan {
    alnplug_loop loop;
    alnplug_session *session;
    uint32_t group_fibers; /* the most that a group starts */
    _Atomic uint64_t next_item;
    _Atomic bool has_overflowed;
} plan;

typedef struct strand {
    fiber fiber;
    bool has_started, is_asleep;
} strand;

typedef struct group {
    call_round round;
    uint32_t first, count; /* its strands */
    uint32_t items;        /* under way */
    uint64_t bases, cells;
} group;

typedef struct worker {
    plan *plan;
    uint32_t first_slot;
    pthread_t thread;
    char *stacks;
    strand *strands;
    fiber scheduler;
    group groups[2], *group;
    strand *running;
    uint64_t held_item, held_bases; /* taken from the loop, but not yet begun */
    alnplug_tally tally;
} worker;

static _Thread_local worker *this_worker;

/* Whether the running group may begin the held item. Takes one if none is held. */
static bool has_item(worker *w) {
    const alnplug_loop *loop = &w->plan->loop;
    if (w->held_item == NO_ITEM) {
        const uint64_t index =
            w->plan->next_item < loop->count ? atomic_fetch_add(&w->plan->next_item, 1) : NO_ITEM;
        if (index >= loop->count)
            return false;
        w->held_item = index;
        w->held_bases = loop->bases != NULL ? loop->bases(loop->context, index) : 0;
    }
    return w->group->items == 0 ||
           w->group->bases + w->held_bases <= loop->max_bases / loop->threads / 2;
}

static void strand_main(void) {
    fiber_arrive();
    worker *w = this_worker;
    strand *self = w->running;
    group *g = w->group;
    const alnplug_loop *loop = &w->plan->loop;
    for (;;) {
        while (has_item(w)) {
            const uint64_t index = w->held_item, bases = w->held_bases;
            w->held_item = NO_ITEM;
            g->items++;
            g->bases += bases;
            loop->body(loop->context, index, w->first_slot + (uint32_t)(self - w->strands));
            g->items--;
            g->bases -= bases;
        }
        fiber_switch(&self->fiber, &w->scheduler);
    }
}

static void resume(worker *w, uint32_t number) {
    strand *s = &w->strands[number];
    const size_t bytes = w->plan->loop.stack_bytes;
    char *stack = w->stacks + number * bytes;
    if (!s->has_started) {
        *(uint64_t *)stack = CANARY;
        fiber_reset(&s->fiber, stack, bytes, strand_main);
    }
    s->has_started = true;
    s->is_asleep = false;
    w->running = s;
    fiber_switch(&w->scheduler, &s->fiber);
    w->running = NULL;
    if (*(const uint64_t *)stack != CANARY)
        w->plan->has_overflowed = true;
}

/* Wakes the group's sleepers with their hits, fills it with new items, and sends its next round. */
static void take_turn(worker *w, group *g, group *other) {
    const alnplug_loop *loop = &w->plan->loop;
    round_collect(&g->round, &w->tally);
    w->group = g;
    g->cells = 0;
    for (uint32_t i = g->first, sleepers = g->items; sleepers > 0; i++)
        if (w->strands[i].is_asleep) {
            sleepers--;
            resume(w, i);
        }
    for (uint32_t i = g->first; i < g->first + g->count && has_item(w); i++)
        if (!w->strands[i].is_asleep)
            resume(w, i);
    g->round.counts = g->cells >= loop->min_cells;
    w->tally.rounds += g->round.counts && g->round.wishes != NULL;
    round_submit(&g->round, &other->round, g->round.counts ? w->plan->session : loop->small_rounds,
                 &w->tally);
}

static void *work(void *argument) {
    worker *w = argument;
    const plan *p = w->plan;
    uint32_t fibers = p->loop.fibers < 2 * p->group_fibers ? p->loop.fibers : 2 * p->group_fibers;
    w->strands = calloc(fibers, sizeof *w->strands);
    w->stacks = MAP_FAILED;
    while (w->strands != NULL && fibers > 0 &&
           (w->stacks = mmap(NULL, (size_t)fibers * p->loop.stack_bytes, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0)) ==
               MAP_FAILED)
        fibers /= 2;
    if (w->stacks != MAP_FAILED) {
        (void)madvise(w->stacks, (size_t)fibers * p->loop.stack_bytes, MADV_NOHUGEPAGE);
        w->groups[0].count = w->groups[1].first = (fibers + 1) / 2;
        w->groups[1].count = fibers / 2;
        this_worker = w;
        do {
            take_turn(w, &w->groups[0], &w->groups[1]);
            take_turn(w, &w->groups[1], &w->groups[0]);
        } while (w->groups[0].items + w->groups[1].items > 0 || w->held_item != NO_ITEM);
        this_worker = NULL;
        for (uint32_t i = 0; i < fibers; i++)
            fiber_discard(&w->strands[i].fiber);
        munmap(w->stacks, (size_t)fibers * p->loop.stack_bytes);
    }
    free(w->strands);
    return NULL;
}

static bool has_known_fields(const void *sized, size_t known) {
    for (size_t i = known; i < *(const uint32_t *)sized; i++)
        if (((const uint8_t *)sized)[i] != 0)
            return false;
    return true;
}

static alnplug_status read_loop(const alnplug_loop *in, plan *p, alnplug_message *message) {
    if (in == NULL || in->size < sizeof *in || in->body == NULL ||
        (in->bases == NULL) != (in->max_bases == 0))
        return FAILURE(message, ALNPLUG_INVALID,
                       "the loop lacks its size or its body, or has one of bases and max_bases");
    if (!has_known_fields(in, sizeof *in))
        return FAILURE(message, ALNPLUG_UNSUPPORTED,
                       "alnplug_loop sets a field that this library does not know");
    alnplug_loop *loop = memcpy(&p->loop, in, sizeof *in);
    loop->threads += loop->threads == 0;
    loop->fibers = loop->fibers != 0 ? loop->fibers : DEFAULT_FIBERS;
    loop->stack_bytes = loop->stack_bytes != 0 ? loop->stack_bytes / PAGE * PAGE : DEFAULT_STACK;
    if (loop->stack_bytes < SMALLEST_STACK || (uint64_t)loop->threads * loop->fibers > INT32_MAX)
        return FAILURE(message, ALNPLUG_INVALID,
                       "a stack is below 16 KiB, or there are 2^31 fibers");
    /* Few items are spread over all groups, so that they still overlap. */
    const uint64_t even = loop->count / (2 * (uint64_t)loop->threads) + 1;
    p->group_fibers = even < loop->fibers ? (uint32_t)even : loop->fibers;
    return ALNPLUG_OK;
}

static void add_tally(alnplug_tally *sum, const alnplug_tally *part) {
    sum->calls += part->calls;
    sum->cells += part->cells;
    sum->served_calls += part->served_calls;
    sum->served_cells += part->served_cells;
    sum->rounds += part->rounds;
}

alnplug_status alnplug_for(alnplug_session *session, const alnplug_loop *loop, alnplug_tally *tally,
                           alnplug_message *message) {
    if (session == NULL || this_worker != NULL || (tally != NULL && tally->size < sizeof *tally))
        return FAILURE(
            message, ALNPLUG_INVALID,
            "there is no session, the loop is inside another, or the tally's size is not set");
    plan p = {.session = session};
    const alnplug_status status = read_loop(loop, &p, message);
    if (status != ALNPLUG_OK)
        return status;
    worker *workers = calloc(p.loop.threads, sizeof *workers);
    if (workers == NULL)
        return NO_MEMORY(message);
    for (uint32_t i = 0; i < p.loop.threads; i++)
        workers[i] = (worker){.plan = &p, .first_slot = i * p.loop.fibers, .held_item = NO_ITEM};
    uint32_t started = 1;
    while (started < p.loop.threads &&
           pthread_create(&workers[started].thread, NULL, work, &workers[started]) == 0)
        started++;
    work(workers);
    for (uint32_t i = 0; i < started; i++) {
        if (i > 0)
            pthread_join(workers[i].thread, NULL);
        if (tally != NULL)
            add_tally(tally, &workers[i].tally);
    }
    free(workers);
    if (p.has_overflowed)
        return FAILURE(message, ALNPLUG_INVALID, "a body overflowed its stack of %u bytes",
                       p.loop.stack_bytes);
    return p.next_item >= p.loop.count ? ALNPLUG_OK : NO_MEMORY(message);
}

alnplug_status alnplug_await(const alnplug_call *call, alnplug_message *message) {
    if (call == NULL || call->size < sizeof *call || call->params == NULL || call->job == NULL ||
        call->hit == NULL || call->operation == ALNPLUG_SEARCH ||
        call->job_size < 2 * sizeof(alnplug_sequence) || call->hit_size == 0 ||
        (call->job_size | call->hit_size) % 8 != 0)
        return FAILURE(message, ALNPLUG_INVALID,
                       "the call lacks a size, its params, its job or its hit, or is a search");
    worker *w = this_worker;
    if (w == NULL || w->running == NULL || !has_known_fields(call, sizeof *call))
        return FAILURE(
            message, ALNPLUG_UNSUPPORTED,
            "the call is outside a loop's body, or sets a field that this library does not know");
    const alnplug_sequence *sides = call->job;
    wish mine = {w->group->round.wishes, call,
                 call->cells != 0 ? call->cells : (uint64_t)sides[0].length * sides[1].length,
                 ALNPLUG_PENDING, message};
    w->group->round.wishes = &mine;
    w->group->cells += mine.cells;
    w->tally.calls++;
    w->tally.cells += mine.cells;
    w->running->is_asleep = true;
    fiber_switch(&w->running->fiber, &w->scheduler);
    return mine
        .status; // NOLINT(clang-analyzer-core.StackAddressEscape): the round has let go of it
}
