/* The targets of --paired, one for each query. They stream, so memory does not grow with the file.
 * But a SAM header lists them all first: then a regular file is read twice, and only its names are
 * kept, and anything else is kept whole. */
#ifndef CLI_ALIGN_PARTNERS_H
#define CLI_ALIGN_PARTNERS_H

#include "io/reads.h"

typedef struct partners partners;

/* `flags` are a reader's. It takes `listed`: all the records, with or without bases, or NULL. */
partners *partners_open(const char *path, int flags, int threads, reads *listed, GError **error);
void partners_close(partners *p);

const reads *partners_listed(const partners *p);

/* As a stream's. With `lends` the second is stream_lend(). */
size_t partners_ready(partners *p);
bool partners_next(partners *p, size_t count, bool lends, reads *to, GError **error);

#endif
