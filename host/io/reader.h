/* Records from FASTA, FASTQ and BAM files. The parser is strict: no data is skipped or guessed.
 * FASTA and FASTQ records may be mixed. */
#ifndef IO_READER_H
#define IO_READER_H

#include "lines.h"
#include "reads.h"

typedef struct reader reader;

enum {
    READER_ANY_LETTER = 1, /* allow what only a protein has */
    /* Allow two flaws of files that aligners are given every day: a '+' line that names another
     * record, and, with a warning, BGZF without its end marker. */
    READER_LENIENT = 2,
    READER_BAM = 4,     /* allow unaligned BAM */
    READER_HEADERS = 8, /* a record's name is its whole header line, without the marker */
    READER_DASHES = 16, /* allow the gaps of an alignment in a sequence */
    READER_AS_BWA = 32  /* as in input_open() */
};

/* It waits for no writer. `threads` is as in source_options. */
reader *reader_open(const char *path, int flags, int threads, GError **error);
void reader_close(reader *r);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(reader, reader_close)

const char *reader_name(const reader *r);

/* For a plain file, after its first record. The first gives another reader of it, from a record's
 * beginning on. The second goes on after `count` records, of which the last has this name. */
reader *reader_at(const reader *r, guint64 offset);
void reader_skip_to(reader *r, line_place place, guint64 count, const char *last_name);

const lines *reader_lines(const reader *r);

/* Of the first record: '>' or '@'. */
char reader_marker(const reader *r);

/* Adds the next record. False at the end of the file, and on an error. */
bool reader_next(reader *r, reads *to, GError **error);

#endif
