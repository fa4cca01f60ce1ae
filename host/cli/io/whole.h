/* All the records of a file, without their qualities. A regular file is read by another thread, so
 * that a GPU can start meanwhile. */
#ifndef IO_WHOLE_H
#define IO_WHOLE_H

#include "reads.h"

typedef struct whole whole;

/* Not a pipe or a device: it ends, and can be read again. */
bool is_regular_file(const char *path);

/* `flags` are a reader's. */
whole *whole_begin(const char *path, int flags, int threads, bool drops_bases, GError **error);

/* Waits for the records, which are then the caller's. NULL on an error. */
reads *whole_finish(whole *w, GError **error);

/* Gives up, if it has not finished. */
void whole_free(whole *w);

#endif
