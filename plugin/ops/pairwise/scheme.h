/* A checked copy of alnplug_scoring. */
#ifndef PAIRWISE_SCHEME_H
#define PAIRWISE_SCHEME_H

#include "ops/gap.h"
#include "runtime/pool.h"

typedef struct scheme {
    alphabet alphabet;
    int pieces;
    alnplug_gap deletion[2], insertion[2]; /* with one piece, the second repeats the first */
    int ambiguous;
    bool has_qualities;
    int levels; /* of quality: entries in match and mismatch, at least 1 */
    int8_t match[256], mismatch[256];
    int8_t matrix[MAX_LETTERS * MAX_LETTERS];
    int best;      /* substitution score, at least 0 */
    int worst;     /* the same, at most 0 */
    int magnitude; /* the largest of any substitution score */
    int most_open, most_extend;
} scheme;

alnplug_status scheme_read(const alnplug_scoring *scoring, scheme *out, alnplug_message *message);

static inline int scheme_score(const scheme *s, int query, int level, int target) {
    if (s->alphabet.is_matrix)
        return s->matrix[query * s->alphabet.letters + target];
    if (query >= LETTER_N || target >= LETTER_N)
        return s->ambiguous;
    return query == target ? s->match[level] : s->mismatch[level];
}

/* The entry of the scheme's quality tables for a symbol. */
static inline int pool_level(const pool *p, const scheme *s, uint64_t index) {
    const int phred = s->has_qualities ? p->qualities[index] - p->quality_offset : 0;
    return phred < 0 ? 0 : phred < s->levels ? phred : s->levels - 1;
}

#endif
