/* Parsing a plain file on several threads. Each guesses where the first record of its range begins.
 * A guess counts only if the range before ends exactly there, so the records are those that one
 * thread would read. At the first miss or error this stops, and the file's own reader goes on. */
#ifndef IO_AHEAD_H
#define IO_AHEAD_H

#include "reads.h"

typedef struct ahead ahead;

/* Starts where `source` is, after its first record. NULL if the file is not plain, or is small. */
ahead *ahead_start(const reader *source, int threads);

/* Gives the next record's place. It lasts until the next call. False once this has stopped. */
bool ahead_next(ahead *a, const reads **from, size_t *index);

/* Returns the place after the last record that was given. */
line_place ahead_place(const ahead *a);

void ahead_free(ahead *a);

#endif
