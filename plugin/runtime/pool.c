#include "pool.h"

#include "message.h"
#include "sized.h"

#include <string.h>

#define MAX_POOL_LENGTH ((uint64_t)1 << 56)

alnplug_status pool_read(const alnplug_pool *in, const alphabet *letters, pool *out,
                         alnplug_message *message) {
    static const int bits_of[] = {8, 8, 4, 4, 2, 2};
    alnplug_pool p;
    TRY(sized_read(LAYOUT(alnplug_pool, letters), &p, in, message));
    if (p.encoding > ALNPLUG_2BIT_HIGH)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "unknown pool encoding %u", p.encoding);
    if (p.reserved != 0)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "alnplug_pool.reserved is not zero");
    if ((p.data == NULL && p.length > 0) || p.length > MAX_POOL_LENGTH)
        return FAIL(message, ALNPLUG_INVALID,
                    "a pool of %llu symbols has no data, or is longer than 2^56",
                    (unsigned long long)p.length);
    if ((p.encoding == ALNPLUG_ASCII) != (p.letters == NULL))
        return FAIL(message, ALNPLUG_INVALID,
                    "a pool of codes needs their letters, and an ASCII pool has none");
    if (p.quality_offset > 255)
        return FAIL(message, ALNPLUG_INVALID, "quality_offset %u is not a byte", p.quality_offset);

    *out = (pool){.data = p.data,
                  .qualities = p.qualities,
                  .length = p.length,
                  .encoding = p.encoding,
                  .quality_offset = (int)p.quality_offset,
                  .bits = bits_of[p.encoding],
                  .is_matrix = letters->is_matrix,
                  .holds_letters = p.encoding == ALNPLUG_BYTES && !letters->is_matrix};
    const size_t named = p.letters != NULL ? strnlen(p.letters, 256) : 0;
    for (size_t code = 0; code < 256; code++) {
        const size_t character = p.letters == NULL ? code
                                 : code < named    ? (uint8_t)p.letters[code]
                                                   : 0;
        out->letter_of[code] = letters->letter_of[character];
        out->holds_letters &= out->letter_of[code] == (code < LETTER_N ? code : LETTER_N);
    }
    return ALNPLUG_OK;
}

alnplug_status pool_check_sequence(const pool *p, alnplug_sequence s, const char *name,
                                   alnplug_message *message) {
    if (s.flags & ~(uint32_t)(ALNPLUG_REVERSED | ALNPLUG_COMPLEMENTED))
        return FAIL(message, ALNPLUG_UNSUPPORTED, "%s has unknown flags in 0x%x", name, s.flags);
    if (!pool_holds(p, s))
        return FAIL(message, ALNPLUG_INVALID,
                    "%s, %u symbols at %llu, lies outside its pool of %llu", name, s.length,
                    (unsigned long long)s.offset, (unsigned long long)p->length);
    if (p->is_matrix && s.flags & ALNPLUG_COMPLEMENTED)
        return FAIL(message, ALNPLUG_INVALID, "%s is complemented, which a matrix rules out", name);
    return ALNPLUG_OK;
}

void pool_letters(const pool *p, alnplug_sequence s, uint8_t *restrict out) {
    if (!p->holds_letters) {
        for (uint32_t i = 0; i < s.length; i++)
            out[i] = (uint8_t)pool_letter(p, s.offset + i);
        return;
    }
    const uint8_t *restrict codes = p->data + s.offset;
    for (size_t i = 0; i < s.length; i++)
        out[i] = codes[i] < LETTER_N ? codes[i] : LETTER_N;
}
