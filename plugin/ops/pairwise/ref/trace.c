/* Tracing a path back. Directions are kept for one section of the query at a time, and computed
 * again from a copy of the line before that section, so memory grows with the square root of the
 * query's length. */
#include "matrix.h"

#include "runtime/util.h"

#include <stdlib.h>
#include <string.h>

#define SMALL_MATRIX (1 << 22) /* cells that are not worth sections */

typedef struct tracer {
    pair pair;
    int64_t width;   /* cells kept of each line */
    int64_t section; /* query positions in one */
    cell *line, *copies;
    uint8_t *directions;
    int64_t loaded; /* the first query position that `directions` holds, or -1 */
} tracer;

/* The part of the line that query position i goes on from: the band of i - 1, and the cell that
 * the band gains, which must be at minus infinity. */
static size_t live_cells(const tracer *t, int64_t i, int64_t *first) {
    *first = min64(band_first(&t->pair, i - 1), t->pair.n);
    return (size_t)min64(t->width, t->pair.n + 1 - *first);
}

static void load_section(tracer *t, int64_t last_i) {
    const int64_t index = last_i / t->section;
    t->loaded = index * t->section;
    int64_t first;
    const size_t live = live_cells(t, t->loaded, &first);
    const int64_t reach = band_last(&t->pair, last_i);
    for (int64_t j = first; j <= reach; j++)
        t->line[j] = (cell){NEVER, {NEVER, NEVER}};
    memcpy(t->line + first, t->copies + index * t->width, live * sizeof(cell));
    for (int64_t i = t->loaded; i <= last_i; i++)
        line_advance(&t->pair, i, t->line, t->directions + (i - t->loaded) * t->width);
}

static void copy_lines(tracer *t) {
    const int64_t last = t->pair.m / t->section * t->section;
    for (int64_t i = 0; i <= last; i++) {
        if (i % t->section == 0) {
            int64_t first;
            const size_t live = live_cells(t, i, &first);
            memcpy(t->copies + i / t->section * t->width, t->line + first, live * sizeof(cell));
        }
        if (i < last)
            line_advance(&t->pair, i, t->line, NULL);
    }
}

static unsigned direction_at(tracer *t, int64_t i, int64_t j) {
    if (t->loaded < 0 || i < t->loaded)
        load_section(t, i);
    return t->directions[(i - t->loaded) * t->width + j - band_first(&t->pair, i)];
}

/* Writes the CIGAR backwards, and returns its length. */
static uint32_t walk(tracer *t, uint32_t *words, alnplug_hit *hit) {
    int64_t i = t->pair.m, j = t->pair.n;
    uint32_t count = 0;
    unsigned source = direction_at(t, i, j) & SOURCE_BITS;
    while (source != FROM_START) {
        const bool goes_on = source != FROM_DIAGONAL && direction_at(t, i, j) & GOES_ON(source);
        const uint32_t operation = source == FROM_DIAGONAL   ? ALNPLUG_CIGAR_M
                                   : source < FROM_INSERTION ? ALNPLUG_CIGAR_D
                                                             : ALNPLUG_CIGAR_I;
        if (count == 0 || (words[count - 1] & 15) != operation)
            words[count++] = operation;
        words[count - 1] += 1 << 4;
        i -= operation != ALNPLUG_CIGAR_D;
        j -= operation != ALNPLUG_CIGAR_I;
        if (!goes_on)
            source = direction_at(t, i, j) & SOURCE_BITS;
    }
    hit->query_begin = (uint32_t)i;
    hit->target_begin = (uint32_t)j;
    return count;
}

uint32_t *pair_trace(const pair *p, alnplug_hit *hit) {
    tracer t = {.pair = *p, .section = 1, .loaded = -1};
    t.pair.m = hit->query_end;
    t.pair.n = hit->target_end;
    if (p->request->mode == ALNPLUG_LOCAL && hit->score == 0)
        return calloc(1, sizeof(uint32_t));
    t.width = min64(t.pair.n, (int64_t)p->job->band_high - p->job->band_low + 1) + 1;
    while (t.section <= t.pair.m && (t.section * t.section < t.pair.m * (int64_t)sizeof(cell) ||
                                     t.section * t.width < SMALL_MATRIX))
        t.section++;
    t.line = line_new(&t.pair);
    t.copies = malloc((size_t)((t.pair.m / t.section + 1) * t.width) * sizeof(cell));
    t.directions = calloc((size_t)t.section, (size_t)t.width);
    uint32_t *words = malloc((size_t)(2 * t.pair.m + 1) * sizeof *words);
    if (t.line != NULL && t.copies != NULL && t.directions != NULL && words != NULL) {
        copy_lines(&t);
        hit->cigar_count = walk(&t, words, hit);
        for (uint32_t k = 0; k < hit->cigar_count / 2; k++) {
            const uint32_t word = words[k];
            words[k] = words[hit->cigar_count - 1 - k];
            words[hit->cigar_count - 1 - k] = word;
        }
    } else {
        free(words);
        words = NULL;
    }
    free(t.line);
    free(t.copies);
    free(t.directions);
    return words;
}
