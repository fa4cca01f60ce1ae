/* Turning the host's symbols into the device's streams: 4 bits for a base, 8 for a matrix's letter,
 * and 16 for a base with its quality. */
#ifndef DEVICE_PACK_H
#define DEVICE_PACK_H

#include "gpu/pairwise/layout.h"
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
    const scheme *qualities; /* or NULL */
    uint32_t log;            /* a symbol has 1 << log bits */
    pack_vectors *vectors;   /* or NULL */
    bool by_byte;            /* a packed pool, translated through `by_value` */
    uint16_t by_value[256];  /* a byte's bases, or with qualities its level's first symbol */
} packer;

/* `qualities` is the scheme if its quality levels go with the symbols, and otherwise NULL. */
void packer_init(packer *p, const pool *source, const scheme *qualities);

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

/* A sequence's start for the device, given the place of its first symbol in the pool's order. */
static inline uint64_t stream_start(uint64_t place, uint32_t length, uint32_t flags) {
    const uint64_t complement = flags & ALNPLUG_COMPLEMENTED ? GPU_COMPLEMENTED : 0;
    return (flags & ALNPLUG_REVERSED && length > 0 ? (place + length - 1) | GPU_REVERSED : place) |
           complement;
}

#endif
