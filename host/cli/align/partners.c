#include "partners.h"

#include "io/stream.h"

struct partners {
    stream *source; /* NULL if `listed` has the bases */
    reads *listed;  /* or NULL */
    size_t count;   /* given so far */
};

partners *partners_open(const char *path, int flags, int threads, reads *listed, GError **error) {
    partners *p = g_new0(partners, 1);
    p->listed = listed;
    if (listed != NULL && !listed->drops_bases)
        return p;
    p->source = stream_open(path, flags, threads, error);
    if (p->source != NULL)
        return p;
    partners_close(p);
    return NULL;
}

void partners_close(partners *p) {
    if (p == NULL)
        return;
    stream_close(p->source);
    reads_free(p->listed);
    g_free(p);
}

const reads *partners_listed(const partners *p) {
    return p->listed;
}

size_t partners_ready(partners *p) {
    return p->source != NULL ? stream_ready(p->source) : 1;
}

/* The last `count` of `got`, or with 0 the end of the file. */
static bool are_as_listed(const partners *p, const reads *got, size_t count) {
    const size_t left = reads_count(p->listed) - p->count, first = reads_count(got) - count;
    bool are_equal = count == 0 ? left == 0 : count <= left;
    for (size_t i = 0; are_equal && i < count; i++)
        are_equal = reads_at(got, first + i)->length == reads_at(p->listed, p->count + i)->length &&
                    strcmp(reads_name(got, first + i), reads_name(p->listed, p->count + i)) == 0;
    return are_equal;
}

bool partners_next(partners *p, size_t count, bool lends, reads *to, GError **error) {
    if (p->source == NULL) {
        if (p->count == reads_count(p->listed))
            return false;
        reads_add(to, p->listed, p->count++, 1);
        return true;
    }
    if (lends)
        stream_lend(p->source, count, to);
    const size_t got = lends || stream_next(p->source, count, to, error) ? count : 0;
    if (p->listed != NULL && *error == NULL && !are_as_listed(p, to, got))
        return FAILED(error, "%s changed while it was read", stream_name(p->source));
    p->count += got;
    return got > 0;
}
