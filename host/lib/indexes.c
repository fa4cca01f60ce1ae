/* The indexes that a session has registered, which follow it through swaps and to the fall-back. */
#include "session.h"

#include <stdlib.h>

static const alnplug_index_table *table_of(const plugin_instance *e, const char *extension) {
    const alnplug_extension *head = e != NULL ? extension_in(e->table, extension, 1) : NULL;
    /* The timing extension's table is as large, but has other calls. */
    return head != NULL && head->size >= sizeof(alnplug_index_table) &&
                   strcmp(extension, ALNPLUG_TIMING_NAME) != 0
               ? (const alnplug_index_table *)head
               : NULL;
}

static alnplug_status add(const plugin_instance *e, const kept_index *k, alnplug_message *message) {
    const alnplug_index_table *table = table_of(e, k->extension);
    return table != NULL
               ? table->register_index(e->instance, k->index, message)
               : FAILURE(message, ALNPLUG_UNSUPPORTED, "the %s plugin lacks an index for %s",
                         e->table->name, k->extension);
}

static void drop(const plugin_instance *e, const kept_index *k) {
    const alnplug_index_table *table = table_of(e, k->extension);
    if (table != NULL)
        (void)table->drop_index(e->instance, k->index, NULL);
}

static bool is_left_to_fallback(const alnplug_session *s, alnplug_status status) {
    return !(s->config.flags & ALNPLUG_NO_FALLBACK) &&
           (status == ALNPLUG_UNSUPPORTED || status == ALNPLUG_OUT_OF_MEMORY ||
            status == ALNPLUG_DEVICE_LOST);
}

static void warn(const alnplug_session *s, const plugin_instance *e, alnplug_status status,
                 const alnplug_message *cause) {
    alnplug_message line;
    explain(&line, "the %s plugin cannot take an index: %s", e->table->name, cause->text);
    if (status != ALNPLUG_UNSUPPORTED)
        session_log(s, ALNPLUG_WARNING, line.text);
}

alnplug_status instance_add_indexes(const alnplug_session *s, const plugin_instance *e,
                                    alnplug_message *message) {
    for (const kept_index *k = s->indexes; k != NULL; k = k->next) {
        alnplug_message cause = {""};
        const alnplug_status status = add(e, k, &cause);
        if (is_left_to_fallback(s, status))
            warn(s, e, status, &cause);
        else if (status != ALNPLUG_OK && status != ALNPLUG_UNSUPPORTED)
            return FAILURE(message, status, "%s", cause.text);
    }
    return ALNPLUG_OK;
}

void instance_drop_indexes(const alnplug_session *s, const plugin_instance *e) {
    for (const kept_index *k = s->indexes; k != NULL; k = k->next)
        drop(e, k);
}

static void free_index(kept_index *k) {
    alnplug_blocks_free(&k->memory.blocks);
    free(k);
}

void session_free_indexes(alnplug_session *s) {
    while (s->indexes != NULL) {
        kept_index *k = s->indexes;
        s->indexes = k->next;
        free_index(k);
    }
}

static alnplug_status add_to_session(alnplug_session *s, const kept_index *k,
                                     alnplug_message *message) {
    alnplug_message cause = {""};
    const alnplug_status status = add(s->current, k, &cause);
    if (status == ALNPLUG_OK && s->fallback != NULL && s->fallback != s->current)
        (void)add(s->fallback, k, NULL);
    if (!is_left_to_fallback(s, status) || s->current == s->fallback)
        return FAILURE(message, status, "%s", cause.text);
    /* A lost device fails all that follows too, and gets one warning. */
    pthread_mutex_lock(&s->lock);
    const bool is_known = status == ALNPLUG_DEVICE_LOST && s->has_warned;
    s->has_warned |= status == ALNPLUG_DEVICE_LOST;
    pthread_mutex_unlock(&s->lock);
    if (!is_known)
        warn(s, s->current, status, &cause);
    const alnplug_status started = session_start_fallback(s, message);
    return started == ALNPLUG_OK ? add(s->fallback, k, message) : started;
}

static uint32_t size_of(const void *index) {
    return index != NULL ? *(const uint32_t *)index : 0;
}

alnplug_status alnplug_register_index(alnplug_session *session, const char *extension,
                                      const void *index, alnplug_message *message) {
    if (extension == NULL || size_of(index) < sizeof(uint64_t))
        return FAILURE(message, ALNPLUG_INVALID,
                       "the extension or the index is NULL, or its size is not set");
    kept_index *k = calloc(1, sizeof *k);
    if (k == NULL)
        return NO_MEMORY(message);
    k->extension = copy_string(&k->memory, extension);
    k->index = copy_bytes(&k->memory, index, size_of(index));
    pthread_mutex_lock(&session->changing);
    const alnplug_status status =
        k->memory.has_failed ? NO_MEMORY(message) : add_to_session(session, k, message);
    if (status == ALNPLUG_OK) {
        k->next = session->indexes;
        session->indexes = k;
    } else {
        free_index(k);
    }
    pthread_mutex_unlock(&session->changing);
    return status;
}

static bool is_same(const kept_index *k, const char *extension, const void *index) {
    return extension != NULL && strcmp(k->extension, extension) == 0 && index != NULL &&
           size_of(index) == size_of(k->index) && memcmp(index, k->index, size_of(index)) == 0;
}

alnplug_status alnplug_drop_index(alnplug_session *session, const char *extension,
                                  const void *index, alnplug_message *message) {
    pthread_mutex_lock(&session->changing);
    kept_index **link = &session->indexes;
    while (*link != NULL && !is_same(*link, extension, index))
        link = &(*link)->next;
    kept_index *found = *link;
    if (found != NULL) {
        *link = found->next;
        drop(session->current, found);
        drop(session->fallback != session->current ? session->fallback : NULL, found);
    }
    pthread_mutex_unlock(&session->changing);
    if (found == NULL)
        return FAILURE(message, ALNPLUG_INVALID, "the index is not registered");
    free_index(found);
    return ALNPLUG_OK;
}
