/* The calls of a group of sleeping fibers, gathered into a batch for each kind of call. */
#ifndef LIB_ROUND_H
#define LIB_ROUND_H

#include "fail.h"

#include <alnplug/fibers.h>
#include <stdbool.h>

/* It lies on the stack of the fiber that waits for it. */
typedef struct wish {
    struct wish *next;
    const alnplug_call *call;
    uint64_t cells;
    alnplug_status status;
    alnplug_message *message;
} wish;

typedef struct bundle bundle;

typedef struct call_round {
    wish *wishes; /* not yet in a bundle */
    bundle *bundles;
    alnplug_blocks memory;
    alnplug_session *session; /* that has its bundles */
    bool counts;              /* as served */
} call_round;

/* Frees the CIGARs of the round before, and submits the wishes. If the session is busy, it first
 * collects what this round and `other` have open. With a NULL session it declines them all. */
void round_submit(call_round *r, call_round *other, alnplug_session *session, alnplug_tally *tally);

/* Waits for the round, and gives each wish its hit and its status. */
void round_collect(call_round *r, alnplug_tally *tally);

#endif
