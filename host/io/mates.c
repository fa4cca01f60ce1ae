#include "mates.h"

#define ROUND_BASES (1 << 20)
#define ROUND_RECORDS 16384

void mates_begin(mates *m, stream *const *files, int file_count) {
    *m = (mates){
        .file_count = file_count, .files = files, .records = g_new0(reads *, (gsize)file_count)};
}

void mates_clear(mates *m) {
    for (int i = 0; i < m->file_count; i++)
        reads_free(m->records[i]);
    g_free(m->records);
    g_clear_error(&m->error);
    *m = (mates){0};
}

static size_t ready_in_all(const mates *m) {
    size_t ready = G_MAXSIZE;
    for (int i = 0; i < m->file_count; i++) {
        const size_t own = stream_ready(m->files[i]);
        ready = MIN(ready, own);
    }
    return ready;
}

static bool add_one_of_each(mates *m, gint64 *bases, GError **error) {
    int longer = -1, shorter = -1;
    for (int i = 0; i < m->file_count && *error == NULL; i++)
        if (stream_next(m->files[i], 1, m->records[i], error)) {
            longer = i;
            *bases += reads_at(m->records[i], m->count)->length;
        } else {
            shorter = i;
        }
    if (*error != NULL || longer < 0)
        return false;
    if (shorter < 0)
        return ++m->count;
    const char *name = reads_name(m->records[longer], m->count);
    return FAILED(
        error, "the mates do not pair up: %s ends before record %" G_GUINT64_FORMAT " (%.*s) of %s",
        stream_name(m->files[shorter]), m->records[longer]->first + m->count + 1,
        (int)strcspn(name, " \t"), name, stream_name(m->files[longer]));
}

static bool hand_on_error(mates *m, GError **error) {
    *error = g_steal_pointer(&m->error);
    return false;
}

bool mates_fill(mates *m, gint64 bases, GError **error) {
    if (m->taken < m->count)
        return true;
    if (m->error != NULL)
        return hand_on_error(m, error);
    for (int i = 0; i < m->file_count; i++) {
        reads_free(m->records[i]);
        m->records[i] = reads_new();
    }
    m->taken = 0;
    m->count = ready_in_all(m);
    for (int i = 0; m->count > 1 && i < m->file_count; i++)
        stream_lend(m->files[i], m->count, m->records[i]);
    if (m->count > 1)
        return true;
    m->count = 0;
    for (gint64 added = 0; add_one_of_each(m, &added, &m->error);)
        if (added >= MIN(bases, ROUND_BASES) || m->count == ROUND_RECORDS || ready_in_all(m) > 1)
            break;
    return m->count > 0 || hand_on_error(m, error);
}
