#include "matrix.h"

#include "runtime/util.h"

#include <stdlib.h>

static uint64_t place_of(alnplug_sequence s, int64_t position) {
    return s.offset + (uint64_t)(s.flags & ALNPLUG_REVERSED ? s.length - position : position - 1);
}

static int letter_at(const pool *p, alnplug_sequence s, int64_t position) {
    const int letter = pool_letter(p, place_of(s, position));
    return s.flags & ALNPLUG_COMPLEMENTED && letter < LETTER_N ? letter ^ 3 : letter;
}

static int level_at(const pair *p, int64_t position) {
    return pool_level(&p->request->queries, &p->request->scheme, place_of(p->query, position));
}

bool matrix_turns(const pair *p, int64_t m, int64_t n) {
    return min64(n, (int64_t)p->job->band_high - p->job->band_low) > 2 * m;
}

bool matrix_init(matrix *x, const pair *p, int64_t m, int64_t n) {
    const job *j = p->job;
    *x = matrix_turns(p, m, n) ? (matrix){p, true, n, m, -j->band_high, .band_high = -j->band_low}
                               : (matrix){p, false, m, n, j->band_low, .band_high = j->band_high};
    x->width = min64(x->last_cell, x->band_high - x->band_low) + 2;
    x->held = INT64_MAX;
    x->line = malloc((size_t)x->width * sizeof *x->line);
    x->letters = malloc(2 * (size_t)x->width);
    x->levels = malloc(x->is_turned ? 2 * (size_t)x->width : 1);
    if (x->line == NULL || x->letters == NULL || x->levels == NULL)
        return false;
    matrix_rewind(x);
    return true;
}

void matrix_free(matrix *x) {
    free(x->line);
    free(x->letters);
    free(x->levels);
}

void matrix_rewind(matrix *x) {
    for (int64_t k = 0; k < x->width; k++)
        x->line[k] = (cell){NEVER, {NEVER, NEVER}};
}

int64_t band_first(const matrix *x, int64_t line) {
    return max64(0, line + x->band_low);
}

int64_t band_last(const matrix *x, int64_t line) {
    return min64(x->last_cell, line + x->band_high);
}

static void hold_letters(matrix *x, int64_t first) {
    const pair *p = x->pair;
    if (first >= x->held && first - x->held <= x->width)
        return;
    x->held = first;
    for (int64_t k = max64(first, 1); k <= x->last_cell && k - first < 2 * x->width; k++) {
        x->letters[k - first] =
            (uint8_t)(x->is_turned ? letter_at(&p->request->queries, p->query, k)
                                   : letter_at(&p->request->targets, p->target, k));
        if (x->is_turned)
            x->levels[k - first] = (uint8_t)level_at(p, k);
    }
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

static inline void advance(const matrix *x, int64_t line, uint8_t *directions, unsigned pieces,
                           bool is_turned) {
    const pair *p = x->pair;
    const pairwise_request *r = p->request;
    const scheme *s = &r->scheme;
    const int64_t first = band_first(x, line), last = band_last(x, line), held = x->held;
    if (first > last)
        return;
    const int letter = line == 0   ? 0
                       : is_turned ? letter_at(&r->targets, p->target, line)
                                   : letter_at(&r->queries, p->query, line);
    int32_t scores[MAX_LETTERS] = {0};
    for (int other = 0; !is_turned && line > 0 && other < s->alphabet.letters; other++)
        scores[other] = scheme_score(s, letter, level_at(p, line), other);

    const cell *before = x->line + (first > 0); /* then the band has moved on by one */
    int32_t diagonal = first > 0 ? x->line[0].h : NEVER;
    cell left = {NEVER, {NEVER, NEVER}};
    for (int64_t k = first; k <= last; k++) {
        cell above = before[k - first];
        cell *deleted = is_turned ? &above : &left, *inserted = is_turned ? &left : &above;
        choice best = {NEVER, FROM_DIAGONAL, 0};
        if (k > 0)
            best.h = diagonal +
                     (is_turned ? scheme_score(s, x->letters[k - held], x->levels[k - held], letter)
                                : scores[x->letters[k - held]]);
        for (unsigned g = 0; g < pieces; g++)
            offer_gap(&best, FROM_DELETION + g, s->deletion[g], deleted->h, &deleted->gap[g]);
        for (unsigned g = 0; g < pieces; g++)
            offer_gap(&best, FROM_INSERTION + g, s->insertion[g], inserted->h, &inserted->gap[g]);
        const bool starts = (is_turned ? is_start(r, k, line) : is_start(r, line, k)) &
                            (p->job->initial_score >= best.h);
        diagonal = above.h;
        above.h = left.h = starts ? p->job->initial_score : best.h;
        x->line[k - first] = above;
        if (directions != NULL)
            directions[k - first] = (uint8_t)((starts ? FROM_START : best.source) | best.goes_on);
    }
}

static inline void advance_as(const matrix *x, int64_t line, uint8_t *directions, bool is_turned) {
    if (x->pair->request->scheme.pieces == 2)
        advance(x, line, directions, 2, is_turned);
    else if (directions == NULL)
        advance(x, line, NULL, 1, is_turned);
    else
        advance(x, line, directions, 1, is_turned);
}

/* Constant arguments let the compiler leave out what a call does not need. */
__attribute__((flatten)) void matrix_advance(matrix *x, int64_t line, uint8_t *directions) {
    hold_letters(x, band_first(x, line));
    if (x->is_turned)
        advance_as(x, line, directions, true);
    else
        advance_as(x, line, directions, false);
}
