/* One card's working memory. Whatever owns a stream and its buffers takes a lease before it grows
 * or uses them. With a `memory=` from the user, the leases of all operations stay within it.
 * Between two uses a lease counts only the buffers that it kept, and those are freed if another
 * waits.
 *
 * The lock of the card set is held for each of these calls. */
#ifndef DEVICE_BUDGET_H
#define DEVICE_BUDGET_H

#include "device.h"

#define LEASE_BUFFERS 4

typedef struct lease {
    const void *scheduler;                 /* the state of the one that it belongs to */
    device_memory *buffers[LEASE_BUFFERS]; /* on the device; NULL after the last */
    /* The budget's. */
    enum { LEASE_IDLE, LEASE_ACTIVE, LEASE_RECLAIMING } state;
    int64_t bytes;
    struct lease *next;
} lease;

typedef struct budget {
    int64_t memory;
    bool is_given; /* otherwise each scheduler has its own default, and no lease is refused */
    lease *leases;
    const lease *waiter; /* no other gets a lease before it does */
    int64_t wanted;      /* by the waiter */
    bool has_asked;      /* the waiter, since budget_check_waiter() */
} budget;

/* The lease must stay where it is until the instance stops. */
void budget_add(budget *b, lease *l);

/* After a refusal, ask again in a later step. */
bool lease_take(budget *b, lease *l, int64_t bytes);
void lease_return(lease *l);

/* After a step in which a scheduler found nothing to do. If its waiter has not asked again, the
 * work has gone, and so does its place. */
void budget_check_waiter(budget *b, const void *scheduler);

/* An idle lease whose buffers stand in the waiter's way, or NULL. The caller frees them, without
 * the lock, and then calls lease_return(). */
lease *budget_reclaim(budget *b);

#endif
