#include "reads.h"

reads *reads_new(void) {
    reads *r = g_new0(reads, 1);
    r->users = 1;
    r->records = g_array_new(FALSE, FALSE, sizeof(read_record));
    r->names = g_string_new(NULL);
    r->bases = g_string_new(NULL);
    return r;
}

static void free_text(reads *r) {
    g_string_free(r->names, TRUE);
    g_string_free(r->bases, TRUE);
    if (r->qualities != NULL)
        g_string_free(r->qualities, TRUE);
}

void reads_free(reads *r) {
    while (r != NULL && --r->users == 0) {
        reads *lender = r->lender;
        g_array_unref(r->records);
        if (lender == NULL)
            free_text(r);
        g_free(r);
        r = lender;
    }
}

void reads_clear(reads *r) {
    g_array_set_size(r->records, 0);
    g_string_truncate(r->names, 0);
    g_string_truncate(r->bases, 0);
    if (r->qualities != NULL)
        g_string_truncate(r->qualities, 0);
}

void reads_borrow(reads *to, reads *from, size_t first, size_t count) {
    from->users++;
    free_text(to);
    to->lender = from;
    to->names = from->names;
    to->bases = from->bases;
    to->qualities = from->qualities;
    g_array_append_vals(to->records, reads_at(from, first), (guint)count);
}

void reads_pad_qualities(reads *r, size_t length) {
    if (r->qualities == NULL)
        r->qualities = g_string_sized_new(r->bases->allocated_len - 1);
    const size_t had = r->qualities->len;
    if (had < length)
        memset(g_string_set_size(r->qualities, length)->str + had, PHRED_OFFSET, length - had);
}

void reads_add(reads *to, const reads *from, size_t first, size_t count) {
    const read_record *begin = reads_at(from, first), *last = begin + count - 1;
    const guint64 offset = to->bases->len - begin->offset, name = to->names->len - begin->name,
                  bases = last->offset + last->length - begin->offset;
    const size_t had = reads_count(to);
    read_record *copies =
        (read_record *)g_array_set_size(to->records, (guint)(had + count))->data + had;
    for (size_t i = 0; i < count; i++)
        copies[i] = (read_record){begin[i].offset + offset, begin[i].name + name, begin[i].length,
                                  begin[i].has_qualities};
    append_bytes(to->names, reads_name(from, first),
                 last->name - begin->name + strlen(from->names->str + last->name) + 1);
    if (!to->drops_bases)
        append_bytes(to->bases, reads_bases(from, first), bases);
    if (from->qualities != NULL && !to->drops_qualities) {
        reads_pad_qualities(to, copies->offset);
        append_bytes(to->qualities, from->qualities->str + begin->offset, bases);
    } else if (to->qualities != NULL) {
        reads_pad_qualities(to, to->bases->len);
    }
}

alnplug_pool reads_pool(const reads *r) {
    return (alnplug_pool){.size = sizeof(alnplug_pool),
                          .encoding = ALNPLUG_ASCII,
                          .data = r->bases->str,
                          .length = r->bases->len,
                          .qualities =
                              r->qualities != NULL ? (const uint8_t *)r->qualities->str : NULL,
                          .quality_offset = PHRED_OFFSET};
}
