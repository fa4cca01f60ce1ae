#include "budget.h"

void budget_add(budget *b, lease *l) {
    l->next = b->leases;
    b->leases = l;
}

static bool has_room(const budget *b, const lease *taker, int64_t bytes, bool counts_idle) {
    for (const lease *l = b->leases; l != NULL; l = l->next)
        bytes += l != taker && (counts_idle || l->state == LEASE_ACTIVE) ? l->bytes : 0;
    return bytes <= b->memory;
}

bool lease_take(budget *b, lease *l, int64_t bytes) {
    const bool must_queue = b->waiter != NULL && b->waiter != l;
    if (b->is_given && (l->state != LEASE_IDLE || must_queue || !has_room(b, l, bytes, true))) {
        if (!must_queue) {
            b->waiter = l;
            b->wanted = bytes;
            b->has_asked = true;
        }
        return false;
    }
    b->waiter = NULL; /* it was this one, if any */
    l->state = LEASE_ACTIVE;
    l->bytes = bytes;
    return true;
}

void lease_return(lease *l) {
    l->state = LEASE_IDLE;
    l->bytes = 0;
    for (int i = 0; i < LEASE_BUFFERS && l->buffers[i] != NULL; i++)
        l->bytes += (int64_t)l->buffers[i]->bytes;
}

void budget_check_waiter(budget *b, const void *scheduler) {
    if (b->waiter == NULL || b->waiter->scheduler != scheduler)
        return;
    if (!b->has_asked)
        b->waiter = NULL;
    b->has_asked = false;
}

lease *budget_reclaim(budget *b) {
    if (b->waiter == NULL || has_room(b, b->waiter, b->wanted, true) ||
        !has_room(b, b->waiter, b->wanted, false))
        return NULL;
    lease *l = b->leases;
    while (l != NULL && (l == b->waiter || l->state != LEASE_IDLE || l->bytes == 0))
        l = l->next;
    if (l != NULL)
        l->state = LEASE_RECLAIMING;
    return l;
}
