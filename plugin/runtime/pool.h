/* A checked copy of alnplug_pool, read through an alphabet. */
#ifndef RUNTIME_POOL_H
#define RUNTIME_POOL_H

#include "alphabet.h"

typedef struct pool {
    const uint8_t *data, *qualities;
    uint64_t length;
    uint32_t encoding;
    int quality_offset;
    int bits; /* per symbol */
    bool is_matrix;
    bool holds_letters;     /* each byte is a nucleotide's number, and any past T is N */
    uint8_t letter_of[256]; /* by code */
} pool;

alnplug_status pool_read(const alnplug_pool *in, const alphabet *letters, pool *out,
                         alnplug_message *message);

static inline bool pool_holds(const pool *p, alnplug_sequence s) {
    return s.offset <= p->length && s.length <= p->length - s.offset;
}

static inline bool pool_has_same_data(const pool *a, const pool *b) {
    return a->data == b->data && a->length == b->length && a->encoding == b->encoding;
}

/* The letter of one of the symbols in a byte of data. */
static inline int pool_letter_in(const pool *p, unsigned byte, int symbol) {
    const bool high_first = p->encoding == ALNPLUG_4BIT_HIGH || p->encoding == ALNPLUG_2BIT_HIGH;
    const int shift = high_first ? 8 - (symbol + 1) * p->bits : symbol * p->bits;
    return p->letter_of[byte >> shift & ((1U << p->bits) - 1)];
}

static inline int pool_letter(const pool *p, uint64_t index) {
    const uint64_t bit = index * (uint64_t)p->bits;
    return p->bits == 8 ? p->letter_of[p->data[index]]
                        : pool_letter_in(p, p->data[bit / 8], (int)(bit % 8) / p->bits);
}

/* The letters of a sequence, whose flags are ignored. */
void pool_letters(const pool *p, alnplug_sequence s, uint8_t *restrict out);

/* Checks a sequence's place and flags. `name` is for the message. */
alnplug_status pool_check_sequence(const pool *p, alnplug_sequence s, const char *name,
                                   alnplug_message *message);

#endif
