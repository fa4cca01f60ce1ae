#include "round.h"

#include "session.h"

#include <unistd.h>

#define BUSY_PAUSE 200 /* microseconds */

struct bundle {
    bundle *next;
    wish *wishes;
    uint64_t count, symbols;
    uint8_t *hits;
    alnplug_ticket ticket; /* or 0 once it is collected */
    alnplug_blocks cigars; /* a plugin may allocate for two batches at once */
};

static bool is_same_kind(const alnplug_call *a, const alnplug_call *b) {
    const uint32_t size = *(const uint32_t *)a->params;
    return a->operation == b->operation && a->job_size == b->job_size &&
           a->hit_size == b->hit_size && a->letters == b->letters &&
           size == *(const uint32_t *)b->params && memcmp(a->params, b->params, size) == 0;
}

static void refuse_all(wish *first, alnplug_status status, const char *cause) {
    for (wish *w = first; w != NULL; w = w->next)
        w->status = FAILURE(w->message, status, "%s", cause);
}

static void sort_wishes(call_round *r) {
    while (r->wishes != NULL) {
        bundle *b = r->bundles;
        while (b != NULL && !is_same_kind(b->wishes->call, r->wishes->call))
            b = b->next;
        if (b == NULL) {
            b = alnplug_blocks_allocate(&r->memory, sizeof *b);
            if (b == NULL)
                return;
            *b = (bundle){.next = r->bundles};
            r->bundles = b;
        }
        wish *w = r->wishes;
        const alnplug_sequence *sides = w->call->job;
        r->wishes = w->next;
        w->next = b->wishes;
        b->wishes = w;
        b->count++;
        b->symbols += (uint64_t)sides[0].length + sides[1].length;
    }
}

static void gather(const bundle *b, uint8_t *jobs, uint8_t *symbols) {
    uint64_t offset = 0;
    for (const wish *w = b->wishes; w != NULL; w = w->next) {
        alnplug_sequence *sides = memcpy(jobs, w->call->job, w->call->job_size);
        for (int i = 0; i < 2; i++) {
            if (sides[i].length > 0)
                memcpy(symbols + offset,
                       (const uint8_t *)(i == 0 ? w->call->query : w->call->target) +
                           sides[i].offset,
                       sides[i].length);
            sides[i].offset = offset;
            offset += sides[i].length;
        }
        jobs += w->call->job_size;
    }
}

static void submit_bundle(call_round *r, bundle *b, call_round *other, alnplug_tally *tally) {
    const alnplug_call *kind = b->wishes->call;
    b->hits = alnplug_blocks_allocate(&r->memory,
                                      b->count * (kind->hit_size + kind->job_size) + b->symbols);
    if (b->hits == NULL) {
        refuse_all(b->wishes, ALNPLUG_OUT_OF_MEMORY, "out of host memory");
        return;
    }
    uint8_t *jobs = b->hits + b->count * kind->hit_size,
            *symbols = jobs + b->count * kind->job_size;
    gather(b, jobs, symbols);
    const alnplug_pool pool = {.size = sizeof pool,
                               .encoding = kind->letters != NULL ? ALNPLUG_BYTES : ALNPLUG_ASCII,
                               .data = symbols,
                               .length = b->symbols,
                               .letters = kind->letters};
    const alnplug_batch batch = {
        sizeof batch, kind->operation, kind->params,   &pool,          &pool,     jobs,
        b->hits,      b->count,        kind->job_size, kind->hit_size, &b->cigars};
    alnplug_message cause;
    alnplug_status status;
    while ((status = session_submit(r->session, &batch, alnplug_blocks_allocate, &b->ticket,
                                    &cause)) == ALNPLUG_BUSY) {
        round_collect(other, tally);
        round_collect(r, tally);
        usleep(BUSY_PAUSE);
    }
    if (status != ALNPLUG_OK)
        refuse_all(b->wishes, status, cause.text);
}

void round_submit(call_round *r, call_round *other, alnplug_session *session,
                  alnplug_tally *tally) {
    for (bundle *b = r->bundles; b != NULL; b = b->next)
        alnplug_blocks_free(&b->cigars);
    alnplug_blocks_free(&r->memory);
    r->bundles = NULL;
    r->session = session;
    if (session != NULL)
        sort_wishes(r);
    refuse_all(r->wishes, session != NULL ? ALNPLUG_OUT_OF_MEMORY : ALNPLUG_UNSUPPORTED,
               session != NULL ? "out of host memory" : "the round is too small to pay");
    r->wishes = NULL;
    for (bundle *b = r->bundles; b != NULL; b = b->next)
        submit_bundle(r, b, other, tally);
}

static void hand_out(const call_round *r, const bundle *b, const alnplug_completion *done,
                     const char *cause, alnplug_tally *tally) {
    uint64_t index = 0;
    for (wish *w = b->wishes; w != NULL; w = w->next, index++) {
        memcpy(w->call->hit, b->hits + index * w->call->hit_size, w->call->hit_size);
        w->status = *(const alnplug_status *)w->call->hit;
        if (w->status != ALNPLUG_OK && w->status != ALNPLUG_NO_HIT) {
            explain(w->message, "%s",
                    index == done->first_refused ? cause : alnplug_status_name(w->status));
        } else if (r->counts) {
            tally->served_calls++;
            tally->served_cells += w->cells;
        }
    }
}

void round_collect(call_round *r, alnplug_tally *tally) {
    for (bundle *b = r->bundles; b != NULL; b = b->next) {
        if (b->ticket == 0)
            continue;
        alnplug_completion done = {.size = sizeof done};
        alnplug_message cause;
        const alnplug_status status =
            alnplug_poll(r->session, b->ticket, ALNPLUG_FOREVER, &done, &cause);
        b->ticket = 0;
        if (status == ALNPLUG_OK)
            hand_out(r, b, &done, cause.text, tally);
        else
            refuse_all(b->wishes, status, cause.text);
    }
}
