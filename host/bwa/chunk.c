#include "chunk.h"

#define WHITE_SPACE " \t\v\f"

void chunk_free(chunk *c) {
    for (guint i = 0; i < c->sequences->len; i++)
        free(g_array_index(c->sequences, bseq1_t, i).sam);
    for (guint i = 0; c->regions != NULL && i < c->sequences->len; i++)
        free(c->regions[i].a);
    g_free(c->regions);
    seed_slice_clear(&c->seeds);
    g_array_unref(c->sequences);
    g_ptr_array_unref(c->text);
    g_free(c);
}

/* Cuts the record's header, in place, into a name and a comment. A name loses a last /1, /2 and so
 * on. */
static bseq1_t sequence_of(reads *records, size_t index, bool keeps_comment) {
    const read_record *record = reads_at(records, index);
    char *header = records->names->str + record->name;
    const size_t word = strcspn(header, WHITE_SPACE);
    const bool is_numbered =
        word > 2 && header[word - 2] == '/' && g_ascii_isdigit(header[word - 1]);
    char *comment = header + word + (header[word] != '\0');
    const bseq1_t read = {.l_seq = (int)record->length,
                          .name = header,
                          .comment = keeps_comment && *comment != '\0' ? comment : NULL,
                          .seq = records->bases->str + record->offset,
                          .qual =
                              record->length > 0 ? (char *)reads_qualities(records, index) : NULL};
    header[is_numbered ? word - 2 : word] = '\0';
    return read;
}

/* Adds the next record of each file, and returns their bases. */
static int64_t add_mates(chunk *c, const mem_options *o, mates *in, GError **error) {
    bseq1_t pair[2];
    int64_t bases = 0;
    for (int i = 0; i < in->file_count; i++) {
        pair[i] = sequence_of(in->records[i], in->taken, o->keeps_comments);
        pair[i].id = (int)c->sequences->len + i;
        bases += pair[i].l_seq;
    }
    if (in->file_count == 2 && strcmp(pair[0].name, pair[1].name) != 0)
        program_set_error(error, EXIT_FAILED,
                          "the mates do not pair up: record %" G_GUINT64_FORMAT
                          " is %s in %s, but %s in %s",
                          in->records[0]->first + in->taken + 1, pair[0].name,
                          stream_name(in->files[0]), pair[1].name, stream_name(in->files[1]));
    g_array_append_vals(c->sequences, pair, (guint)in->file_count);
    in->taken++;
    return bases;
}

chunk *chunk_read(const mem_options *o, mates *in, GError **error) {
    chunk *c = g_new(chunk, 1);
    *c = (chunk){g_array_new(FALSE, FALSE, sizeof(bseq1_t)),
                 g_ptr_array_new_with_free_func((GDestroyNotify)reads_free), .regions = NULL};
    for (int64_t bases = 0; *error == NULL &&
                            (bases < o->chunk_bases || c->sequences->len % 2 != 0) &&
                            mates_fill(in, o->chunk_bases - bases, error);) {
        for (int i = 0; (in->taken == 0 || c->sequences->len == 0) && i < in->file_count; i++) {
            in->records[i]->users++;
            g_ptr_array_add(c->text, in->records[i]);
        }
        bases += add_mates(c, o, in, error);
    }
    if (*error == NULL && c->sequences->len > 0)
        return c;
    chunk_free(c);
    return NULL;
}
