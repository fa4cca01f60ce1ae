/* Building a CIGAR from its last operation to its first. */
#ifndef OPS_CIGAR_H
#define OPS_CIGAR_H

#include <stdint.h>

/* `words` has room for as many as the two sequences have symbols. */
typedef struct cigar {
    uint32_t *words;
    uint32_t count;
} cigar;

static inline void cigar_add(cigar *c, uint32_t operation, int length) {
    if (length <= 0)
        return;
    if (c->count == 0 || (c->words[c->count - 1] & 15) != operation)
        c->words[c->count++] = operation;
    c->words[c->count - 1] += (uint32_t)length << 4;
}

static inline void cigar_turn(cigar *c) {
    for (uint32_t low = 0, high = c->count; low + 1 < high; low++) {
        const uint32_t word = c->words[--high];
        c->words[high] = c->words[low];
        c->words[low] = word;
    }
}

#endif
