/* Starting and ending the instances of a session. */
#include "session.h"

#include <alnplug/budget.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>

void session_log(const alnplug_session *s, int level, const char *text) {
    if (s->config.log != NULL)
        s->config.log(s->config.log_context, level, text);
}

/* Plugins know a submission, where the host expects its own context and the session's ticket. */

static void *allocate_for_submission(void *context, uint64_t bytes) {
    submission *o = context;
    if (o->allocate == alnplug_blocks_allocate && o->context == NULL)
        o->lacks_blocks = true;
    return o->allocate(o->context, bytes);
}

static void pass_times(void *unused, const alnplug_times *times) {
    (void)unused;
    const submission *o = times->batch_context;
    alnplug_times copy;
    copy_known(&copy, sizeof copy, times);
    copy.ticket = o->ticket;
    copy.batch_context = o->context;
    if (o->hooks.on_times != NULL)
        o->hooks.on_times(o->hooks.context, &copy);
}

static void pass_stage(void *unused, const alnplug_stage_end *end) {
    (void)unused;
    const submission *o = end->batch_context;
    const alnplug_stage_end copy = {sizeof copy, end->stage, o->ticket,
                                    o->context,  end->part,  end->status};
    if (o->hooks.on_stage != NULL)
        o->hooks.on_stage(o->hooks.context, &copy);
}

alnplug_status instance_set_hooks(const plugin_instance *instance, const alnplug_hooks *hooks,
                                  alnplug_message *message) {
    const alnplug_timing *timing = extension_in(instance->table, ALNPLUG_TIMING_NAME, 1);
    const alnplug_hooks ours = {sizeof ours, 0, NULL, hooks->on_times != NULL ? pass_times : NULL,
                                hooks->on_stage != NULL ? pass_stage : NULL};
    if (timing != NULL)
        return timing->set_hooks(instance->instance, &ours, message);
    if (ours.on_times == NULL && ours.on_stage == NULL)
        return ALNPLUG_OK;
    return FAILURE(message, ALNPLUG_UNSUPPORTED, "the %s plugin has no timing extension",
                   instance->table->name);
}

static bool is_installed(const char *plugin) {
    const alnplug_plugin *table;
    const char *options;
    return alnplug_load(plugin, &table, &options, NULL) == ALNPLUG_OK;
}

void instance_enforce_budget(const alnplug_session *s, const plugin_instance *instance) {
    const alnplug_budget *budget = extension_in(instance->table, ALNPLUG_BUDGET_NAME, 1);
    if (budget != NULL && !(s->config.flags & ALNPLUG_NO_FALLBACK) &&
        is_installed(s->config.fallback != NULL ? s->config.fallback : "cpu"))
        (void)budget->enforce(instance->instance, NULL);
}

/* A copy on the device only saves time, so with a fall-back its failure is no failure. */
alnplug_status instance_add_pool(const alnplug_session *s, const plugin_instance *instance,
                                 const kept_pool *p, alnplug_message *message) {
    if (!HAS_FIELD(instance->table, alnplug_plugin, drop_pool) ||
        instance->table->register_pool == NULL)
        return ALNPLUG_OK;
    alnplug_message cause = {""};
    const alnplug_status status =
        instance->table->register_pool(instance->instance, p->pool, p->alphabet, &cause);
    const bool has_failed = status == ALNPLUG_OUT_OF_MEMORY || status == ALNPLUG_DEVICE_LOST;
    if (status != ALNPLUG_UNSUPPORTED && (!has_failed || s->config.flags & ALNPLUG_NO_FALLBACK))
        return FAILURE(message, status, "%s", cause.text);
    explain(&cause, "the pool stays on the host: %s", cause.text);
    session_log(s, ALNPLUG_NOTE, cause.text);
    return ALNPLUG_OK;
}

void instance_drop_pool(const plugin_instance *instance, const alnplug_pool *pool) {
    if (instance != NULL && HAS_FIELD(instance->table, alnplug_plugin, drop_pool) &&
        instance->table->drop_pool != NULL)
        (void)instance->table->drop_pool(instance->instance, pool, NULL);
}

void instance_retire(const alnplug_session *s, const plugin_instance *instance) {
    for (const kept_pool *p = s->pools; p != NULL && instance != s->fallback; p = p->next)
        instance_drop_pool(instance, p->pool);
    if (instance != NULL && instance != s->fallback)
        instance_drop_indexes(s, instance);
}

static alnplug_status start_named(const alnplug_session *s, const char *plugin,
                                  plugin_instance *instance, alnplug_message *message) {
    const char *own, *shared = s->config.options != NULL ? s->config.options : "";
    alnplug_status status = alnplug_load(plugin, &instance->table, &own, message);
    if (status != ALNPLUG_OK)
        return status;
    char *options;
    if (asprintf(&options, "%s%s%s", shared, *shared != '\0' && *own != '\0' ? "," : "", own) < 0)
        return NO_MEMORY(message);
    const alnplug_config config = {sizeof config, 0, options, allocate_for_submission};
    alnplug_message cause = {""};
    status = instance->table->init(&config, &instance->instance, &cause);
    free(options);
    return status == ALNPLUG_OK ? status
                                : FAILURE(message, status, "the %s plugin cannot start: %s",
                                          instance->table->name, cause.text);
}

static void log_choice(const alnplug_session *s, const plugin_instance *instance) {
    alnplug_description d = {.size = sizeof d};
    alnplug_message line;
    (void)instance->table->describe(instance->instance, &d, NULL);
    explain(&line, "using the %s plugin on %s", instance->table->name, d.devices);
    session_log(s, ALNPLUG_NOTE, line.text);
}

static bool has_limited_addresses(void) {
    struct rlimit space;
    return getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY;
}

/* `options` starts with its colon, or is empty. */
static alnplug_status start_best(const alnplug_session *s, bool is_fallback, const char *options,
                                 plugin_instance *instance, alnplug_message *message) {
    enum { CUDA, OPENCL, CPU };
    static const char *const candidates[] = {"cuda:", "opencl:type=gpu,", "cpu:", "ref:"};
    const size_t count = sizeof candidates / sizeof *candidates;
    alnplug_status status = ALNPLUG_NO_DEVICE;
    for (size_t i = is_fallback ? CPU : CUDA; i < count && status != ALNPLUG_OK; i++) {
        char *plugin;
        if (asprintf(&plugin, "%s%s", candidates[i], options + (*options == ':')) < 0)
            return NO_MEMORY(message);
        alnplug_message cause = {""};
        status = i == OPENCL && has_limited_addresses()
                     ? FAILURE(&cause, ALNPLUG_NO_DEVICE,
                               "opencl is not tried, since its drivers may abort under ulimit -v")
                     : start_named(s, plugin, instance, &cause);
        free(plugin);
        explain(message, "%s", cause.text);
        if (status != ALNPLUG_OK && !is_fallback && i + 1 < count)
            session_log(s, ALNPLUG_NOTE, cause.text);
    }
    if (status == ALNPLUG_OK && !is_fallback)
        log_choice(s, instance);
    return status;
}

alnplug_status instance_start(alnplug_session *s, const char *plugin, plugin_instance **out,
                              alnplug_message *message) {
    plugin_instance *instance = calloc(1, sizeof *instance);
    if (instance == NULL)
        return NO_MEMORY(message);
    const bool is_auto = plugin != NULL && strncmp(plugin, "auto", 4) == 0 &&
                         (plugin[4] == '\0' || plugin[4] == ':');
    alnplug_status status =
        plugin == NULL || is_auto
            ? start_best(s, !is_auto, is_auto ? plugin + 4 : "", instance, message)
            : start_named(s, plugin, instance, message);
    if (status != ALNPLUG_OK) {
        free(instance);
        return status;
    }
    instance->users = 1;
    alnplug_message cause = {""};
    if (instance_set_hooks(instance, &s->hooks, &cause) != ALNPLUG_OK)
        session_log(s, ALNPLUG_NOTE, cause.text);
    for (const kept_pool *p = s->pools; p != NULL && status == ALNPLUG_OK; p = p->next)
        status = instance_add_pool(s, instance, p, message);
    if (status == ALNPLUG_OK)
        status = instance_add_indexes(s, instance, message);
    if (status == ALNPLUG_OK)
        *out = instance;
    else
        instance_release(s, instance);
    return status;
}

plugin_instance *instance_take(alnplug_session *s, plugin_instance *const *which) {
    pthread_mutex_lock(&s->lock);
    plugin_instance *instance = *which;
    if (instance != NULL)
        instance->users++;
    pthread_mutex_unlock(&s->lock);
    return instance;
}

void instance_release(alnplug_session *s, plugin_instance *instance) {
    if (instance == NULL)
        return;
    pthread_mutex_lock(&s->lock);
    const bool is_last = --instance->users == 0;
    pthread_mutex_unlock(&s->lock);
    if (is_last) {
        instance->table->fini(instance->instance);
        free(instance);
    }
}
