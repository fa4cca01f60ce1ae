/* Parsing a plain file on several threads. Each guesses where the first record of its range begins.
 * A guess counts only if the range before ends exactly there, so the records are those that one
 * thread would read. At the first miss or error this stops, and the file's own reader goes on. */
#ifndef IO_PARALLEL_READER_H
#define IO_PARALLEL_READER_H

#include "reader.h"

typedef struct parallel_reader parallel_reader;

/* Starts where `origin` is, after its first record, and drops what `like` does. NULL if the file is
 * not plain or is small, or if no thread starts. */
parallel_reader *parallel_reader_start(const reader *origin, const reads *like, int threads);

/* Waits for records, and says how many lie together. 0 once this has stopped. */
size_t parallel_reader_ready(parallel_reader *a);

/* Gives the place of at most that many. It lasts until the next call. */
reads *parallel_reader_next(parallel_reader *a, size_t count, size_t *first);

/* Returns the place after the last record that was given. */
line_place parallel_reader_place(const parallel_reader *a);

void parallel_reader_free(parallel_reader *a);

#endif
