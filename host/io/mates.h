/* Records of one file, or of several side by side, in rounds that need no copy. */
#ifndef IO_MATES_H
#define IO_MATES_H

#include "stream.h"

/* The same number of records from each file. They stay as long as each has a user. */
typedef struct mates {
    int file_count;
    stream *const *files;
    reads **records;
    size_t count, taken;
    GError *error; /* follows them */
} mates;

/* The files must outlast it. */
void mates_begin(mates *m, stream *const *files, int file_count);
void mates_clear(mates *m);

/* Makes sure that a record is left to take. A new round waits for no more input than holds `bases`.
 * False at the end, and on an error, such as files with different numbers of records. */
bool mates_fill(mates *m, gint64 bases, GError **error);

#endif
