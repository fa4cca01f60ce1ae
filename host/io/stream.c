#include "stream.h"

#include "parallel_reader.h"

#define MOST_THREADS 8 /* the thread that takes the records cannot keep up with more */

struct stream {
    reader *reader;
    int threads;
    parallel_reader *parallel;
    guint64 count;
    GString *last_name; /* that `parallel` gave last in a range */
};

stream *stream_open(const char *path, int flags, int threads, GError **error) {
    reader *origin = reader_open(path, flags | READER_BAM, MAX(threads, 1), error);
    if (origin == NULL)
        return NULL;
    stream *s = g_new0(stream, 1);
    *s = (stream){
        .reader = origin, .threads = MIN(threads, MOST_THREADS), .last_name = g_string_new(NULL)};
    return s;
}

void stream_close(stream *s) {
    if (s == NULL)
        return;
    g_clear_pointer(&s->parallel, parallel_reader_free);
    reader_close(s->reader);
    g_string_free(s->last_name, TRUE);
    g_free(s);
}

const char *stream_name(const stream *s) {
    return reader_name(s->reader);
}

guint64 stream_plain_size(const stream *s) {
    return lines_plain_size(reader_lines(s->reader));
}

void stream_take_all(stream *s, bool takes_all) {
    source_take_all(lines_source(reader_lines(s->reader)), takes_all);
}

size_t stream_ready(stream *s) {
    const size_t ready = s->parallel != NULL ? parallel_reader_ready(s->parallel) : 0;
    return MAX(ready, 1);
}

static void take_parsed(stream *s, size_t count, reads *to, bool lends) {
    size_t first;
    reads *from = parallel_reader_next(s->parallel, count, &first);
    if (reads_count(to) == 0)
        to->first = s->count;
    s->count += count;
    if (lends)
        reads_borrow(to, from, first, count);
    else
        reads_add(to, from, first, count);
    if (first + count == reads_count(from))
        g_string_assign(s->last_name, reads_name(from, first + count - 1));
}

void stream_lend(stream *s, size_t count, reads *to) {
    take_parsed(s, count, to, true);
}

bool stream_next(stream *s, size_t count, reads *to, GError **error) {
    if (s->parallel != NULL && parallel_reader_ready(s->parallel) > 0) {
        take_parsed(s, count, to, false);
        return true;
    }
    if (s->parallel != NULL) {
        const line_place place = parallel_reader_place(s->parallel);
        g_clear_pointer(&s->parallel, parallel_reader_free);
        if (s->count > 1)
            reader_skip_to(s->reader, place, s->count, s->last_name->str);
    }
    if (!reader_next(s->reader, to, error))
        return false;
    if (s->count++ == 0)
        s->parallel = parallel_reader_start(s->reader, to, s->threads);
    return true;
}
