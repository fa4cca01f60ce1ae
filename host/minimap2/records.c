#include "records.h"

#include "io/bytes.h"

#define LINE_BYTES 256 /* at a guess, without the bases, their qualities and the CIGAR */

/* mm_split_merge() reads this. */
static void add_split_record(GString *out, const mm_mapopt_t *o, const mapped_read *m) {
    const int head[] = {m->count, m->repeat_length, m->fragment_gap};
    append_bytes(out, head, sizeof head);
    for (const mm_reg1_t *r = m->regions; m->count > 0 && r < m->regions + m->count; r++) {
        append_bytes(out, r, sizeof *r);
        if (o->flag & MM_F_CIGAR) {
            append_bytes(out, &r->p->capacity, sizeof r->p->capacity);
            append_bytes(out, r->p, r->p->capacity * sizeof(uint32_t));
        }
    }
}

/* `number` is that of a region, or -1 for a read without any. An empty line is none. */
static void format_line(kstring_t *line, const mm_idx_t *index, const mm_mapopt_t *o,
                        const mm_bseq1_t *read, const mapped_read *m, int number) {
    const mm_reg1_t *r = number >= 0 ? &m->regions[number] : NULL;
    const bool is_sam = o->flag & MM_F_OUT_SAM, is_secondary = r != NULL && r->id != r->parent;
    line->l = 0;
#if MINIMAP2_MINOR >= 29
    enum { SURE_JUNCTION = 10 }; /* mapping quality */
    if (o->flag & MM_F_OUT_JUNC) {
        if (r != NULL && !is_secondary && r->mapq >= SURE_JUNCTION)
            mm_write_junc(line, index, read, r);
        return;
    }
#endif
    if (r != NULL ? is_secondary && o->flag & MM_F_NO_PRINT_2ND
                  : !(o->flag & MM_F_PAF_NO_HIT) && (!is_sam || o->flag & MM_F_SAM_HIT_ONLY))
        return;
    if (is_sam)
        mm_write_sam3(line, index, read, 0, number, 1, &m->count,
                      (const mm_reg1_t *const *)&m->regions, NULL, o->flag, m->repeat_length);
    else
#if MINIMAP2_MINOR >= 29
        mm_write_paf4(line, index, read, r, NULL, o->flag, m->repeat_length, 1, 0);
#else
        mm_write_paf3(line, index, read, r, NULL, o->flag, m->repeat_length);
#endif
}

GString *records_of(const mm_idx_t *index, const mm_mapopt_t *o, const mm_bseq1_t *read,
                    mapped_read mapped) {
    GString *out = g_string_sized_new(LINE_BYTES);
    kstring_t line = {0};
    if (o->split_prefix != NULL)
        add_split_record(out, o, &mapped);
    for (int i = mapped.count > 0 ? 0 : -1; o->split_prefix == NULL && i < mapped.count; i++) {
        format_line(&line, index, o, read, &mapped, i);
        if (line.l > 0) {
            append_bytes(out, line.s, line.l);
            g_string_append_c(out, '\n');
        }
    }
    g_free(line.s);
    for (int i = 0; i < mapped.count; i++)
        g_free(mapped.regions[i].p);
    g_free(mapped.regions);
    return out;
}

void records_write(GString *records, FILE *split_file) {
    if (split_file != NULL)
        mm_err_fwrite(records->str, 1, records->len, split_file);
    else if (records->len > 0)
        mm_err_puts(g_string_truncate(records, records->len - 1)->str);
    g_string_free(records, TRUE);
}
