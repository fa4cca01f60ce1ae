/* A random batch's pools, in every encoding. Their memory has no slack, for the sake of sanitizers.
 */
#include "random_batch.h"

#include "io/bytes.h"

void random_pool_begin(random_pool *p, rng *random, uint64_t features) {
    const bool is_protein = features & ALNPLUG_HAS_MATRIX;
    p->text = g_string_new(NULL);
    p->pool = (alnplug_pool){.size = sizeof p->pool};
    if (features & ALNPLUG_HAS_CODED_POOLS)
        p->pool.encoding = (uint32_t)rng_between(random, ALNPLUG_BYTES, ALNPLUG_2BIT_HIGH);
    p->choices = is_protein ? "ACGTRNDQEHILKMFPSWYVUBZX*kw?" : "ACGTNacgtnUuRY-\xc1";
    if (p->pool.encoding == ALNPLUG_ASCII)
        return;
    /* Letters that a pool lacks get a code past the end of its list, where there is one. */
    const bool is_other = rng_one_in(random, 2);
    if (p->pool.encoding == ALNPLUG_BYTES)
        p->pool.letters = is_other ? "RNDQEHILKMFPSWYVacgtACGTu" : "ACGT";
    else if (p->pool.encoding <= ALNPLUG_4BIT_HIGH)
        p->pool.letters = is_other ? "=ACMGRSVTWYHKDBN" : "ACGTN";
    else
        p->pool.letters = is_other ? "TCAG" : "ACGT";
}

static char complement(char letter) {
    static const char from[] = "ACGTUacgtu", to[] = "TGCAAtgcaa";
    const char *found = strchr(from, letter);
    return (char)(found != NULL ? to[found - from] : letter);
}

/* Stores the letters so that the flags turn them back. With `random`, filler may come first. */
alnplug_sequence random_pool_add(random_pool *p, rng *random, const GString *letters,
                                 uint32_t flags) {
    for (int filler = random != NULL && rng_one_in(random, 3) ? rng_between(random, 1, 9) : 0;
         filler > 0; filler--)
        g_string_append_c(p->text, p->choices[rng_between(random, 0, 7)]);
    const alnplug_sequence s = {p->text->len, (uint32_t)letters->len, flags};
    for (size_t i = 0; i < letters->len; i++) {
        const char letter = letters->str[flags & ALNPLUG_REVERSED ? letters->len - 1 - i : i];
        g_string_append_c(p->text,
                          (char)(flags & ALNPLUG_COMPLEMENTED ? complement(letter) : letter));
    }
    return s;
}

static uint8_t *encode(random_pool *p, rng *random) {
    const uint32_t encoding = p->pool.encoding;
    const size_t bits = encoding == ALNPLUG_BYTES ? 8 : encoding <= ALNPLUG_4BIT_HIGH ? 4 : 2;
    const bool high_first = encoding == ALNPLUG_4BIT_HIGH || encoding == ALNPLUG_2BIT_HIGH;
    const int named = (int)strlen(p->pool.letters), codes = 1 << bits;
    uint8_t *data = g_malloc0((p->text->len * bits + 7) / 8);
    for (size_t i = 0; i < p->text->len; i++) {
        const char *found = strchr(p->pool.letters, p->text->str[i]);
        const int code = found != NULL ? (int)(found - p->pool.letters)
                                       : rng_between(random, named < codes ? named : 0, codes - 1);
        p->text->str[i] = (char)(code < named ? p->pool.letters[code] : '?');
        const size_t shift = i * bits % 8;
        data[i * bits / 8] |= (uint8_t)(code << (high_first ? 8 - bits - shift : shift));
    }
    return data;
}

void random_pool_finish(random_pool *p, rng *random, bool has_qualities) {
    p->pool.length = p->text->len;
    p->pool.data = p->pool.encoding == ALNPLUG_ASCII ? duplicate(p->text->str, p->text->len)
                                                     : encode(p, random);
    if (!has_qualities)
        return;
    uint8_t *qualities = g_malloc(p->text->len);
    for (size_t i = 0; i < p->text->len; i++)
        qualities[i] = (uint8_t)(rng_one_in(random, 20) ? rng_between(random, 0, 255)
                                                        : rng_between(random, 33, 74));
    p->pool.qualities = qualities;
    p->pool.quality_offset = rng_one_in(random, 4) ? 0 : 33;
}

char random_batch_letter(const random_pool *p, alnplug_sequence s, uint32_t position,
                         uint64_t *place) {
    *place = s.offset + (s.flags & ALNPLUG_REVERSED ? s.length - 1 - position : position);
    const char letter = p->text->str[*place];
    return (char)(s.flags & ALNPLUG_COMPLEMENTED ? complement(letter) : letter);
}
