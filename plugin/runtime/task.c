#include "task.h"

#include "message.h"
#include "sized.h"
#include "util.h"

#include <string.h>

#define LEAST_BLOCK_WORDS 1024

void task_fail(task *t, alnplug_status status, const alnplug_message *cause) {
    pthread_mutex_lock(&t->lock);
    if (t->status == ALNPLUG_OK) {
        t->message = *cause;
        t->status = status;
    }
    pthread_mutex_unlock(&t->lock);
}

void task_refuse(task *t, uint64_t index, alnplug_status status) {
    const request *r = t->request;
    if (r->spec->write_refusal != NULL)
        r->spec->write_refusal(r, index, status);
    else
        sized_copy_out(request_hit(r, index), r->hit_stride, &status, sizeof status);
    pthread_mutex_lock(&t->lock);
    if (t->refused_count++ == 0 || index < t->first_refused)
        t->first_refused = index;
    pthread_mutex_unlock(&t->lock);
}

alnplug_status task_room(task *t, uint64_t words, uint32_t **room, alnplug_message *message) {
    pthread_mutex_lock(&t->lock);
    if (t->block_words < words) {
        const uint64_t least = (uint64_t)max64((int64_t)t->words_taken / 2, LEAST_BLOCK_WORDS);
        t->block_words = words > least ? words : least;
        t->block = t->allocate(t->request->context, t->block_words * sizeof *t->block);
    }
    *room = t->block;
    if (t->block != NULL) {
        t->block += words;
        t->block_words -= words;
        t->words_taken += words;
    } else {
        t->block_words = 0;
    }
    pthread_mutex_unlock(&t->lock);
    if (*room == NULL)
        return FAIL(message, ALNPLUG_OUT_OF_MEMORY, "the host gave no block for %s",
                    t->request->block_contents);
    return ALNPLUG_OK;
}

alnplug_status task_keep(task *t, const uint32_t **words, uint64_t count,
                         alnplug_message *message) {
    uint32_t *room = NULL;
    if (count > 0)
        TRY(task_room(t, count, &room, message));
    *words = room != NULL ? memcpy(room, *words, count * sizeof *room) : NULL;
    return ALNPLUG_OK;
}

double task_clock(const task *t) {
    return t->hooks.on_times != NULL ? seconds_now() : 0;
}

void task_add_time(task *t, int stage, double since) {
    if (t->hooks.on_times == NULL)
        return;
    const double seconds = seconds_now() - since;
    pthread_mutex_lock(&t->lock);
    t->times.stage_seconds[stage] += seconds;
    pthread_mutex_unlock(&t->lock);
}

void task_end_stage(const task *t, uint32_t part, int stage, alnplug_status status) {
    if (t->hooks.on_stage == NULL)
        return;
    const alnplug_stage_end end = {sizeof end, (uint32_t)stage, t->ticket, t->request->context,
                                   part,       status};
    t->hooks.on_stage(t->hooks.context, &end);
}
