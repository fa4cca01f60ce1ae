/* Sequences from FASTA, FASTQ and BAM files. The parser is strict: nothing is skipped or guessed.
 */
#ifndef IO_READS_H
#define IO_READS_H

#include "bytes.h"
#include "lines.h"

#include <alnplug/host.h>

#define PHRED_OFFSET 33

typedef struct read_record {
    guint64 offset, name; /* in `bases` and `qualities`, and in `names` */
    guint32 length;
} read_record;

/* Records of one file, in its order. */
typedef struct reads {
    GArray *records; /* of read_record */
    GString *names, *bases;
    GString *qualities; /* NULL for FASTA, and if `drops_qualities` */
    bool drops_qualities;
    bool drops_bases;     /* only names and lengths are kept */
    guint64 first;        /* records of the file before these */
    struct reads *lender; /* of the text, or NULL */
    _Atomic int users;
} reads;

reads *reads_new(void);
void reads_clear(reads *r);
void reads_add(reads *to, const reads *from, size_t first, size_t count);

/* Makes empty `to` a part of `from`, without a copy. Neither may change from then on, and they may
 * be freed in any order, on any thread. */
void reads_borrow(reads *to, reads *from, size_t first, size_t count);
void reads_free(reads *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(reads, reads_free)

static inline size_t reads_count(const reads *r) {
    return r->records->len;
}
static inline const read_record *reads_at(const reads *r, size_t i) {
    return &g_array_index(r->records, read_record, i);
}
static inline const char *reads_name(const reads *r, size_t i) {
    return r->names->str + reads_at(r, i)->name;
}
static inline const char *reads_bases(const reads *r, size_t i) {
    return r->bases->str + reads_at(r, i)->offset;
}
alnplug_pool reads_pool(const reads *r);

typedef struct reader reader;

enum {
    READER_ANY_LETTER = 1, /* allow what only a protein has */
    /* Allow two flaws of files that aligners are given every day: a '+' line that names another
     * record, and, with a warning, BGZF without its end marker. */
    READER_LENIENT = 2,
    READER_BAM = 4 /* allow unaligned BAM */
};

reader *reader_open(const char *path, int flags, GError **error);
void reader_close(reader *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(reader, reader_close)

const char *reader_name(const reader *r);

/* For a plain file, after its first record. The first gives another reader of it, from a record's
 * beginning on. The second goes on after `count` records, of which the last has this name. */
reader *reader_at(const reader *r, guint64 offset);
void reader_skip_to(reader *r, line_place place, guint64 count, const char *last_name);

const lines *reader_lines(const reader *r);

/* '>' or '@'. */
char reader_marker(const reader *r);

/* The last record's whole header line, without its marker. */
const char *reader_header(const reader *r);

/* Adds the next record. False at the end of the file, and on an error. */
bool reader_next(reader *r, reads *to, GError **error);

#endif
