#include "stream.h"

#include "ahead.h"

#include <sys/mman.h>

#define MOST_THREADS 6 /* one thread copies the records, and cannot keep up with more */
#define HUGE_PAGE ((size_t)2 << 20)

struct stream {
    reader *reader;
    int threads;
    ahead *ahead;
    guint64 count;
    GString *last_name; /* that `ahead` gave last in a range */
};

stream *stream_open(const char *path, int flags, int threads, GError **error) {
    reader *source = reader_open(path, flags | READER_BAM, error);
    if (source == NULL)
        return NULL;
    stream *s = g_new0(stream, 1);
    *s = (stream){
        .reader = source, .threads = MIN(threads, MOST_THREADS), .last_name = g_string_new(NULL)};
    return s;
}

void stream_close(stream *s) {
    if (s == NULL)
        return;
    g_clear_pointer(&s->ahead, ahead_free);
    reader_close(s->reader);
    g_string_free(s->last_name, TRUE);
    g_free(s);
}

const char *stream_name(const stream *s) {
    return reader_name(s->reader);
}

bool stream_next(stream *s, reads *to, GError **error) {
    const reads *from;
    size_t index;
    if (s->ahead != NULL && ahead_next(s->ahead, &from, &index)) {
        if (reads_count(to) == 0)
            to->first = s->count;
        s->count++;
        reads_add(to, from, index);
        if (index + 1 == reads_count(from))
            g_string_assign(s->last_name, reads_name(from, index));
        return true;
    }
    if (s->ahead != NULL) {
        const line_place place = ahead_place(s->ahead);
        g_clear_pointer(&s->ahead, ahead_free);
        if (s->count > 1)
            reader_skip_to(s->reader, place, s->count, s->last_name->str);
    }
    if (!reader_next(s->reader, to, error))
        return false;
    if (s->count++ == 0)
        s->ahead = ahead_start(s->reader, s->threads);
    return true;
}

/* A file's size bounds its bases, and huge pages save most of the faults on them. */
static void reserve_bases(GString *bases, size_t bytes) {
    char *room = bytes > 4 * HUGE_PAGE && bases->len == 0 ? g_try_malloc(bytes + 1) : NULL;
    if (room == NULL)
        return;
    g_free(bases->str);
    *bases = (GString){room, 0, bytes + 1};
    *room = '\0';
    (void)madvise(room + (HUGE_PAGE - (uintptr_t)room % HUGE_PAGE), bytes - HUGE_PAGE,
                  MADV_HUGEPAGE);
}

bool stream_read_all(stream *s, reads *to, GError **error) {
    reserve_bases(to->bases, lines_plain_size(reader_lines(s->reader)));
    while (stream_next(s, to, error))
        ;
    return *error == NULL;
}
