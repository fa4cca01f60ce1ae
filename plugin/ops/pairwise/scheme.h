/* A checked copy of alnplug_scoring. */
#ifndef PAIRWISE_SCHEME_H
#define PAIRWISE_SCHEME_H

#include "runtime/util.h"

#include <alnplug/plugin.h>
#include <stdbool.h>

#define MAX_LETTERS 32
#define LETTER_N 4 /* after A, C, G and T, so that letter ^ 3 is a base's complement */

typedef struct alphabet {
    bool is_matrix;
    int letters;
    uint8_t letter_of[256]; /* by character */
} alphabet;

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
    int magnitude; /* the largest of any substitution score */
    int most_open, most_extend;
} scheme;

/* `letters` is a matrix's alphabet, or NULL for nucleotides. */
alnplug_status alphabet_read(const char *letters, alphabet *out, alnplug_message *message);

alnplug_status scheme_read(const alnplug_scoring *scoring, scheme *out, alnplug_message *message);

static inline int scheme_score(const scheme *s, int query, int level, int target) {
    if (s->alphabet.is_matrix)
        return s->matrix[query * s->alphabet.letters + target];
    if (query >= LETTER_N || target >= LETTER_N)
        return s->ambiguous;
    return query == target ? s->match[level] : s->mismatch[level];
}

/* `pieces` is a scheme's deletion or insertion. */
static inline int64_t gap_cost(const alnplug_gap *pieces, int64_t length) {
    const int64_t first = pieces[0].open + length * pieces[0].extend;
    const int64_t second = pieces[1].open + length * pieces[1].extend;
    return length == 0 ? 0 : first < second ? first : second;
}

/* The longest gap that `slack` pays for, or 2^30 if there is no such limit. */
static inline int64_t longest_gap(const alnplug_gap *pieces, int64_t slack) {
    const int64_t unbounded = 1 << 30;
    int64_t longest = 0;
    for (int i = 0; i < 2; i++)
        if (slack >= pieces[i].open)
            longest =
                max64(longest, pieces[i].extend == 0 ? unbounded
                                                     : (slack - pieces[i].open) / pieces[i].extend);
    return min64(longest, unbounded);
}

static inline int after_gap(int score, alnplug_gap gap, int length) {
    return length == 0 ? score : score - gap.open - length * gap.extend;
}

/* Of a gap's first symbol. */
static inline int first_cost(alnplug_gap gap) {
    return gap.open + gap.extend;
}

#endif
