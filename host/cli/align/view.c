/* An alignment for people: the target, a line of marks and the query, in blocks. */
#include "record.h"

#define BLOCK_COLUMNS 60

typedef struct block {
    char target[BLOCK_COLUMNS], marks[BLOCK_COLUMNS], query[BLOCK_COLUMNS];
    int columns;
    guint32 target_begin, target_end, query_begin, query_end;
} block;

static void flush(block *b, GString *out) {
    int marks = b->columns;
    while (marks > 0 && b->marks[marks - 1] == ' ')
        marks--;
    g_string_append_printf(out, "target %10u %.*s %u\n%*s%.*s\nquery  %10u %.*s %u\n\n",
                           b->target_begin, b->columns, b->target, b->target_end,
                           marks > 0 ? 18 : 0, "", marks, b->marks, b->query_begin, b->columns,
                           b->query, b->query_end);
    b->columns = 0;
    b->target_begin = b->target_end;
    b->query_begin = b->query_end;
}

static void add_column(const record *r, guint32 operation, block *b) {
    const char target =
        (char)(operation == ALNPLUG_CIGAR_I
                   ? '-'
                   : r->letters->forward[(guint8)record_target(r)[b->target_end++]]);
    const char query = (char)(operation == ALNPLUG_CIGAR_D ? '-' : r->strand->str[b->query_end++]);
    b->target[b->columns] = target;
    b->query[b->columns] = query;
    b->marks[b->columns++] = (char)(operation != ALNPLUG_CIGAR_M               ? ' '
                                    : letters_equal(r->letters, query, target) ? '|'
                                                                               : '.');
}

void view_append(const record *r, GString *out) {
    const alnplug_hit *hit = r->hit;
    g_autoptr(GString) cigar = g_string_new(NULL);
    const tally t = record_append_cigar(r, cigar);
    g_string_append_printf(out, "> %s (%c) against %s: score %d, %u of %u identical\n\n",
                           reads_name(r->queries, r->query), record_is_reverse(r) ? '-' : '+',
                           reads_name(r->targets, hit->target), hit->score, t.matches, t.columns);
    block b = {.target_begin = hit->target_begin,
               .target_end = hit->target_begin,
               .query_begin = hit->query_begin,
               .query_end = hit->query_begin};
    for (guint32 i = 0; i < hit->cigar_count; i++)
        for (guint32 k = 0; k < hit->cigar[i] >> 4; k++) {
            add_column(r, hit->cigar[i] & 15, &b);
            if (b.columns == BLOCK_COLUMNS)
                flush(&b, out);
        }
    if (b.columns > 0)
        flush(&b, out);
}
