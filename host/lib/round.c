#include "round.h"

#include "session.h"

#include <stdlib.h>
#include <unistd.h>

#define SIZE_CLASSES 4
#define FIRST_CLASS_CELLS ((uint64_t)1 << 18) /* each next class takes eight times as many */
#define NARROWEST_WIDTH 128                   /* a device gains nothing from a narrower job */
#define FIRST_SLOW_CLASS 2
#define MOST_THIN_AWAY 2 /* of a kind; later calls wait, and fill a batch */

/* In microseconds. */
#define POLL_INTERVAL 100
#define STALL_WAIT 200

static int size_class_of(const rounds *r, const pending_call *w) {
    const alnplug_sequence *sides = w->call->job;
    const uint64_t longer = sides[sides[1].length > sides[0].length].length;
    const uint64_t cells =
        w->cells > NARROWEST_WIDTH * longer ? w->cells : NARROWEST_WIDTH * longer;
    int size_class = 0;
    while (r->is_device && size_class + 1 < SIZE_CLASSES &&
           cells >= FIRST_CLASS_CELLS << 3 * size_class)
        size_class++;
    return size_class;
}

static call_batch *unlink_batch(call_batch **link) {
    call_batch *b = *link;
    *link = b->next;
    return b;
}

static void append(call_batch **list, call_batch *b) {
    while (*list != NULL)
        list = &(*list)->next;
    b->next = NULL;
    *list = b;
}

bool rounds_add(rounds *r, pending_call *w) {
    const int size_class = size_class_of(r, w);
    r->fresh_calls++;
    for (call_batch *b = r->open; b != NULL; b = b->next)
        if (call_batch_suits(b, w->call, size_class))
            return call_batch_add(b, w);
    if (r->spare == NULL && (r->spare = calloc(1, sizeof *r->spare)) == NULL)
        return false;
    r->spare->size_class = size_class;
    if (!call_batch_add(r->spare, w))
        return false;
    append(&r->open, unlink_batch(&r->spare));
    return true;
}

/* False if the session is busy. */
static bool send(rounds *r, call_batch **link, alnplug_session *session) {
    const alnplug_status status = call_batch_submit(*link, session);
    if (status == ALNPLUG_BUSY)
        return false;
    r->count += status == ALNPLUG_OK && session == r->session;
    append(status == ALNPLUG_OK ? &r->away : &r->back, unlink_batch(link));
    return true;
}

/* A device gives a call one warp, which is several times slower than a core. So a few large calls
 * wait for more, or for their thread to have nothing better to do. */
static bool is_few_and_large(const rounds *r, const call_batch *b) {
    return r->small_session != NULL && b->size_class >= FIRST_SLOW_CLASS && b->count < r->min_calls;
}

static bool may_leave(const rounds *r, const call_batch *b) {
    if (is_few_and_large(r, b))
        return false;
    int away = 0;
    for (const call_batch *other = r->away; other != NULL; other = other->next)
        away += other->size_class == b->size_class && other->kind.operation == b->kind.operation;
    return away < MOST_THIN_AWAY || b->count >= r->round_calls / 2;
}

static void send_round(rounds *r) {
    r->fresh_calls = 0;
    call_batch **fullest = &r->open;
    for (call_batch **link = &r->open; *link != NULL;) {
        if (r->is_device && may_leave(r, *link) && send(r, link, r->session))
            continue;
        fullest = (*link)->count > (*fullest)->count ? link : fullest;
        link = &(*link)->next;
    }
    if (!r->is_device && *fullest != NULL && send(r, fullest, r->session))
        r->next_poll = 0;
}

void rounds_send_if_full(rounds *r) {
    if (r->fresh_calls >= r->round_calls)
        send_round(r);
}

static bool collect(rounds *r, call_batch **link, int64_t microseconds) {
    if (call_batch_poll(*link, microseconds) == ALNPLUG_PENDING)
        return false;
    append(&r->back, unlink_batch(link));
    return true;
}

/* Batches of a size come back in about the order in which they left. */
static void collect_finished(rounds *r) {
    unsigned pending = 0;
    for (call_batch **link = &r->away; *link != NULL;) {
        const unsigned size_class = 1U << (*link)->size_class;
        if (pending & size_class || !collect(r, link, 0)) {
            pending |= size_class;
            link = &(*link)->next;
        }
    }
    r->next_poll = microseconds_now() + POLL_INTERVAL;
}

/* One batch, since more work may come back meanwhile. */
static void run_large_calls(rounds *r) {
    call_batch **open = &r->open, **last = &r->away;
    while (*open != NULL && !is_few_and_large(r, *open))
        open = &(*open)->next;
    while (*last != NULL)
        last = &(*last)->next;
    if (*open != NULL && send(r, open, r->small_session) && *last != NULL)
        collect(r, last, ALNPLUG_FOREVER);
}

void rounds_stall(rounds *r, uint64_t unanswered) {
    const bool is_small = unanswered < r->min_calls;
    if (!is_small) {
        send_round(r);
        run_large_calls(r);
    }
    while (is_small && r->open != NULL && send(r, &r->open, r->small_session))
        r->fresh_calls = 0;
    if (r->back != NULL)
        return;
    call_batch **soonest = &r->away;
    for (call_batch **link = &r->away; *link != NULL; link = &(*link)->next)
        soonest = (*link)->size_class < (*soonest)->size_class ? link : soonest;
    if (r->away == NULL)
        usleep(STALL_WAIT); /* other threads have all the tickets */
    else
        collect(r, soonest, r->away->next == NULL ? ALNPLUG_FOREVER : STALL_WAIT);
}

call_batch *rounds_take(rounds *r) {
    if (r->back == NULL && r->away != NULL && microseconds_now() >= r->next_poll)
        collect_finished(r);
    return r->back != NULL ? unlink_batch(&r->back) : NULL;
}

void rounds_recycle(rounds *r, call_batch *b) {
    call_batch_clear(b);
    b->next = r->spare;
    r->spare = b;
}

void rounds_free(rounds *r) {
    while (r->spare != NULL)
        call_batch_free(unlink_batch(&r->spare));
}
