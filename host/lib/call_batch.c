#include "call_batch.h"

#include "session.h"

#include <stdlib.h>

#define MOST_KEPT_SYMBOLS ((size_t)1 << 20)

/* For structs that start with their size. */
static bool have_equal_bytes(const void *a, const void *b) {
    const uint32_t size = *(const uint32_t *)a;
    return size == *(const uint32_t *)b && memcmp(a, b, size) == 0;
}

/* Each body may have the same scoring on its own stack. */
static bool have_equal_scoring(const alnplug_params *a, const alnplug_params *b) {
    const size_t rest = offsetof(alnplug_params, flags);
    return a->size == b->size && a->size >= rest && a->mode == b->mode && a->scoring != NULL &&
           b->scoring != NULL && have_equal_bytes(a->scoring, b->scoring) &&
           memcmp((const char *)a + rest, (const char *)b + rest, a->size - rest) == 0;
}

bool call_batch_suits(const call_batch *b, const alnplug_call *call, int size_class) {
    const alnplug_call *kind = &b->kind;
    return b->size_class == size_class && kind->operation == call->operation &&
           kind->job_size == call->job_size && kind->hit_size == call->hit_size &&
           kind->letters == call->letters &&
           (have_equal_bytes(kind->params, call->params) ||
            (call->operation == ALNPLUG_ALIGN && have_equal_scoring(kind->params, call->params)));
}

static bool make_room(store *s, size_t bytes) {
    if (bytes <= s->capacity)
        return true;
    void *larger = realloc(s->data, 2 * bytes);
    if (larger != NULL)
        *s = (store){larger, 2 * bytes};
    return larger != NULL;
}

bool call_batch_add(call_batch *b, pending_call *w) {
    const alnplug_call *call = w->call;
    const alnplug_sequence *theirs = call->job;
    const size_t count = (size_t)b->count + 1;
    if (!make_room(&b->calls, count * sizeof(pending_call *)) ||
        !make_room(&b->jobs, count * call->job_size) ||
        !make_room(&b->hits, count * call->hit_size) ||
        !make_room(&b->symbols, b->symbol_count + theirs[0].length + theirs[1].length))
        return false;
    alnplug_sequence *sides =
        memcpy((char *)b->jobs.data + (count - 1) * call->job_size, theirs, call->job_size);
    for (int i = 0; i < 2; i++) {
        if (sides[i].length > 0)
            memcpy((char *)b->symbols.data + b->symbol_count,
                   (const char *)(i == 0 ? call->query : call->target) + sides[i].offset,
                   sides[i].length);
        sides[i].offset = b->symbol_count;
        b->symbol_count += sides[i].length;
    }
    if (b->count == 0)
        copy_known(&b->kind, sizeof b->kind, call);
    ((pending_call **)b->calls.data)[b->count++] = w;
    return true;
}

alnplug_status call_batch_submit(call_batch *b, alnplug_session *session) {
    const alnplug_call *kind = &b->kind;
    const alnplug_pool pool = {.size = sizeof pool,
                               .encoding = kind->letters != NULL ? ALNPLUG_BYTES : ALNPLUG_ASCII,
                               .data = b->symbols.data,
                               .length = b->symbol_count,
                               .letters = kind->letters};
    const alnplug_batch batch = {sizeof batch,   kind->operation, kind->params, &pool,
                                 &pool,          b->jobs.data,    b->hits.data, b->count,
                                 kind->job_size, kind->hit_size,  &b->cigars};
    b->session = session;
    return b->status = session == NULL ? FAILURE(&b->cause, ALNPLUG_UNSUPPORTED,
                                                 "the round is too small to pay")
                                       : session_submit(session, &batch, alnplug_blocks_allocate,
                                                        true, &b->ticket, &b->cause);
}

alnplug_status call_batch_poll(call_batch *b, int64_t microseconds) {
    b->completion.size = sizeof b->completion;
    return b->status = alnplug_poll(b->session, b->ticket, microseconds, &b->completion, &b->cause);
}

pending_call *call_batch_answer(const call_batch *b, uint32_t index) {
    pending_call *const *calls = b->calls.data;
    if (index + 2 < b->count)
        __builtin_prefetch(calls[index + 2]);
    if (index + 1 < b->count)
        __builtin_prefetch(calls[index + 1]->call);
    pending_call *w = calls[index];
    if (b->status != ALNPLUG_OK) {
        w->status = FAILURE(w->message, b->status, "%s", b->cause.text);
        return w;
    }
    memcpy(w->call->hit, (const char *)b->hits.data + (size_t)index * b->kind.hit_size,
           b->kind.hit_size);
    w->status = *(const alnplug_status *)w->call->hit;
    if (w->status != ALNPLUG_OK && w->status != ALNPLUG_NO_HIT)
        explain(w->message, "%s",
                index == b->completion.first_refused ? b->cause.text
                                                     : alnplug_status_name(w->status));
    return w;
}

void call_batch_clear(call_batch *b) {
    alnplug_blocks_free(&b->cigars);
    b->count = 0;
    b->symbol_count = 0;
    if (b->symbols.capacity > MOST_KEPT_SYMBOLS) {
        free(b->symbols.data);
        b->symbols = (store){0};
    }
}

void call_batch_free(call_batch *b) {
    free(b->calls.data);
    free(b->jobs.data);
    free(b->hits.data);
    free(b->symbols.data);
    free(b);
}
