#include "report.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"

static const char *const stage_names[ALNPLUG_STAGE_COUNT] = {
    "plan", "pack", "copy in", "score", "rank", "trace", "copy out", "deliver"};

struct report {
    bool shows_timing, compiles;
    gint64 began;
    GThread *progress; /* on a terminal */
    pthread_mutex_t lock;
    pthread_cond_t ended;
    bool has_ended;
    counts counts;
    alnplug_times times;
};

static double seconds_of(const report *r) {
    return 1e-6 * (double)(g_get_monotonic_time() - r->began);
}

static gpointer show_progress(gpointer argument) {
    report *r = argument;
    bool has_shown = false;
    pthread_mutex_lock(&r->lock);
    while (!r->has_ended) {
        struct timespec next;
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_sec++;
        if (pthread_cond_timedwait(&r->ended, &r->lock, &next) == 0)
            continue;
        /* The cursor goes back, so that any other line replaces this one. */
        (void)fprintf(
            stderr,
            CLEAR_LINE "alnplug: %" G_GUINT64_FORMAT " queries done in %.0f s, %.1f GCUPS%s\r",
            r->counts.queries, seconds_of(r), 1e-9 * r->counts.cells / seconds_of(r),
            r->compiles && r->counts.queries == 0 ? "; the driver first compiles kernels" : "");
        has_shown = true;
    }
    pthread_mutex_unlock(&r->lock);
    if (has_shown)
        (void)fputs(CLEAR_LINE, stderr);
    return NULL;
}

static void add_times(void *context, const alnplug_times *times) {
    report *r = context;
    pthread_mutex_lock(&r->lock);
    r->times.parts += times->parts;
    r->times.kernel_seconds += times->kernel_seconds;
    r->times.device_bytes = MAX(r->times.device_bytes, times->device_bytes);
    for (int stage = 0; stage < ALNPLUG_STAGE_COUNT; stage++)
        r->times.stage_seconds[stage] += times->stage_seconds[stage];
    pthread_mutex_unlock(&r->lock);
}

static void say_stage(void *context, const alnplug_stage_end *end) {
    (void)context;
    program_say("sync: batch %" G_GUINT64_FORMAT ", part %u, %s: %s", end->ticket, end->part + 1,
                end->stage < ALNPLUG_STAGE_COUNT ? stage_names[end->stage] : "another stage",
                alnplug_status_name(end->status));
}

report *report_start(const settings *s, alnplug_session *session, GError **error) {
    report *r = g_new0(report, 1);
    pthread_mutex_init(&r->lock, NULL);
    pthread_cond_init(&r->ended, NULL);
    r->shows_timing = s->shows_timing;
    r->compiles = strcmp(alnplug_current(session)->name, "opencl") == 0;
    r->began = g_get_monotonic_time();
    const alnplug_hooks hooks = {sizeof hooks, 0, r, s->shows_timing ? add_times : NULL,
                                 s->syncs ? say_stage : NULL};
    alnplug_message message;
    if (alnplug_set_hooks(session, &hooks, &message) != ALNPLUG_OK) {
        program_set_error(error, EXIT_FAILED, "--timing and --sync: %s", message.text);
        report_finish(r, false);
        return NULL;
    }
    if (isatty(STDERR_FILENO) && !s->syncs)
        r->progress = g_thread_try_new("progress", show_progress, r, NULL);
    return r;
}

void report_add(report *r, const counts *done) {
    pthread_mutex_lock(&r->lock);
    r->counts.queries += done->queries;
    r->counts.without_hit += done->without_hit;
    r->counts.hits += done->hits;
    r->counts.cells += done->cells;
    pthread_mutex_unlock(&r->lock);
}

double report_rate(report *r) {
    pthread_mutex_lock(&r->lock);
    const double cells = r->counts.cells;
    pthread_mutex_unlock(&r->lock);
    return cells / MAX(seconds_of(r), 1e-6);
}

static void say_times(const alnplug_times *times) {
    program_say("timing: summed over %u part%s, which overlap", times->parts,
                times->parts == 1 ? "" : "s");
    for (int stage = 0; stage < ALNPLUG_STAGE_COUNT; stage++)
        program_say("timing: %-8s %10.3f ms", stage_names[stage],
                    1e3 * times->stage_seconds[stage]);
    if (times->device_bytes > 0)
        program_say("timing: kernels ran for %.3f ms, with at most %.1f MiB on the device",
                    1e3 * times->kernel_seconds, (double)times->device_bytes / (1 << 20));
}

void report_finish(report *r, bool is_complete) {
    pthread_mutex_lock(&r->lock);
    r->has_ended = true;
    pthread_cond_signal(&r->ended);
    pthread_mutex_unlock(&r->lock);
    if (r->progress != NULL)
        g_thread_join(r->progress);
    const counts *c = &r->counts;
    if (is_complete && r->shows_timing)
        say_times(&r->times);
    if (is_complete)
        program_say("%" G_GUINT64_FORMAT " quer%s, %" G_GUINT64_FORMAT " hit%s, %" G_GUINT64_FORMAT
                    " without a hit; %.3f s, %.1f GCUPS",
                    c->queries, c->queries == 1 ? "y" : "ies", c->hits, c->hits == 1 ? "" : "s",
                    c->without_hit, seconds_of(r), 1e-9 * c->cells / MAX(seconds_of(r), 1e-6));
    pthread_cond_destroy(&r->ended);
    pthread_mutex_destroy(&r->lock);
    g_free(r);
}
