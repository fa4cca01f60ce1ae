#include "parallel_reader.h"

#include "thread_pool.h"

#define RANGE_BYTES ((guint64)2 << 20)
#define RANGES_PER_THREAD 2
#define NO_RECORD G_MAXUINT64

/* The records that begin in [from, from + RANGE_BYTES). */
typedef struct range {
    guint64 from;
    bool is_done, is_valid;
    guint64 begin;  /* of the first record, or NO_RECORD */
    line_place end; /* after the last; its lines count from `begin` */
    reads *records;
} range;

struct parallel_reader {
    const reader *origin;
    guint64 size, next_from;
    thread_pool *parsers;
    pthread_mutex_t lock;
    pthread_cond_t finished;
    line_place place; /* after the current range */
    guint taken, count;
    range *current;
    size_t next_record;
    bool has_stopped, drops_bases, drops_qualities;
    range ranges[];
};

/* A quality line may begin with '@', but the line two after it does not begin with '+'. */
static guint64 guess_beginning(const reader *origin, guint64 from) {
    g_autoptr(lines) text = lines_at(reader_lines(origin), (line_place){from - 1, 0});
    g_autoptr(GError) error = NULL;
    guint64 headers[2] = {NO_RECORD, NO_RECORD};
    line l;
    lines_next(text, &l, &error); /* ends at `from` or later */
    for (int i = 0; error == NULL; i ^= 1) {
        const guint64 offset = lines_place(text).offset;
        const bool is_inside = offset < from + RANGE_BYTES;
        if ((!is_inside && headers[0] == headers[1]) || !lines_next(text, &l, &error))
            break;
        const char first = (char)(l.length > 0 ? l.text[0] : 0);
        if (first == '>' && reader_marker(origin) == '>')
            return offset;
        if (first == '+' && headers[i] != NO_RECORD)
            return headers[i];
        headers[i] = first == '@' && is_inside ? offset : NO_RECORD;
    }
    return NO_RECORD;
}

static void parse_range(gpointer data, gpointer user_data) {
    range *r = data;
    parallel_reader *a = user_data;
    reads_free(r->records);
    r->records = reads_new();
    r->records->drops_bases = a->drops_bases;
    r->records->drops_qualities = a->drops_qualities;
    reserve_bytes(r->records->bases, RANGE_BYTES / (reader_marker(a->origin) == '@' ? 2 : 1));
    r->begin = guess_beginning(a->origin, r->from);
    g_autoptr(GError) error = NULL;
    if (r->begin != NO_RECORD) {
        g_autoptr(reader) own = reader_at(a->origin, r->begin);
        while (lines_place(reader_lines(own)).offset < r->from + RANGE_BYTES &&
               reader_next(own, r->records, &error))
            ;
        r->end = lines_place(reader_lines(own));
    }
    pthread_mutex_lock(&a->lock);
    r->is_valid = error == NULL;
    r->is_done = true;
    pthread_cond_broadcast(&a->finished);
    pthread_mutex_unlock(&a->lock);
}

static void queue_range(parallel_reader *a, range *r) {
    r->from = a->next_from;
    r->is_done = false;
    a->next_from += RANGE_BYTES;
    if (r->from < a->size)
        thread_pool_push(a->parsers, r);
}

parallel_reader *parallel_reader_start(const reader *origin, const reads *like, int threads) {
    const line_place place = lines_place(reader_lines(origin));
    const guint64 size = lines_plain_size(reader_lines(origin));
    if (threads < 2 || size < place.offset + 2 * RANGE_BYTES)
        return NULL;
    const guint count = (guint)threads * RANGES_PER_THREAD;
    parallel_reader *a = g_malloc0(sizeof *a + count * sizeof(range));
    a->origin = origin;
    a->size = size;
    a->next_from = place.offset;
    a->place = place;
    a->count = count;
    a->drops_bases = like->drops_bases;
    a->drops_qualities = like->drops_qualities;
    pthread_mutex_init(&a->lock, NULL);
    pthread_cond_init(&a->finished, NULL);
    a->parsers = thread_pool_start(parse_range, a, threads);
    if (a->parsers == NULL) {
        parallel_reader_free(a);
        return NULL;
    }
    for (range *r = a->ranges; r < a->ranges + count; r++)
        queue_range(a, r);
    return a;
}

static bool take_range(parallel_reader *a) {
    if (a->current != NULL)
        queue_range(a, a->current);
    range *r = a->current = &a->ranges[a->taken++ % a->count];
    a->next_record = 0;
    if (r->from >= a->size)
        return false;
    pthread_mutex_lock(&a->lock);
    while (!r->is_done)
        pthread_cond_wait(&a->finished, &a->lock);
    pthread_mutex_unlock(&a->lock);
    if (r->begin == NO_RECORD) /* right if a long record covers the range */
        return a->place.offset >= MIN(r->from + RANGE_BYTES, a->size);
    if (!r->is_valid || r->begin != a->place.offset)
        return false;
    a->place = (line_place){r->end.offset, a->place.number + r->end.number};
    return true;
}

size_t parallel_reader_ready(parallel_reader *a) {
    while (!a->has_stopped &&
           (a->current == NULL || a->next_record == reads_count(a->current->records)))
        a->has_stopped = !take_range(a);
    return a->has_stopped ? 0 : reads_count(a->current->records) - a->next_record;
}

reads *parallel_reader_next(parallel_reader *a, size_t count, size_t *first) {
    *first = a->next_record;
    a->next_record += count;
    return a->current->records;
}

line_place parallel_reader_place(const parallel_reader *a) {
    return a->place;
}

void parallel_reader_free(parallel_reader *a) {
    thread_pool_finish(a->parsers);
    for (guint i = 0; i < a->count; i++)
        reads_free(a->ranges[i].records);
    pthread_cond_destroy(&a->finished);
    pthread_mutex_destroy(&a->lock);
    g_free(a);
}
