/* All the records of a file, without their qualities. A regular file is read by another thread, so
 * that a GPU can start meanwhile. */
#ifndef IO_PRELOAD_H
#define IO_PRELOAD_H

#include "reader.h"

typedef struct preload preload;

/* Not a pipe or a device: it ends, and can be read again. */
bool is_regular_file(const char *path);

/* `flags` are a reader's. */
preload *preload_begin(const char *path, int flags, int threads, bool drops_bases, GError **error);

/* Waits for the records, which are then the caller's. NULL on an error. */
reads *preload_finish(preload *w, GError **error);

/* Gives up, if it has not finished. */
void preload_free(preload *w);

#endif
