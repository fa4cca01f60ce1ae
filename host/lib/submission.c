/* A session's tickets: submit, poll and the barrier, across swaps and replays. */
#include "session.h"

#include <stdlib.h>
#include <time.h>

/* A thread can wait in only one plugin at a time, so it comes back to look at the others: soon if
 * they have work, and otherwise in case a swap has given them some. In microseconds. */
#define SHORT_WAIT 500
#define LONG_WAIT 20000

static void wait_for_news(alnplug_session *s, int64_t microseconds) {
    const int64_t end = microseconds_now() + microseconds;
    const struct timespec time = {(time_t)(end / 1000000), (long)(end % 1000000) * 1000};
    pthread_cond_timedwait(&s->news, &s->lock, &time);
}

/* With the lock held, as for all that follows but the public calls. */
static void set_state(submission *o, submission_state state) {
    o->state = state;
    pthread_cond_broadcast(&o->session->news);
}

static void remove_submission(alnplug_session *s, submission *o) {
    submission **link = &s->submissions;
    while (*link != o)
        link = &(*link)->next;
    *link = o->next;
    pthread_cond_broadcast(&s->news);
}

static void free_submission(submission *o) {
    alnplug_blocks_free(&o->memory.blocks);
    free(o);
}

static submission *new_submission(alnplug_session *s, const alnplug_batch *batch) {
    submission *o = calloc(1, sizeof *o);
    if (o == NULL)
        return NULL;
    o->session = s;
    o->batch = copy_batch(&o->memory, batch, !(s->config.flags & ALNPLUG_NO_FALLBACK));
    if (o->memory.has_failed) {
        free_submission(o);
        return NULL;
    }
    o->context = o->batch->context;
    o->batch->context = o;
    return o;
}

alnplug_status alnplug_submit(alnplug_session *session, const alnplug_batch *batch,
                              alnplug_ticket *ticket, alnplug_message *message) {
    return session_submit(session, batch, session->config.allocate, false, ticket, message);
}

alnplug_status session_submit(alnplug_session *session, const alnplug_batch *batch,
                              allocator *allocate, bool is_private, alnplug_ticket *ticket,
                              alnplug_message *message) {
    if (batch == NULL || ticket == NULL || !HAS_FIELD(batch, alnplug_batch, hit_stride) ||
        batch->size % 8 != 0)
        return FAILURE(message, ALNPLUG_INVALID,
                       "the batch or the ticket is NULL, or the batch's size is not set");
    *ticket = 0;
    submission *o = new_submission(session, batch);
    if (o == NULL)
        return NO_MEMORY(message);
    pthread_mutex_lock(&session->lock);
    o->ticket = ++session->last_ticket;
    o->hooks = session->hooks;
    o->allocate = allocate;
    o->is_private = is_private;
    submission **last = &session->submissions;
    while (*last != NULL)
        last = &(*last)->next;
    *last = o;
    pthread_mutex_unlock(&session->lock);

    plugin_instance *e = instance_take(session, &session->current);
    const alnplug_status sent =
        suits_processor(session, o->batch)
            ? FAILURE(&o->message, ALNPLUG_UNSUPPORTED,
                      "a few lopsided pairs give a GPU little to do side by side")
            : submission_send(o, e);
    submission_state state =
        sent == ALNPLUG_OK ? SUBMISSION_RUNNING : submission_settle(o, e, sent);
    instance_release(session, e);
    if (state == SUBMISSION_WAITING)
        state = submission_fall_back(o);

    pthread_mutex_lock(&session->lock);
    if (state == SUBMISSION_RUNNING) {
        *ticket = o->ticket;
        set_state(o, state);
    } else {
        remove_submission(session, o);
    }
    pthread_mutex_unlock(&session->lock);
    if (state == SUBMISSION_RUNNING)
        return ALNPLUG_OK;
    const alnplug_status status = FAILURE(message, o->status, "%s", o->message.text);
    free_submission(o);
    return status;
}

/* The submission is held. */
static void settle(submission *o, plugin_instance *e, alnplug_status status) {
    alnplug_session *s = o->session;
    o->plugin = NULL;
    pthread_mutex_unlock(&s->lock);
    submission_state state = submission_settle(o, e, status);
    if (state == SUBMISSION_WAITING)
        state = submission_fall_back(o);
    instance_release(s, e);
    pthread_mutex_lock(&s->lock);
    set_state(o, state);
}

/* Polls a plugin instance once, and settles the submission that it completes, whichever that is. */
static void poll_instance(alnplug_session *s, plugin_instance *e, alnplug_ticket ticket,
                          int64_t microseconds) {
    e->users++;
    pthread_mutex_unlock(&s->lock);
    alnplug_completion done = {.size = sizeof done};
    alnplug_message cause = {""};
    const alnplug_status status = e->table->poll(e->instance, ticket, microseconds, &done, &cause);
    pthread_mutex_lock(&s->lock);
    if (done.ticket != 0) {
        submission *o = done.context;
        while (o->state == SUBMISSION_HELD) /* its submit has yet to return */
            pthread_cond_wait(&s->news, &s->lock);
        set_state(o, SUBMISSION_HELD);
        o->completion = done;
        o->message = cause;
        settle(o, e, status);
    } else if (status == ALNPLUG_IDLE || status == ALNPLUG_INVALID) {
        const bool is_short = microseconds >= 0 && microseconds < SHORT_WAIT;
        wait_for_news(s, is_short ? microseconds : SHORT_WAIT); /* another thread has it */
    } else if (status != ALNPLUG_PENDING) {
        /* The instance cannot be polled at all, as after a fork. */
        submission *o = s->submissions;
        while (o != NULL && (o->state != SUBMISSION_RUNNING || o->plugin != e))
            o = o->next;
        if (o != NULL) {
            o->has_fallen_back = true;
            o->message = cause;
            set_state(o, SUBMISSION_HELD);
            settle(o, e, status);
        }
    }
    pthread_mutex_unlock(&s->lock);
    instance_release(s, e);
    pthread_mutex_lock(&s->lock);
}

/* Moves on the submissions with tickets from `first` to `last`, waiting at most so long. */
static void advance(alnplug_session *s, alnplug_ticket first, alnplug_ticket last,
                    int64_t microseconds) {
    submission *running[2] = {NULL, NULL}; /* the oldest, and the oldest on another instance */
    submission *waiting = NULL;
    for (submission *o = s->submissions; o != NULL && o->ticket <= last; o = o->next) {
        if (o->ticket >= first && o->state == SUBMISSION_WAITING && waiting == NULL)
            waiting = o;
        if (o->ticket >= first && o->state == SUBMISSION_RUNNING && running[1] == NULL &&
            (running[0] == NULL || running[0]->plugin != o->plugin))
            running[running[0] != NULL] = o;
    }
    const int64_t most = running[1] != NULL || waiting != NULL ? SHORT_WAIT : LONG_WAIT;
    const int64_t wait = microseconds < most ? microseconds : most;
    if (waiting != NULL) {
        set_state(waiting, SUBMISSION_HELD);
        pthread_mutex_unlock(&s->lock);
        const submission_state state = submission_fall_back(waiting);
        pthread_mutex_lock(&s->lock);
        set_state(waiting, state);
        if (state == SUBMISSION_WAITING)
            poll_instance(s, s->fallback, ALNPLUG_ANY_TICKET,
                          wait); /* to free one of its tickets */
    } else if (running[0] != NULL) {
        const submission *o = running[running[1] != NULL && s->turn++ % 2 == 1];
        const bool has_one = first == last;
        poll_instance(s, o->plugin, has_one ? o->plugin_ticket : ALNPLUG_ANY_TICKET,
                      has_one && microseconds == INT64_MAX ? ALNPLUG_FOREVER : wait);
    } else {
        wait_for_news(s, wait);
    }
}

static submission *find_done(alnplug_session *s, alnplug_ticket ticket, bool *is_open) {
    *is_open = false;
    for (submission *o = s->submissions; o != NULL; o = o->next) {
        if (ticket == ALNPLUG_ANY_TICKET ? o->is_private : o->ticket != ticket)
            continue;
        *is_open = true;
        if (o->state == SUBMISSION_DONE)
            return o;
    }
    return NULL;
}

static void write_completion(alnplug_completion *to, alnplug_completion from) {
    from.size = to->size;
    memset(to, 0, from.size);
    memcpy(to, &from, from.size < sizeof from ? from.size : sizeof from);
}

alnplug_status alnplug_poll(alnplug_session *session, alnplug_ticket ticket, int64_t microseconds,
                            alnplug_completion *completion, alnplug_message *message) {
    if (completion == NULL || !HAS_FIELD(completion, alnplug_completion, ticket) ||
        microseconds < ALNPLUG_FOREVER)
        return FAILURE(message, ALNPLUG_INVALID,
                       "the completion is NULL, its size is not set, or the timeout is negative");
    write_completion(completion, (alnplug_completion){0});
    const int64_t began = microseconds_now();
    int64_t left = microseconds == ALNPLUG_FOREVER ? INT64_MAX : microseconds;
    bool is_open;
    pthread_mutex_lock(&session->lock);
    submission *o = find_done(session, ticket, &is_open);
    while (o == NULL && is_open && left >= 0) {
        advance(session, ticket, ticket == ALNPLUG_ANY_TICKET ? UINT64_MAX : ticket, left);
        o = find_done(session, ticket, &is_open);
        if (microseconds != ALNPLUG_FOREVER)
            left = microseconds - 1 - (microseconds_now() - began);
    }
    if (o != NULL)
        remove_submission(session, o);
    pthread_mutex_unlock(&session->lock);

    if (o == NULL && is_open)
        return FAILURE(message, ALNPLUG_PENDING, "the batch is still running");
    if (o == NULL)
        return FAILURE(message, ticket == ALNPLUG_ANY_TICKET ? ALNPLUG_IDLE : ALNPLUG_INVALID,
                       "no such ticket is open");
    o->completion.ticket = o->ticket;
    o->completion.context = o->context;
    write_completion(completion, o->completion);
    const alnplug_status status = FAILURE(message, o->status, "%s", o->message.text);
    free_submission(o);
    return status;
}

alnplug_status alnplug_run(alnplug_session *session, const alnplug_batch *batch,
                           alnplug_completion *completion, alnplug_message *message) {
    alnplug_completion unused = {.size = sizeof unused};
    if (completion != NULL && !HAS_FIELD(completion, alnplug_completion, ticket))
        return FAILURE(message, ALNPLUG_INVALID, "the completion's size is not set");
    alnplug_ticket ticket;
    const alnplug_status status =
        session_submit(session, batch, session->config.allocate, true, &ticket, message);
    return status != ALNPLUG_OK ? status
                                : alnplug_poll(session, ticket, ALNPLUG_FOREVER,
                                               completion != NULL ? completion : &unused, message);
}

alnplug_status alnplug_barrier(alnplug_session *session, alnplug_message *message) {
    (void)message;
    pthread_mutex_lock(&session->lock);
    const alnplug_ticket last = session->last_ticket;
    for (const submission *o = session->submissions; o != NULL && o->ticket <= last;) {
        const bool is_done = o->state == SUBMISSION_DONE;
        if (!is_done)
            advance(session, 0, last, LONG_WAIT);
        o = is_done ? o->next : session->submissions;
    }
    pthread_mutex_unlock(&session->lock);
    return ALNPLUG_OK;
}
