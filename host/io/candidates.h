/* A mapper's candidate regions, from a PAF file. */
#ifndef IO_CANDIDATES_H
#define IO_CANDIDATES_H

#include "reader.h"

typedef struct candidate {
    guint64 line;
    guint32 query_length;
    guint32 target, begin, end;
    bool is_reverse, is_used;
} candidate;

typedef struct candidates candidates;

candidates *candidates_load(const char *path, const reads *targets, GError **error);
void candidates_free(candidates *c);

/* Gives the candidates of query `index`, in the file's order, or NULL if it has none. Fails if
 * they state another length, or if an earlier query had the same name. */
bool candidates_take(candidates *c, const reads *queries, size_t index, const GArray **found,
                     GError **error);

/* Fails if the file names a query that never came. */
bool candidates_finish(const candidates *c, GError **error);

#endif
