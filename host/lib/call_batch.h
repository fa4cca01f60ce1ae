/* The calls of sleeping fibers that make one batch. Its buffers are kept for the next. */
#ifndef LIB_CALL_BATCH_H
#define LIB_CALL_BATCH_H

#include "helpers.h"

#include <alnplug/fibers.h>
#include <stdbool.h>

/* It belongs to the fiber that waits for it. */
typedef struct pending_call {
    const alnplug_call *call;
    uint64_t cells;
    alnplug_status status;
    alnplug_message *message;
    void *waiter;
    struct call_batch *batch; /* that has answered it, and keeps its CIGAR */
} pending_call;

typedef struct store {
    void *data;
    size_t capacity;
} store;

typedef struct call_batch {
    struct call_batch *next;
    alnplug_call kind; /* the first call */
    int size_class;
    uint32_t count;
    uint32_t holders; /* answered calls whose fibers may yet read their CIGARs */
    uint64_t symbol_count;
    store calls, jobs, hits, symbols;

    alnplug_session *session; /* that has it, or had */
    alnplug_ticket ticket;
    alnplug_blocks cigars;
    alnplug_status status;
    alnplug_completion completion;
    alnplug_message cause;
} call_batch;

bool call_batch_suits(const call_batch *b, const alnplug_call *call, int size_class);

/* Copies the job and its symbols, while they are in the cache. False if memory has run out. */
bool call_batch_add(call_batch *b, pending_call *w);

/* Each leaves its result in b->status too. */
alnplug_status call_batch_submit(call_batch *b, alnplug_session *session);
alnplug_status call_batch_poll(call_batch *b, int64_t microseconds);

/* Gives a call its hit and its status, once the batch has finished or failed. */
pending_call *call_batch_answer(const call_batch *b, uint32_t index);

/* The first makes it empty, and frees its CIGARs. */
void call_batch_clear(call_batch *b);
void call_batch_free(call_batch *b);

#endif
