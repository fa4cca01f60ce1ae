/* When one thread's calls go out, and how they come back.
 *
 * On a device a batch takes as long as its largest job, so calls are batched by size as well as by
 * kind, and all batches go out together. On a processor only full vectors pay, so the fullest
 * batch goes out alone and the others keep growing. */
#ifndef LIB_ROUND_H
#define LIB_ROUND_H

#include "call_batch.h"

typedef struct rounds {
    alnplug_session *session, *small_session; /* the second may be NULL */
    bool is_device;
    uint32_t round_calls, min_calls;
    uint32_t fresh_calls; /* since the last round */
    call_batch *open, *away, *back, *spare;
    int64_t next_poll; /* in microseconds */
    uint64_t count;    /* of batches that the session took */
} rounds;

/* False if memory has run out. */
bool rounds_add(rounds *r, pending_call *w);

/* Sends a round, if enough calls have gathered. */
void rounds_send_if_full(rounds *r);

/* For a thread that has nothing else to do: sends what it has, and waits a while for something to
 * come back. A small round goes to `small_session`, or is declined if that is NULL. */
void rounds_stall(rounds *r, uint64_t unanswered);

/* Returns a batch that has come back, or NULL. It goes to rounds_recycle() after its calls. */
call_batch *rounds_take(rounds *r);
void rounds_recycle(rounds *r, call_batch *b);

void rounds_free(rounds *r);

#endif
