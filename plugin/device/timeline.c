#include "timeline.h"

#include "runtime/message.h"

#include <stdlib.h>

static alnplug_status add_mark(stage_site site, int stage, alnplug_message *message) {
    if (site.task->hooks.on_times == NULL)
        return ALNPLUG_OK;
    moment *m = calloc(1, sizeof *m);
    if (m == NULL)
        return FAIL_MEMORY(message, "timing");
    *m = (moment){.card = site.card, .stage = stage, .earlier = *site.line};
    *site.line = m;
    return stream_mark(site.stream, &m->mark, message);
}

alnplug_status timeline_end_stage(stage_site site, int stage, alnplug_status queued,
                                  alnplug_message *message) {
    alnplug_status status = queued == ALNPLUG_OK ? add_mark(site, stage, message) : queued;
    if (stage == NO_STAGE || site.task->hooks.on_stage == NULL)
        return status;
    if (status == ALNPLUG_OK)
        status = stream_wait(site.stream, message);
    task_end_stage(site.task, site.part, stage, status);
    /* The wait is no part of the next stage. */
    return status == ALNPLUG_OK ? add_mark(site, NO_STAGE, message) : status;
}

void timeline_move(moment **to, moment **from) {
    moment **last = from;
    while (*last != NULL)
        last = &(*last)->earlier;
    *last = *to;
    *to = *from;
    *from = NULL;
}

typedef struct interval {
    const card *card;
    double begin, end;
} interval;

static int by_card_and_begin(const void *a, const void *b) {
    const interval *x = a, *y = b;
    if (x->card != y->card)
        return x->card < y->card ? -1 : 1;
    return (x->begin > y->begin) - (x->begin < y->begin);
}

/* Kernels of several parts run at once, so this takes the union of their intervals. */
static double busiest_card(interval *intervals, size_t count) {
    qsort(intervals, count, sizeof *intervals, by_card_and_begin);
    double most = 0, busy = 0, reached = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || intervals[i].card != intervals[i - 1].card) {
            busy = 0;
            reached = intervals[i].begin;
        }
        if (intervals[i].end > reached) {
            busy +=
                intervals[i].end - (intervals[i].begin > reached ? intervals[i].begin : reached);
            reached = intervals[i].end;
        }
        most = busy > most ? busy : most;
    }
    return most;
}

alnplug_status timeline_read(moment *line, alnplug_times *times, alnplug_message *message) {
    size_t count = 0;
    for (moment *m = line; m != NULL; m = m->earlier, count++) {
        const moment *origin = line;
        while (origin->card != m->card)
            origin = origin->earlier;
        TRY(mark_seconds(m->card->device, origin->mark, m->mark, &m->seconds, message));
        if ((uint64_t)m->card->most_bytes > times->device_bytes)
            times->device_bytes = (uint64_t)m->card->most_bytes;
    }
    interval *intervals = calloc(count + 1, sizeof *intervals);
    if (intervals == NULL)
        return FAIL_MEMORY(message, "timing");
    count = 0;
    for (const moment *m = line; m != NULL && m->earlier != NULL; m = m->earlier) {
        if (m->stage != NO_STAGE)
            times->stage_seconds[m->stage] += m->seconds - m->earlier->seconds;
        if (m->stage >= ALNPLUG_STAGE_SCORE && m->stage <= ALNPLUG_STAGE_TRACE)
            intervals[count++] = (interval){m->card, m->earlier->seconds, m->seconds};
    }
    times->kernel_seconds = busiest_card(intervals, count);
    free(intervals);
    return ALNPLUG_OK;
}

void timeline_free(moment **line) {
    while (*line != NULL) {
        moment *m = *line;
        *line = m->earlier;
        if (m->mark != NULL)
            mark_destroy(m->card->device, m->mark);
        free(m);
    }
}
