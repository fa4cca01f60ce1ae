#include "writers.h"

#include "io/thread_pool.h"
#include "record.h"

#define MOST_BLOCKS 12 /* in flight */

struct writers {
    const goal *goal;
    alnplug_session *session;
    output *output;
    report *report;
    letters letters;
    thread_pool *thread_pool;
    guint64 most_blocks;

    pthread_mutex_t lock;
    pthread_cond_t moved;
    guint64 submitted, written; /* blocks */
    GError *error;              /* of the earliest block that failed */
};

static void append_query(record *r, const GArray *hits, GString *text, counts *done) {
    static void (*const append[])(const record *, GString *) = {sam_append, sam_append, paf_append,
                                                                tsv_append, view_append};
    r->is_secondary = false;
    for (guint i = 0; i < hits->len; i++) {
        const alnplug_hit *hit = &g_array_index(hits, alnplug_hit, i);
        if (is_sam(r->settings) &&
            (hit->query_begin == hit->query_end || hit->target_begin == hit->target_end))
            continue;
        r->hit = hit;
        if (r->settings->params.flags & ALNPLUG_CIGAR)
            record_set(r, hit);
        append[r->settings->format](r, text);
        r->is_secondary = true;
        done->hits++;
    }
    done->without_hit += !r->is_secondary;
    if (!r->is_secondary && is_sam(r->settings)) {
        record_set(r, NULL);
        sam_append(r, text);
    }
}

static bool blame_query(const writers *ws, const work *w, size_t query, GError **error) {
    g_prefix_error(error, "%s, record %" G_GUINT64_FORMAT " (%.80s): ",
                   input_name(ws->goal->settings->query_path), w->queries->first + query + 1,
                   reads_name(w->queries, query));
    return false;
}

static bool make_text(const writers *ws, work *w, GString *text, counts *done, GError **error) {
    alnplug_message message;
    size_t refused;
    const alnplug_status status = work_finish(w, ws->goal, ws->session, &refused, &message);
    if (refused != SIZE_MAX) {
        program_set_error(error, EXIT_FAILED, "%s", message.text);
        return blame_query(ws, w, refused, error);
    }
    if (status != ALNPLUG_OK)
        return FAILED(error, "the %s plugin failed: %s", alnplug_current(ws->session)->name,
                      message.text);
    g_autoptr(GArray) hits = g_array_new(FALSE, FALSE, sizeof(alnplug_hit));
    g_autoptr(GString) strand = g_string_new(NULL);
    record r = {.settings = ws->goal->settings,
                .letters = &ws->letters,
                .queries = w->queries,
                .targets = work_targets(w, ws->goal),
                .strand = strand};
    for (size_t next_job = 0; r.query < reads_count(w->queries); r.query++) {
        if (is_sam(r.settings) && !sam_check_name(reads_name(w->queries, r.query), error))
            return blame_query(ws, w, r.query, error);
        work_hits_of(w, ws->goal, r.query, &next_job, hits);
        append_query(&r, hits, text, done);
    }
    return true;
}

static void finish_block(gpointer data, gpointer user_data) {
    work *w = data;
    writers *ws = user_data;
    g_autoptr(GString) text =
        g_string_sized_new(2 * w->queries->bases->len + 100 * reads_count(w->queries));
    counts done = {.queries = reads_count(w->queries), .cells = w->cells};
    GError *error = NULL;
    const bool is_made = make_text(ws, w, text, &done, &error);
    const guint64 number = w->number;
    work_free(w);

    pthread_mutex_lock(&ws->lock);
    while (ws->written < number)
        pthread_cond_wait(&ws->moved, &ws->lock);
    const bool goes_on = ws->error == NULL;
    pthread_mutex_unlock(&ws->lock);
    if (goes_on && is_made && output_write(ws->output, text, &error))
        report_add(ws->report, &done);

    pthread_mutex_lock(&ws->lock);
    if (ws->error == NULL)
        ws->error = g_steal_pointer(&error);
    ws->written++;
    pthread_cond_broadcast(&ws->moved);
    pthread_mutex_unlock(&ws->lock);
    g_clear_error(&error);
}

writers *writers_start(const goal *g, alnplug_session *session, output *out, report *progress) {
    writers *ws = g_new0(writers, 1);
    *ws = (writers){.goal = g, .session = session, .output = out, .report = progress};
    letters_init(&ws->letters, g->settings);
    pthread_mutex_init(&ws->lock, NULL);
    pthread_cond_init(&ws->moved, NULL);
    const int threads = threads_of(g->settings);
    ws->thread_pool = thread_pool_start(finish_block, ws, MIN(threads, MOST_BLOCKS));
    ws->most_blocks = (guint64)MIN(threads + 2, MOST_BLOCKS);
    if (ws->thread_pool == NULL)
        program_set_error(&ws->error, EXIT_FAILED, "cannot start a thread to write the output");
    return ws;
}

/* Waits until at most this many blocks are unwritten. */
static bool wait_for_room(writers *ws, guint64 most) {
    pthread_mutex_lock(&ws->lock);
    while (ws->submitted - ws->written > most)
        pthread_cond_wait(&ws->moved, &ws->lock);
    const bool goes_on = ws->error == NULL;
    pthread_mutex_unlock(&ws->lock);
    return goes_on;
}

bool writers_submit(writers *ws, work *w) {
    alnplug_status status = ALNPLUG_BUSY;
    alnplug_message message = {""};
    /* A plugin may allow fewer tickets than there are blocks in flight. */
    for (guint64 most = ws->most_blocks;
         most > 0 && status == ALNPLUG_BUSY && wait_for_room(ws, most - 1); most--)
        status = work_submit(w, ws->goal, ws->session, &message);
    if (status == ALNPLUG_OK) {
        w->number = ws->submitted++;
        thread_pool_push(ws->thread_pool, w);
        return true;
    }
    work_free(w);
    if (wait_for_room(ws, 0))
        program_set_error(&ws->error, EXIT_FAILED, "the %s plugin refused a batch: %s",
                          alnplug_current(ws->session)->name, message.text);
    return false;
}

bool writers_finish(writers *ws, GError **error) {
    thread_pool_finish(ws->thread_pool);
    const bool is_complete = ws->error == NULL;
    if (!is_complete)
        g_propagate_error(error, ws->error);
    pthread_cond_destroy(&ws->moved);
    pthread_mutex_destroy(&ws->lock);
    g_free(ws);
    return is_complete;
}
