/* TSV and PAF. */
#include "record.h"

static void append_begin(const record *r, guint32 begin, GString *out) {
    if (r->settings->params.flags & ALNPLUG_CIGAR)
        append_number_field(out, begin);
    else
        append_field(out, "*");
}

void tsv_append(const record *r, GString *out) {
    g_string_append(out, reads_name(r->queries, r->query));
    append_field(out, reads_name(r->targets, r->hit->target));
    append_field(out, record_is_reverse(r) ? "-" : "+");
    append_number_field(out, r->hit->score);
    append_begin(r, r->hit->query_begin, out);
    append_number_field(out, r->hit->query_end);
    append_begin(r, r->hit->target_begin, out);
    append_number_field(out, r->hit->target_end);
    const bool has_cigar = r->settings->params.flags & ALNPLUG_CIGAR && r->hit->cigar_count > 0;
    append_field(out, has_cigar ? "" : "*");
    if (has_cigar)
        record_append_cigar(r, out);
    g_string_append_c(out, '\n');
}

void paf_append(const record *r, GString *out) {
    const alnplug_hit *hit = r->hit;
    const gint64 length = (gint64)r->strand->len;
    g_autoptr(GString) cigar = g_string_new("cg:Z:");
    const tally t = record_append_cigar(r, cigar);
    g_string_append(out, reads_name(r->queries, r->query));
    append_number_field(out, length);
    append_number_field(out, record_is_reverse(r) ? length - hit->query_end : hit->query_begin);
    append_number_field(out, record_is_reverse(r) ? length - hit->query_begin : hit->query_end);
    append_field(out, record_is_reverse(r) ? "-" : "+");
    append_field(out, reads_name(r->targets, hit->target));
    append_number_field(out, reads_at(r->targets, hit->target)->length);
    append_number_field(out, hit->target_begin);
    append_number_field(out, hit->target_end);
    append_number_field(out, t.matches);
    append_number_field(out, t.columns);
    append_field(out, "255");
    record_append_tags(r, t, out);
    append_field(out, r->is_secondary ? "tp:A:S" : "tp:A:P");
    if (hit->cigar_count > 0)
        append_field(out, cigar->str);
    g_string_append_c(out, '\n');
}
