/* Turning the host's symbols into the device's streams: 4 bits for a base, 8 for a matrix's letter,
 * and 16 for a base with its quality. */
#ifndef DEVICE_PACK_H
#define DEVICE_PACK_H

#include "runtime/pool.h"

#include <stddef.h>

/* A stream has this many zero bytes before its first sequence, and PACK_SLACK after its last. */
#define PACK_GUARD 8
#define PACK_SLACK 32

/* Packs whole vectors of 32 symbols to 16 bytes. `table` gives the bases of codes 0 to 15. */
typedef void pack_vectors(const uint8_t *in, size_t count, uint8_t *out, const uint8_t *table);

/* NULL if this processor has no vector code. */
pack_vectors *pack_vectors_for(bool ascii);

typedef struct packer {
    const pool *pool;
    int levels;             /* of quality, or 0 if qualities do not go with the symbols */
    uint32_t log;           /* a symbol has 1 << log bits */
    pack_vectors *vectors;  /* or NULL */
    bool by_byte;           /* a packed pool, translated through `by_value` */
    uint16_t by_value[256]; /* a byte's bases, or with qualities its level's first symbol */
} packer;

void packer_init(packer *p, const pool *source, int levels);

/* A packed pool is translated by whole bytes, so a sequence keeps its place in its first. */
static inline uint64_t pack_lead(const packer *p, uint64_t offset) {
    return p->by_byte ? offset & (p->pool->bits == 2 ? 3 : 1) : 0;
}

static inline size_t pack_bytes(const packer *p, uint64_t offset, uint64_t length) {
    return length == 0 ? 0 : (((pack_lead(p, offset) + length) << p->log) + 31) / 32 * 4;
}

/* The place of a sequence's first symbol, if it is packed `at` bytes into its stream. */
static inline uint64_t pack_place(const packer *p, uint64_t offset, size_t at) {
    return ((uint64_t)at * 8 >> p->log) + pack_lead(p, offset);
}

/* Writes pack_bytes(), and may spoil PACK_SLACK more. Returns pack_place(). */
uint64_t pack(const packer *p, uint64_t offset, uint64_t length, uint8_t *out, size_t at);

#endif
