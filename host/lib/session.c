/* Opening, changing and closing a session. */
#include "session.h"

#include "stacks.h"

#include <stdlib.h>

static alnplug_status read_config(const alnplug_session_config *in, alnplug_session *s,
                                  alnplug_message *message) {
    if (in == NULL || !HAS_FIELD(in, alnplug_session_config, log_context))
        return FAILURE(message, ALNPLUG_INVALID,
                       "alnplug_session_config is NULL, or its size is not set");
    if (in->flags & ~(uint32_t)ALNPLUG_NO_FALLBACK || !has_known_fields(in, sizeof *in))
        return FAILURE(
            message, ALNPLUG_UNSUPPORTED,
            "alnplug_session_config sets a flag or a field that this library does not know");
    copy_known(&s->config, sizeof s->config, in);
    s->config.plugin = NULL;
    s->config.fallback = copy_string(&s->memory, in->fallback);
    s->config.options = copy_string(&s->memory, in->options);
    if (in->allocate == NULL)
        s->config.allocate = alnplug_blocks_allocate;
    return s->memory.has_failed ? NO_MEMORY(message) : ALNPLUG_OK;
}

alnplug_status alnplug_open(const alnplug_session_config *config, alnplug_session **session,
                            alnplug_message *message) {
    if (session == NULL)
        return FAILURE(message, ALNPLUG_INVALID, "alnplug_open has nowhere to put the session");
    alnplug_session *s = *session = calloc(1, sizeof *s);
    if (s == NULL)
        return NO_MEMORY(message);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&s->news, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&s->changing, NULL);
    pthread_mutex_init(&s->lock, NULL);
    alnplug_status status = read_config(config, s, message);
    if (status == ALNPLUG_OK)
        status = alnplug_swap(s, config->plugin, message);
    if (status != ALNPLUG_OK) {
        alnplug_close(s);
        *session = NULL;
    }
    return status;
}

static void free_pool(kept_pool *p) {
    alnplug_blocks_free(&p->memory.blocks);
    free(p);
}

void alnplug_close(alnplug_session *session) {
    if (session == NULL)
        return;
    while (session->submissions != NULL) {
        alnplug_completion done = {.size = sizeof done};
        (void)alnplug_poll(session, session->submissions->ticket, ALNPLUG_FOREVER, &done, NULL);
    }
    instance_release(session, session->current);
    instance_release(session, session->fallback);
    session_free_indexes(session);
    stacks_free_all(session);
    while (session->pools != NULL) {
        kept_pool *p = session->pools;
        session->pools = p->next;
        free_pool(p);
    }
    alnplug_blocks_free(&session->memory.blocks);
    pthread_cond_destroy(&session->news);
    pthread_mutex_destroy(&session->changing);
    pthread_mutex_destroy(&session->lock);
    free(session);
}

alnplug_status alnplug_swap(alnplug_session *session, const char *plugin,
                            alnplug_message *message) {
    const char *variable = secure_getenv("ALNPLUG_PLUGIN");
    if (plugin == NULL)
        plugin = variable != NULL && *variable != '\0' ? variable : "auto";
    plugin_instance *made = NULL, *old = NULL;
    pthread_mutex_lock(&session->changing);
    const alnplug_status status = instance_start(session, plugin, &made, message);
    if (status == ALNPLUG_OK) {
        instance_enforce_budget(session, made);
        pthread_mutex_lock(&session->lock);
        old = session->current;
        session->current = made;
        session->has_warned = session->has_noted = false;
        pthread_mutex_unlock(&session->lock);
        instance_retire(session, old);
    }
    pthread_mutex_unlock(&session->changing);
    instance_release(session, old);
    return status;
}

const alnplug_plugin *alnplug_current(alnplug_session *session) {
    pthread_mutex_lock(&session->lock);
    const alnplug_plugin *table = session->current->table;
    pthread_mutex_unlock(&session->lock);
    return table;
}

alnplug_status alnplug_describe(alnplug_session *session, alnplug_description *description,
                                alnplug_message *message) {
    plugin_instance *e = instance_take(session, &session->current);
    const alnplug_status status = e->table->describe(e->instance, description, message);
    instance_release(session, e);
    return status;
}

static alnplug_status check_pool(const alnplug_pool *pool, alnplug_message *message) {
    if (pool == NULL || !HAS_FIELD(pool, alnplug_pool, length))
        return FAILURE(message, ALNPLUG_INVALID, "alnplug_pool is NULL, or its size is not set");
    return ALNPLUG_OK;
}

alnplug_status alnplug_register_pool(alnplug_session *session, const alnplug_pool *pool,
                                     const char *alphabet, alnplug_message *message) {
    if (check_pool(pool, message) != ALNPLUG_OK)
        return ALNPLUG_INVALID;
    kept_pool *p = calloc(1, sizeof *p);
    if (p == NULL)
        return NO_MEMORY(message);
    p->pool = copy_pool(&p->memory, pool);
    p->alphabet = copy_string(&p->memory, alphabet);
    pthread_mutex_lock(&session->changing);
    const alnplug_status status = p->memory.has_failed
                                      ? NO_MEMORY(message)
                                      : instance_add_pool(session, session->current, p, message);
    if (status == ALNPLUG_OK) {
        if (session->fallback != NULL && session->fallback != session->current)
            (void)instance_add_pool(session, session->fallback, p, NULL);
        p->next = session->pools;
        session->pools = p;
    } else {
        free_pool(p);
    }
    pthread_mutex_unlock(&session->changing);
    return status;
}

alnplug_status alnplug_drop_pool(alnplug_session *session, const alnplug_pool *pool,
                                 alnplug_message *message) {
    if (check_pool(pool, message) != ALNPLUG_OK)
        return ALNPLUG_INVALID;
    pthread_mutex_lock(&session->changing);
    kept_pool **link = &session->pools;
    while (*link != NULL &&
           ((*link)->pool->data != pool->data || (*link)->pool->length != pool->length ||
            (*link)->pool->encoding != pool->encoding))
        link = &(*link)->next;
    kept_pool *found = *link;
    if (found != NULL) {
        *link = found->next;
        instance_drop_pool(session->current, pool);
        instance_drop_pool(session->fallback != session->current ? session->fallback : NULL, pool);
    }
    pthread_mutex_unlock(&session->changing);
    if (found == NULL)
        return FAILURE(message, ALNPLUG_INVALID, "the pool is not registered");
    free_pool(found);
    return ALNPLUG_OK;
}

alnplug_status alnplug_set_hooks(alnplug_session *session, const alnplug_hooks *hooks,
                                 alnplug_message *message) {
    if (hooks != NULL && (!HAS_FIELD(hooks, alnplug_hooks, on_stage) || hooks->reserved != 0))
        return FAILURE(message, ALNPLUG_INVALID,
                       "the size of alnplug_hooks is not set, or its reserved field is");
    if (hooks != NULL && !has_known_fields(hooks, sizeof *hooks))
        return FAILURE(message, ALNPLUG_UNSUPPORTED,
                       "alnplug_hooks sets a field that this library does not know");
    alnplug_hooks wanted = {0};
    if (hooks != NULL)
        copy_known(&wanted, sizeof wanted, hooks);
    pthread_mutex_lock(&session->changing);
    const alnplug_status status = instance_set_hooks(session->current, &wanted, message);
    if (status == ALNPLUG_OK) {
        if (session->fallback != NULL)
            (void)instance_set_hooks(session->fallback, &wanted, NULL);
        pthread_mutex_lock(&session->lock);
        session->hooks = wanted;
        pthread_mutex_unlock(&session->lock);
    }
    pthread_mutex_unlock(&session->changing);
    return status;
}
