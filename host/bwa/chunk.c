#include "chunk.h"

#define TEXT_BLOCK (4 << 20)
#define WHITE_SPACE " \t\v\f"

void chunk_free(chunk *c) {
    for (guint i = 0; i < c->sequences->len; i++)
        free(g_array_index(c->sequences, bseq1_t, i).sam);
    g_array_unref(c->sequences);
    g_string_chunk_free(c->text);
    g_free(c);
}

static char *keep_text(chunk *c, const char *text, size_t length) {
    return g_string_chunk_insert_len(c->text, text, (gssize)length);
}

/* Adds the reader's next record, by way of `one`. A name loses a last /1, /2 and so on. */
static bool add_read(chunk *c, const mem_options *o, reader *r, reads *one, GError **error) {
    reads_clear(one);
    if (!reader_next(r, one, error))
        return false;
    const char *header = reader_header(r);
    const size_t word = strcspn(header, WHITE_SPACE), length = one->bases->len;
    const bool is_numbered =
        word > 2 && header[word - 2] == '/' && g_ascii_isdigit(header[word - 1]);
    const char *comment = header + word + (header[word] != '\0');
    const bseq1_t read = {
        .l_seq = (int)length,
        .id = (int)c->sequences->len,
        .name = keep_text(c, header, is_numbered ? word - 2 : word),
        .comment =
            o->keeps_comments && *comment != '\0' ? keep_text(c, comment, strlen(comment)) : NULL,
        .seq = keep_text(c, one->bases->str, length),
        .qual = one->qualities != NULL && length > 0 ? keep_text(c, one->qualities->str, length)
                                                     : NULL};
    g_array_append_val(c->sequences, read);
    return true;
}

static const bseq1_t *from_end(const chunk *c, guint place) {
    return &g_array_index(c->sequences, bseq1_t, c->sequences->len - place);
}

static bool add_pair(chunk *c, const mem_options *o, reader *const *readers, reads *const *ones,
                     GError **error) {
    const bool has_first = add_read(c, o, readers[0], ones[0], error);
    const bool has_second = *error == NULL && add_read(c, o, readers[1], ones[1], error);
    if (*error == NULL && has_first != has_second)
        return FAILED(error,
                      "the mates do not pair up: %s ends before record %" G_GUINT64_FORMAT
                      " (%s) of %s",
                      reader_name(readers[has_first]), ones[has_second]->first + 1,
                      from_end(c, 1)->name, reader_name(readers[has_second]));
    if (has_second && strcmp(from_end(c, 2)->name, from_end(c, 1)->name) != 0)
        return FAILED(error,
                      "the mates do not pair up: record %" G_GUINT64_FORMAT
                      " is %s in %s, but %s in %s",
                      ones[0]->first + 1, from_end(c, 2)->name, reader_name(readers[0]),
                      from_end(c, 1)->name, reader_name(readers[1]));
    return has_second;
}

chunk *chunk_read(const mem_options *o, reader *const *readers, GError **error) {
    g_autoptr(reads) first = reads_new();
    g_autoptr(reads) second = reads_new();
    chunk *c = g_new(chunk, 1);
    *c = (chunk){g_array_new(FALSE, FALSE, sizeof(bseq1_t)), g_string_chunk_new(TEXT_BLOCK)};
    for (int64_t bases = 0; bases < o->chunk_bases || c->sequences->len % 2 != 0;) {
        if (!(readers[1] != NULL ? add_pair(c, o, readers, (reads *[]){first, second}, error)
                                 : add_read(c, o, readers[0], first, error)))
            break;
        bases += (int64_t)(first->bases->len + second->bases->len);
    }
    if (*error == NULL && c->sequences->len > 0)
        return c;
    chunk_free(c);
    return NULL;
}
