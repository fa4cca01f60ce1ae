#include "preload.h"

#include "stream.h"

struct preload {
    stream *origin;
    reads *records;
    GThread *thread;
    GError *error;
    _Atomic bool gives_up;
};

bool is_regular_file(const char *path) {
    return strcmp(path, "-") != 0 && !g_str_has_prefix(path, "/dev/") &&
           !g_str_has_prefix(path, "/proc/") && g_file_test(path, G_FILE_TEST_IS_REGULAR);
}

static gpointer read_all(gpointer argument) {
    preload *w = argument;
    reads *to = w->records;
    /* The file's size bounds them. */
    reserve_bytes(to->drops_bases ? to->names : to->bases, stream_plain_size(w->origin));
    while (!w->gives_up && stream_next(w->origin, stream_ready(w->origin), to, &w->error))
        ;
    g_clear_pointer(&w->origin, stream_close);
    return NULL;
}

preload *preload_begin(const char *path, int flags, int threads, bool drops_bases, GError **error) {
    stream *origin = stream_open(path, flags, threads, error);
    if (origin == NULL)
        return NULL;
    preload *w = g_new0(preload, 1);
    w->origin = origin;
    w->records = reads_new();
    w->records->drops_qualities = true;
    w->records->drops_bases = drops_bases;
    w->thread = is_regular_file(path) ? g_thread_try_new("targets", read_all, w, NULL) : NULL;
    return w;
}

reads *preload_finish(preload *w, GError **error) {
    if (w->thread != NULL)
        g_thread_join(g_steal_pointer(&w->thread));
    else
        read_all(w);
    if (w->error == NULL)
        return g_steal_pointer(&w->records);
    g_propagate_error(error, g_steal_pointer(&w->error));
    return NULL;
}

void preload_free(preload *w) {
    if (w == NULL)
        return;
    w->gives_up = true;
    if (w->thread != NULL)
        g_thread_join(w->thread);
    stream_close(w->origin);
    reads_free(w->records);
    g_clear_error(&w->error);
    g_free(w);
}
