#include "pack.h"

#include "runtime/util.h"

#include <string.h>

#define VECTOR 32

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "the device's streams are written for a little-endian host"
#endif

void packer_init(packer *p, const pool *source, int levels) {
    p->pool = source;
    p->levels = levels;
    p->log = levels > 0 ? 4 : source->is_matrix ? 3 : 2;
    p->by_byte = p->log == 2 && source->bits < 8;
    p->vectors = NULL;
    for (unsigned byte = 0; p->by_byte && byte < 256; byte++) {
        p->by_value[byte] = 0;
        for (int k = 0; k < 8 / source->bits; k++)
            p->by_value[byte] |= (uint16_t)(pool_letter_in(source, byte, k) << 4 * k);
    }
    for (int byte = 0; levels > 0 && byte < 256; byte++)
        p->by_value[byte] = (uint16_t)(8 * clamp64(byte - source->quality_offset, 0, levels - 1));
    if (p->log != 2 || p->by_byte)
        return;
    const bool ascii = source->encoding == ALNPLUG_ASCII;
    for (int code = 16; !ascii && code < 256; code++)
        if (source->letter_of[code] != LETTER_N)
            return;
    p->vectors = pack_vectors_for(ascii);
}

/* The last vector reads on into the sequence's neighbours, unless that would leave the pool. */
static void pack_with_vectors(const packer *p, uint64_t offset, uint64_t length, uint8_t *out) {
    const uint8_t *in = p->pool->data + offset;
    const size_t count = (length + VECTOR - 1) / VECTOR;
    if (count * VECTOR <= p->pool->length - offset) {
        p->vectors(in, count, out, p->pool->letter_of);
        return;
    }
    uint8_t last[VECTOR] = {0};
    const size_t whole = (count - 1) * VECTOR;
    memcpy(last, in + whole, length - whole);
    p->vectors(in, count - 1, out, p->pool->letter_of);
    p->vectors(last, 1, out + whole / 2, p->pool->letter_of);
}

static void pack_by_byte(const packer *p, uint64_t offset, uint64_t length, uint8_t *out) {
    const uint64_t per_byte = 8 / (uint64_t)p->pool->bits;
    for (uint64_t i = offset / per_byte, last = (offset + length - 1) / per_byte; i <= last; i++) {
        memcpy(out, &p->by_value[p->pool->data[i]], sizeof *p->by_value);
        out += per_byte / 2;
    }
    memset(out, 0, 4);
}

static void pack_with_qualities(const packer *p, uint64_t offset, uint64_t length,
                                uint8_t *restrict out) {
    const pool *source = p->pool;
    for (uint64_t i = 0; i < length; i++) {
        const uint16_t symbol = (uint16_t)(p->by_value[source->qualities[offset + i]] +
                                           pool_letter(source, offset + i));
        memcpy(out + 2 * i, &symbol, 2);
    }
    memset(out + 2 * length, 0, 2);
}

static void pack_by_symbol(const packer *p, uint64_t offset, uint64_t length, uint8_t *out) {
    const uint64_t per_word = 32U >> p->log;
    for (uint64_t i = 0; i < length; i += per_word, out += 4) {
        uint32_t word = 0;
        for (uint64_t k = 0; k < per_word && i + k < length; k++)
            word |= (uint32_t)pool_letter(p->pool, offset + i + k) << (k << p->log);
        memcpy(out, &word, 4);
    }
}

uint64_t pack(const packer *p, uint64_t offset, uint64_t length, uint8_t *out, size_t at) {
    if (length > 0 && p->vectors != NULL)
        pack_with_vectors(p, offset, length, out);
    else if (length > 0 && p->by_byte)
        pack_by_byte(p, offset, length, out);
    else if (length > 0 && p->levels > 0)
        pack_with_qualities(p, offset, length, out);
    else
        pack_by_symbol(p, offset, length, out);
    return pack_place(p, offset, at);
}
