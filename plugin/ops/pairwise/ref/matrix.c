#include "matrix.h"

#include "runtime/util.h"

#include <stdlib.h>

int64_t band_first(const pair *p, int64_t i) {
    return max64(0, i + p->job->band_low);
}

int64_t band_last(const pair *p, int64_t i) {
    return min64(p->n, i + p->job->band_high);
}

cell *line_new(const pair *p) {
    cell *line = calloc((size_t)p->n + 1, sizeof *line);
    for (int64_t j = 0; line != NULL && j <= p->n; j++)
        line[j] = (cell){NEVER, {NEVER, NEVER}};
    return line;
}

static bool is_start(const pairwise_request *r, int64_t i, int64_t j) {
    return r->mode == ALNPLUG_LOCAL || (i == 0 && j == 0) ||
           (j == 0 && r->free_ends & ALNPLUG_FREE_QUERY_BEGIN) ||
           (i == 0 && r->free_ends & ALNPLUG_FREE_TARGET_BEGIN);
}

typedef struct choice {
    int32_t h;
    unsigned source, goes_on;
} choice;

/* Takes a gap one symbol further, or opens it from `before`, and offers it to H. Only a better
 * score displaces an earlier offer, and a gap goes on only if that beats opening it. */
static inline void offer_gap(choice *best, unsigned source, alnplug_gap cost, int32_t before,
                             int32_t *gap) {
    const int32_t opened = (int32_t)max64(before - cost.open, NEVER);
    best->goes_on |= *gap > opened ? GOES_ON(source) : 0;
    *gap = (*gap > opened ? *gap : opened) - cost.extend;
    best->source = *gap > best->h ? source : best->source;
    best->h = *gap > best->h ? *gap : best->h;
}

static inline void advance(const pair *p, int64_t i, cell *line, uint8_t *directions,
                           unsigned pieces) {
    const pairwise_request *r = p->request;
    const scheme *s = &r->scheme;
    const int64_t first = band_first(p, i), last = band_last(p, i);
    if (first > last)
        return;
    int32_t scores[MAX_LETTERS] = {0};
    for (int letter = 0; i > 0 && letter < s->alphabet.letters; letter++)
        scores[letter] = scheme_score(s, p->query[i - 1], p->levels[i - 1], letter);

    int32_t diagonal = first > 0 ? line[first - 1].h : NEVER;
    int32_t previous = NEVER, deletion[2] = {NEVER, NEVER};
    for (int64_t j = first; j <= last; j++) {
        choice best = {j > 0 ? diagonal + scores[p->target[j - 1]] : NEVER, FROM_DIAGONAL, 0};
        for (unsigned k = 0; k < pieces; k++)
            offer_gap(&best, FROM_DELETION + k, s->deletion[k], previous, &deletion[k]);
        for (unsigned k = 0; k < pieces; k++)
            offer_gap(&best, FROM_INSERTION + k, s->insertion[k], line[j].h, &line[j].insertion[k]);
        const bool starts = is_start(r, i, j) & (p->job->initial_score >= best.h);
        diagonal = line[j].h;
        line[j].h = previous = starts ? p->job->initial_score : best.h;
        if (directions != NULL)
            directions[j - first] = (uint8_t)((starts ? FROM_START : best.source) | best.goes_on);
    }
}

/* Constant arguments let the compiler leave out what a call does not need. */
__attribute__((flatten)) void line_advance(const pair *p, int64_t i, cell *line,
                                           uint8_t *directions) {
    if (directions == NULL && p->request->scheme.pieces == 1)
        advance(p, i, line, NULL, 1);
    else
        advance(p, i, line, directions, p->request->scheme.pieces == 1 ? 1 : 2);
}
