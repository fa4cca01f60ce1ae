#include "reference.h"

#include <glib.h>

#define LANDMARKS_PER_CONTIG 16

void reference_init(reference *r, const bwaidx_t *index) {
    const bntseq_t *contigs = index->bns;
    *r = (reference){index, contigs->l_pac, g_new(int64_t, (gsize)contigs->n_seqs + 1), NULL, 0};
    for (int i = 0; i < contigs->n_seqs; i++)
        r->starts[i] = contigs->anns[i].offset;
    r->starts[contigs->n_seqs] = r->length;
    while (r->length >> r->shift > (int64_t)LANDMARKS_PER_CONTIG * contigs->n_seqs)
        r->shift++;
    const int64_t count = (r->length >> r->shift) + 2;
    r->landmarks = g_new(int, (gsize)count);
    int contig = 0;
    for (int64_t i = 0; i < count; i++) {
        while (contig + 1 < contigs->n_seqs && contigs->anns[contig + 1].offset <= i << r->shift)
            contig++;
        r->landmarks[i] = contig;
    }
}

void reference_clear(reference *r) {
    g_free(r->starts);
    g_free(r->landmarks);
}

/* A byte holds four bases, from its highest bits down. */
static uint8_t base_at(const uint8_t *packed, int64_t at) {
    return packed[at / 4] >> (6 - at % 4 * 2) & 3;
}

/* The bases of two bytes, one in each byte of a word, with the last in the lowest. */
static uint64_t spread(const uint8_t *two) {
    uint64_t word = (uint64_t)two[0] << 32 | two[1];
    word = (word << 12 | word) & 0x000f000f000f000fU;
    return (word << 6 | word) & 0x0303030303030303U;
}

/* `s` lies on the forward strand. */
static void unpack(const uint8_t *packed, span s, bool is_backwards, bool complements,
                   uint8_t *out) {
    const uint64_t flip = complements ? 0x0303030303030303U : 0;
    for (int64_t at = s.begin; at < s.end;)
        if (at % 4 == 0 && at + 8 <= s.end) {
            const uint64_t word = spread(packed + at / 4) ^ flip,
                           ordered = is_backwards ? GUINT64_TO_LE(word) : GUINT64_TO_BE(word);
            memcpy(out + (is_backwards ? s.end - 8 - at : at - s.begin), &ordered, sizeof ordered);
            at += 8;
        } else {
            out[is_backwards ? s.end - 1 - at : at - s.begin] = base_at(packed, at) ^ (uint8_t)flip;
            at++;
        }
}

static void copy_text(const uint8_t *packed, int64_t length, span s, bool is_backwards,
                      uint8_t *out) {
    if (s.begin < length)
        unpack(packed, s, is_backwards, false, out);
    else
        unpack(packed, (span){2 * length - s.end, 2 * length - s.begin}, !is_backwards, true, out);
}

void reference_copy(const reference *r, span s, bool is_backwards, uint8_t *out) {
    copy_text(r->index->pac, r->length, s, is_backwards, out);
}

/* BWA fetches the text once more for each CIGAR. */
uint8_t *our_bns_get_seq(int64_t l_pac, const uint8_t *pac, int64_t beg, int64_t end,
                         int64_t *len) {
    if (calls_adapter == NULL || beg < 0 || beg >= end || end > (beg < l_pac ? l_pac : 2 * l_pac))
        return stock_bns_get_seq(l_pac, pac, beg, end, len);
    *len = end - beg;
    uint8_t *letters = g_malloc((gsize)*len);
    copy_text(pac, l_pac, (span){beg, end}, false, letters);
    return letters;
}
