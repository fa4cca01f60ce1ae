/* What happens to a batch, or to some of its jobs, that the plugin could not do. */
#include "session.h"

static size_t hit_bytes_per_job(const alnplug_batch *b) {
    const alnplug_params *params = b->params;
    return (size_t)b->hit_stride * (b->operation == ALNPLUG_SEARCH ? params->top : 1);
}

static alnplug_status status_of_job(const alnplug_batch *b, uint64_t index) {
    return *(const alnplug_status *)((const uint8_t *)b->hits + index * hit_bytes_per_job(b));
}

static bool is_refusal(alnplug_status status) {
    return status != ALNPLUG_OK && status != ALNPLUG_NO_HIT;
}

/* Cuts the batch down to its refused jobs, if any was declined or too large. Invalid ones go along,
 * so that the fall-back's account of refusals is the whole account. */
static bool keep_refused(submission *o) {
    alnplug_batch *b = o->batch;
    uint64_t count = 0;
    bool has_hope = false;
    for (uint64_t i = 0; i < b->job_count; i++) {
        const alnplug_status status = status_of_job(b, i);
        count += is_refusal(status);
        has_hope |= status == ALNPLUG_UNSUPPORTED || status == ALNPLUG_TOO_LARGE;
    }
    if (!has_hope)
        return false;
    uint64_t *origins = alnplug_blocks_allocate(
        &o->memory.blocks, count * (sizeof *origins + b->job_stride + hit_bytes_per_job(b)));
    if (origins == NULL) {
        o->status = NO_MEMORY(&o->message);
        return false;
    }
    uint8_t *jobs = (uint8_t *)(origins + count);
    for (uint64_t i = 0, k = 0; k < count; i++)
        if (is_refusal(status_of_job(b, i))) {
            memcpy(jobs + k * b->job_stride, (const uint8_t *)b->jobs + i * b->job_stride,
                   b->job_stride);
            origins[k++] = i;
        }
    o->origins = origins;
    o->all_hits = b->hits;
    b->jobs = jobs;
    b->hits = jobs + count * b->job_stride;
    b->job_count = count;
    return true;
}

static void put_back_hits(submission *o) {
    const size_t bytes = hit_bytes_per_job(o->batch);
    for (uint64_t k = 0; k < o->batch->job_count; k++)
        memcpy(o->all_hits + o->origins[k] * bytes, (const uint8_t *)o->batch->hits + k * bytes,
               bytes);
    if (o->completion.refused_count > 0)
        o->completion.first_refused = o->origins[o->completion.first_refused];
}

alnplug_status session_start_fallback(alnplug_session *s, alnplug_message *message) {
    plugin_instance *made = NULL;
    const alnplug_status status =
        s->fallback == NULL ? instance_start(s, s->config.fallback, &made, message) : ALNPLUG_OK;
    pthread_mutex_lock(&s->lock);
    if (made != NULL)
        s->fallback = made;
    pthread_mutex_unlock(&s->lock);
    return status;
}

/* Starts the fall-back if need be, and returns it with a user added. */
static alnplug_status take_fallback(alnplug_session *s, plugin_instance **out,
                                    alnplug_message *message) {
    pthread_mutex_lock(&s->changing);
    const alnplug_status status = session_start_fallback(s, message);
    *out = instance_take(s, &s->fallback);
    pthread_mutex_unlock(&s->changing);
    return status;
}

void session_give_up(alnplug_session *s, plugin_instance *e, alnplug_status status,
                     const alnplug_message *cause) {
    plugin_instance *fallback;
    if (take_fallback(s, &fallback, NULL) != ALNPLUG_OK)
        return;
    pthread_mutex_lock(&s->changing);
    pthread_mutex_lock(&s->lock);
    const bool warns = !s->has_warned, replaces = status == ALNPLUG_DEVICE_LOST && s->current == e;
    s->has_warned = true;
    if (replaces)
        s->current = fallback;
    pthread_mutex_unlock(&s->lock);
    if (replaces)
        instance_retire(s, e);
    if (warns) {
        alnplug_message line;
        if (fallback->table == e->table)
            explain(&line, "the %s plugin failed, so its work is tried once more: %s",
                    e->table->name, cause->text);
        else
            explain(&line, "the %s plugin failed, so %s takes over its work: %s", e->table->name,
                    fallback->table->name, cause->text);
        session_log(s, ALNPLUG_WARNING, line.text);
    }
    pthread_mutex_unlock(&s->changing);
    instance_release(s, replaces ? e : fallback);
}

/* Once, and only when the fall-back has done some of the work. */
static void note_declined(const submission *o, const plugin_instance *e) {
    alnplug_session *s = o->session;
    if (o->excuse == NULL || o->completion.refused_count == o->batch->job_count)
        return;
    pthread_mutex_lock(&s->changing);
    if (!s->has_noted) {
        alnplug_message line;
        explain(&line, "the %s plugin declines some work, so %s does that: %s", o->decliner,
                e->table->name, o->excuse);
        session_log(s, ALNPLUG_NOTE, line.text);
    }
    s->has_noted = true;
    pthread_mutex_unlock(&s->changing);
}

alnplug_status submission_send(submission *o, plugin_instance *e) {
    o->message.text[0] = '\0';
    const alnplug_status status =
        e->table->submit(e->instance, o->batch, &o->plugin_ticket, &o->message);
    pthread_mutex_lock(&o->session->lock);
    o->plugin = status == ALNPLUG_OK ? e : NULL;
    e->users += status == ALNPLUG_OK;
    pthread_mutex_unlock(&o->session->lock);
    return status;
}

submission_state submission_settle(submission *o, plugin_instance *e, alnplug_status status) {
    alnplug_session *s = o->session;
    o->status = status;
    if (o->lacks_blocks) {
        o->status = FAILURE(&o->message, ALNPLUG_INVALID,
                            "a batch with CIGARs needs an alnplug_blocks as its context, unless "
                            "the session has its own allocate");
        return SUBMISSION_DONE;
    }
    if (status == ALNPLUG_OK)
        note_declined(o, e);
    if (status == ALNPLUG_OK && o->origins != NULL)
        put_back_hits(o);
    pthread_mutex_lock(&s->lock);
    const bool is_last_resort =
        o->has_fallen_back || e == s->fallback || s->config.flags & ALNPLUG_NO_FALLBACK;
    pthread_mutex_unlock(&s->lock);
    if (is_last_resort)
        return SUBMISSION_DONE;
    if (status == ALNPLUG_DEVICE_LOST || status == ALNPLUG_OUT_OF_MEMORY) {
        session_give_up(s, e, status, &o->message);
    } else if (status == ALNPLUG_UNSUPPORTED || status == ALNPLUG_TOO_LARGE ||
               (status == ALNPLUG_OK && o->completion.refused_count > 0 && keep_refused(o))) {
        o->decliner = e->table->name;
        o->excuse = copy_string(&o->memory, o->message.text);
    } else {
        return SUBMISSION_DONE;
    }
    o->has_fallen_back = true;
    return SUBMISSION_WAITING;
}

submission_state submission_fall_back(submission *o) {
    plugin_instance *e;
    alnplug_message cause = {""};
    const alnplug_status started = take_fallback(o->session, &e, &cause);
    if (started != ALNPLUG_OK) {
        if (o->status == ALNPLUG_OK)
            o->status = started;
        explain(&o->message, "%s; and there is no fall-back: %s", o->message.text, cause.text);
        return SUBMISSION_DONE;
    }
    o->status = submission_send(o, e);
    instance_release(o->session, e);
    return o->status == ALNPLUG_OK     ? SUBMISSION_RUNNING
           : o->status == ALNPLUG_BUSY ? SUBMISSION_WAITING
                                       : SUBMISSION_DONE;
}
