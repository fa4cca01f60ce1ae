/* The calls of sleeping fibers that make one batch. Its buffers are kept for the next. */
#ifndef LIB_BUNDLE_H
#define LIB_BUNDLE_H

#include "helpers.h"

#include <alnplug/fibers.h>
#include <stdbool.h>

/* It lies on the stack of the fiber that waits for it. */
typedef struct wish {
    const alnplug_call *call;
    uint64_t cells;
    alnplug_status status;
    alnplug_message *message;
    void *waiter;
} wish;

typedef struct store {
    void *data;
    size_t capacity;
} store;

typedef struct bundle {
    struct bundle *next;
    alnplug_call kind; /* the first call */
    int size_class;
    uint32_t count;
    uint64_t symbol_count;
    store wishes, jobs, hits, symbols;

    alnplug_session *session; /* that has it, or had */
    alnplug_ticket ticket;
    alnplug_blocks cigars;
    alnplug_status status;
    alnplug_completion completion;
    alnplug_message cause;
} bundle;

bool bundle_suits(const bundle *b, const alnplug_call *call, int size_class);

/* Copies the job and its symbols, while they are in the cache. False if memory has run out. */
bool bundle_add(bundle *b, wish *w);

/* Each leaves its result in b->status too. */
alnplug_status bundle_submit(bundle *b, alnplug_session *session);
alnplug_status bundle_poll(bundle *b, int64_t microseconds);

/* Gives a call its hit and its status, once the bundle has finished or failed. */
wish *bundle_answer(const bundle *b, uint32_t index);

/* The first makes it empty, and frees its CIGARs. */
void bundle_clear(bundle *b);
void bundle_free(bundle *b);

#endif
