/* An adapter's plugin, from its start to the closing line. The aligner's own functions take what it
 * declines, so the session has no fall-back. */
#include "adapter.h"

#include "loop.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define PLUGIN_OPTIONS "threads=0" /* the aligner's threads do its work */
#define FIBERS 1024
#define MIN_CALLS 8

void adapter_say(const alnplug_adapter *a, const char *format, ...) {
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    (void)fprintf(stderr, "%s: %s\n", a->config.program, text);
}

void adapter_exit(const alnplug_adapter *a, int code) {
    if (a->config.on_failure != NULL)
        a->config.on_failure();
    _exit(code);
}

alnplug_adapter *alnplug_adapter_new(const alnplug_adapter_config *config, int *argc, char **argv) {
    alnplug_adapter *a = calloc(1, sizeof *a);
    if (a == NULL || !HAS_FIELD(config, alnplug_adapter_config, on_failure) ||
        !has_known_fields(config, sizeof *config))
        DIE(&(alnplug_adapter){.config.program = "alnplug"}, EXIT_FAILED,
            "out of memory, or alnplug_adapter_config is not one that this library knows");
    copy_known(&a->config, sizeof a->config, config);
    pthread_mutex_init(&a->tally_lock, NULL);
    atomic_flag_clear(&a->has_warned);
    pthread_rwlock_init(&a->turn, NULL);
    a->flags.plugin = getenv("ALNPLUG_PLUGIN");
    a->flags.fibers = FIBERS;
    adapter_take_flags(a, argc, argv);
    return a;
}

void alnplug_adapter_add_cpu(alnplug_adapter *adapter) {
    adapter->wants_cpu = true;
}

static void log_line(void *context, int level, const char *text) {
    adapter_say(context, "%s%s", level == ALNPLUG_WARNING ? "warning: " : "", text);
}

static bool is_automatic(const char *name) {
    return name == NULL || *name == '\0' || strcmp(name, "auto") == 0 ||
           strncmp(name, "auto:", strlen("auto:")) == 0;
}

/* After a GPU that lacks the operations, auto tries cpu. The aligner is faster than ref. */
static bool finds_extension(const alnplug_adapter *a) {
    return adapter_is_served_by(a, alnplug_current(a->session)) ||
           (is_automatic(a->flags.plugin) && adapter_has_cpu(a) &&
            alnplug_swap(a->session, "cpu", NULL) == ALNPLUG_OK);
}

static void *open_session(void *argument) {
    alnplug_adapter *a = argument;
    alnplug_session_config config = {
        .size = sizeof config,
        .flags = ALNPLUG_NO_FALLBACK,
        .plugin = a->flags.plugin != NULL && *a->flags.plugin != '\0' ? a->flags.plugin : NULL,
        .options = PLUGIN_OPTIONS,
        .log = log_line,
        .log_context = a};
    a->status = alnplug_open(&config, &a->session, &a->why_not);
    if (a->status != ALNPLUG_OK)
        return NULL;
    if (finds_extension(a)) {
        config.plugin = "cpu";
        if (a->wants_cpu && is_on_device(a->session) && adapter_has_cpu(a))
            (void)alnplug_open(&config, &a->beside, NULL);
        return NULL;
    }
    explain(&a->why_not, "the %s plugin lacks %s", alnplug_current(a->session)->name,
            a->config.extension);
    a->status = a->flags.has_no_fallback ? ALNPLUG_UNSUPPORTED : ALNPLUG_OK;
    alnplug_close(a->session);
    a->session = NULL;
    return NULL;
}

/* A plugin that will not be started must still exist. */
static void check_name(alnplug_adapter *a) {
    const char *name = a->flags.plugin, *options;
    const alnplug_plugin *table;
    if (!is_automatic(name))
        a->status = alnplug_load(name, &table, &options, &a->why_not);
}

void alnplug_adapter_start(alnplug_adapter *adapter, const char *objection) {
    if (adapter->has_started)
        return;
    adapter->has_started = true;
    if (objection != NULL && !adapter->flags.is_always) {
        check_name(adapter);
        if (adapter->status == ALNPLUG_OK)
            explain(&adapter->why_not, "%s", objection);
        return;
    }
    adapter->is_starting = pthread_create(&adapter->starter, NULL, open_session, adapter) == 0;
    if (!adapter->is_starting)
        open_session(adapter);
}

int alnplug_adapter_is_on(alnplug_adapter *adapter) {
    alnplug_adapter_start(adapter, NULL);
    if (adapter->is_starting) {
        pthread_join(adapter->starter, NULL);
        adapter->is_starting = false;
    }
    if (adapter->status != ALNPLUG_OK)
        DIE(adapter, EXIT_FAILED, "%s", adapter->why_not.text);
    return adapter->session != NULL;
}

uint32_t alnplug_adapter_fibers(const alnplug_adapter *adapter) {
    return adapter->flags.fibers;
}

uint32_t alnplug_adapter_state(alnplug_adapter *adapter) {
    return (adapter->flags.is_always ? ALNPLUG_ADAPTER_ALWAYS : 0U) |
           (adapter->session != NULL && is_on_device(adapter->session) ? ALNPLUG_ADAPTER_ON_DEVICE
                                                                       : 0U);
}

void alnplug_adapter_for(alnplug_adapter *adapter, const alnplug_loop *loop) {
    alnplug_loop ours;
    alnplug_message message;
    if (loop_copy(loop, &ours, &message) != ALNPLUG_OK)
        DIE(adapter, EXIT_FAILED, "%s", message.text);
    if (!alnplug_adapter_is_on(adapter))
        DIE(adapter, EXIT_FAILED, "a loop needs a plugin, but %s", adapter->why_not.text);
    ours.fibers = alnplug_adapter_fibers(adapter);
    if (adapter->flags.round_calls != 0)
        ours.round_calls = adapter->flags.round_calls;
    ours.min_calls = adapter->flags.is_always  ? 0
                     : ours.fibers < MIN_CALLS ? ours.fibers
                                               : MIN_CALLS;
    if (ours.min_cells == 0 && ours.small_rounds == NULL)
        ours.small_rounds = is_on_device(adapter->session) ? adapter->beside : adapter->session;
    ours.min_cells = adapter->flags.is_always ? 0 : ours.min_cells;
    alnplug_tally tally = {.size = sizeof tally};
    if (alnplug_for(adapter->session, &ours, &tally, &message) != ALNPLUG_OK)
        DIE(adapter, EXIT_FAILED, "%s", message.text);
    pthread_mutex_lock(&adapter->tally_lock);
    tally_add(&adapter->tally, &tally);
    pthread_mutex_unlock(&adapter->tally_lock);
}

void alnplug_adapter_call_all(alnplug_adapter *adapter, const alnplug_call *calls, uint64_t count,
                              int *uses) {
    alnplug_message message;
    alnplug_await_all(calls, count, uses, &message);
    bool has_failed = false;
    for (uint64_t i = 0; i < count; i++) {
        const bool has_hit = uses[i] == ALNPLUG_OK || uses[i] == ALNPLUG_NO_HIT;
        has_failed |= !has_hit && !is_declined(uses[i]);
        uses[i] = !has_hit                  ? ALNPLUG_USE_OWN
                  : adapter->flags.verifies ? ALNPLUG_USE_BOTH
                                            : ALNPLUG_USE_HIT;
    }
    if (has_failed)
        adapter_survive(adapter, &message);
}

int alnplug_adapter_call(alnplug_adapter *adapter, const alnplug_call *call) {
    int use;
    alnplug_adapter_call_all(adapter, call, 1, &use);
    return use;
}

void alnplug_adapter_finish(alnplug_adapter *adapter) {
    const alnplug_tally *t = &adapter->tally;
    const char *failed = adapter->failed_plugin;
    if (adapter->has_started && alnplug_adapter_is_on(adapter))
        adapter_report_seeds(adapter);
    if (adapter->has_started && adapter->session == NULL)
        adapter_say(adapter, "no call went to a plugin: %s", adapter->why_not.text);
    else if (adapter->has_started)
        adapter_say(adapter,
                    "%s%s%s ran %.1f%% of %llu calls and %.1f%% of %llu cells, in %llu batches%s",
                    failed != NULL ? failed : "", failed != NULL ? " and then " : "",
                    alnplug_current(adapter->session)->name, percent(t->served_calls, t->calls),
                    (unsigned long long)t->calls, percent(t->served_cells, t->cells),
                    (unsigned long long)t->cells, (unsigned long long)t->rounds,
                    !adapter->flags.verifies ? ""
                    : t->served_calls > 0 || (adapter->chains && adapter->seeded[0] > 0)
                        ? "; those were all verified"
                        : "; nothing was verified (--gpu-always sends it small work too)");
    alnplug_close(adapter->beside);
    alnplug_close(adapter->session);
    pthread_mutex_destroy(&adapter->tally_lock);
    pthread_rwlock_destroy(&adapter->turn);
    free(adapter);
}
