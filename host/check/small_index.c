#include "small_index.h"

#include "io/bytes.h"
#include "repeats.h"

#include <string.h>

#define BLOCK_BASES 128
#define WORD_BASES 16
#define COUNT_WORDS 8

static int by_suffix(const void *a, const void *b, void *context) {
    const small_index *s = context;
    const int i = *(const int *)a, j = *(const int *)b;
    const int order = memcmp(s->text + i, s->text + j, (size_t)(s->length - MAX(i, j)));
    return order != 0 ? order : j - i;
}

static void write_bwt(small_index *s, const int *rows) {
    GArray *words = g_array_new(FALSE, TRUE, sizeof(uint32_t));
    uint64_t counts[4] = {0};
    for (int row = 0, place = 0; row <= s->length; row++) {
        if (rows[row] == 0) {
            s->index.primary = (uint64_t)row;
            continue;
        }
        if (place % BLOCK_BASES == 0)
            g_array_append_vals(words, counts, COUNT_WORDS);
        if (place % WORD_BASES == 0)
            g_array_set_size(words, words->len + 1);
        const uint32_t base = s->text[rows[row] - 1];
        g_array_index(words, uint32_t, words->len - 1) |= base << (30 - 2 * (place++ % WORD_BASES));
        counts[base]++;
    }
    g_array_append_vals(words, counts, COUNT_WORDS);
    for (int c = 0; c < 4; c++)
        s->index.totals[c] = counts[c] + (c > 0 ? s->index.totals[c - 1] : 0);
    s->index.bwt_words = words->len;
    s->index.bwt =
        duplicate(words->data, words->len * sizeof(uint32_t)); /* with no room after it */
    g_array_unref(words);
}

small_index *small_index_new(rng *random, int genome_length, uint32_t sample_interval) {
    small_index *s = g_new(small_index, 1);
    const int length = 2 * genome_length;
    *s = (small_index){g_malloc0((gsize)length),
                       length,
                       {.size = sizeof s->index,
                        .threads = 2,
                        .sample_count = (uint32_t)length / sample_interval,
                        .sample_interval = sample_interval}};
    write_repeats(random, s->text, genome_length);
    for (int i = 0; i < genome_length; i++)
        s->text[length - 1 - i] = 3 - s->text[i];
    g_autofree int *rows = g_new0(int, (gsize)length + 1);
    for (int i = 0; i <= length; i++)
        rows[i] = i;
    qsort_r(rows, (size_t)length + 1, sizeof *rows, by_suffix, s);
    write_bwt(s, rows);
    uint64_t *samples = g_new(uint64_t, s->index.sample_count);
    for (uint64_t i = 0; i < s->index.sample_count; i++)
        samples[i] = (uint64_t)rows[(i + 1) * sample_interval];
    s->index.samples = samples;
    return s;
}

void small_index_free(small_index *s) {
    g_free((void *)s->index.bwt);
    g_free((void *)s->index.samples);
    g_free(s->text);
    g_free(s);
}
