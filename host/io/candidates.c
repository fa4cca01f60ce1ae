#include "candidates.h"

enum {
    QUERY,
    QUERY_LENGTH,
    QUERY_BEGIN,
    QUERY_END,
    STRAND,
    TARGET,
    TARGET_LENGTH,
    TARGET_BEGIN,
    TARGET_END,
    PAF_COLUMNS = 12
};

#define AMBIGUOUS G_MAXSIZE

struct candidates {
    char *name;
    GHashTable *of_query; /* a name to a GArray of candidate */
};

/* A name to its index plus one, or to AMBIGUOUS. */
static GHashTable *index_names(const reads *targets) {
    GHashTable *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < reads_count(targets); i++) {
        char *name = (char *)reads_name(targets, i);
        g_hash_table_insert(
            index, name, GSIZE_TO_POINTER(g_hash_table_contains(index, name) ? AMBIGUOUS : i + 1));
    }
    return index;
}

/* Reads a length, a begin and an end. */
static bool read_range(char **fields, int first, guint32 *range, GError **error) {
    for (int i = 0; i < 3; i++) {
        guint64 number;
        if (!g_ascii_string_to_unsigned(fields[first + i], 10, 0, G_MAXINT32, &number, NULL))
            return FAILED(error, "column %d, '%.40s', is not a length or a position", first + i + 1,
                          fields[first + i]);
        range[i] = (guint32)number;
    }
    if (range[1] > range[2] || range[2] > range[0])
        return FAILED(error, "%u to %u is not a part of %.80s, of length %u", range[1], range[2],
                      fields[first - 1], range[0]);
    return true;
}

static bool read_candidate(char **fields, const reads *targets, GHashTable *index, candidate *out,
                           GError **error) {
    guint32 query[3], target[3];
    if (strcmp(fields[STRAND], "+") != 0 && strcmp(fields[STRAND], "-") != 0)
        return FAILED(error, "the strand, '%.40s', is neither + nor -", fields[STRAND]);
    if (!read_range(fields, QUERY_LENGTH, query, error) ||
        !read_range(fields, TARGET_LENGTH, target, error))
        return false;
    const size_t found = GPOINTER_TO_SIZE(g_hash_table_lookup(index, fields[TARGET]));
    if (found == 0 || found == AMBIGUOUS)
        return FAILED(error, "%s target is named %.80s", found == 0 ? "no" : "more than one",
                      fields[TARGET]);
    if (reads_at(targets, found - 1)->length != target[0])
        return FAILED(error, "the target %.80s has length %u, not %u", fields[TARGET],
                      reads_at(targets, found - 1)->length, target[0]);
    *out = (candidate){.query_length = query[0],
                       .target = (guint32)(found - 1),
                       .begin = target[1],
                       .end = target[2],
                       .is_reverse = fields[STRAND][0] == '-'};
    return true;
}

static bool read_lines(candidates *c, lines *file, const reads *targets, GError **error) {
    g_autoptr(GHashTable) index = index_names(targets);
    line l;
    while (lines_next(file, &l, error)) {
        if (l.length == 0)
            continue;
        if (!line_ends_well(l, "line", error))
            return false;
        g_autofree char *text = g_strndup(l.text, l.length);
        g_auto(GStrv) fields = g_strsplit(text, "\t", PAF_COLUMNS);
        if (g_strv_length(fields) < PAF_COLUMNS)
            return FAILED(error, "PAF has at least %d columns, between tabs, and this line has %u",
                          PAF_COLUMNS, g_strv_length(fields));
        if (strcmp(fields[STRAND], "*") == 0) /* the mapper found nothing for this query */
            continue;
        candidate found;
        if (!read_candidate(fields, targets, index, &found, error))
            return false;
        found.line = lines_number(file);
        GArray *list = g_hash_table_lookup(c->of_query, fields[QUERY]);
        if (list == NULL) {
            list = g_array_new(FALSE, FALSE, sizeof found);
            g_hash_table_insert(c->of_query, g_strdup(fields[QUERY]), list);
        }
        g_array_append_val(list, found);
    }
    return *error == NULL;
}

candidates *candidates_load(const char *path, const reads *targets, GError **error) {
    g_autoptr(lines) file = lines_open(path, (source_options){0}, error);
    if (file == NULL)
        return NULL;
    candidates *c = g_new0(candidates, 1);
    c->name = g_strdup(lines_name(file));
    c->of_query =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    if (read_lines(c, file, targets, error))
        return c;
    lines_locate(file, NULL, error);
    candidates_free(c);
    return NULL;
}

void candidates_free(candidates *c) {
    if (c == NULL)
        return;
    g_hash_table_unref(c->of_query);
    g_free(c->name);
    g_free(c);
}

bool candidates_take(candidates *c, const reads *queries, size_t index, const GArray **found,
                     GError **error) {
    const char *name = reads_name(queries, index);
    GArray *list = g_hash_table_lookup(c->of_query, name);
    *found = list;
    for (guint i = 0; list != NULL && i < list->len; i++) {
        candidate *one = &g_array_index(list, candidate, i);
        if (one->is_used)
            return FAILED(error,
                          "%s, line %" G_GUINT64_FORMAT ": more than one query is named %.80s",
                          c->name, one->line, name);
        if (one->query_length != reads_at(queries, index)->length)
            return FAILED(
                error, "%s, line %" G_GUINT64_FORMAT ": the query %.80s has length %u, not %u",
                c->name, one->line, name, reads_at(queries, index)->length, one->query_length);
        one->is_used = true;
    }
    return true;
}

bool candidates_finish(const candidates *c, GError **error) {
    const char *missing = NULL;
    guint64 first_line = G_MAXUINT64;
    GHashTableIter each;
    gpointer name, list;
    for (g_hash_table_iter_init(&each, c->of_query); g_hash_table_iter_next(&each, &name, &list);) {
        const candidate *one = &g_array_index((GArray *)list, candidate, 0);
        if (!one->is_used && one->line < first_line) {
            missing = name;
            first_line = one->line;
        }
    }
    return missing == NULL ||
           FAILED(error, "%s, line %" G_GUINT64_FORMAT ": no query is named %.80s", c->name,
                  first_line, missing);
}
