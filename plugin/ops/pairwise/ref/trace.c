/* Tracing a path back. Directions are kept for one section of the query at a time, and computed
 * again from a copy of an earlier line. With a copy before each section, memory grows with the
 * square root of the query's length. If that is too much, the copies lie further apart, and those
 * between them are made when the path gets there. */
#include "matrix.h"

#include "runtime/util.h"

#include <stdlib.h>
#include <string.h>

#define SMALL_MATRIX (1 << 22) /* cells that are not worth sections */
#define SHORTEST_SECTION 16    /* below it, more copies outweigh fewer directions */

typedef struct tracer {
    pair pair;
    int64_t width;   /* cells kept of each line */
    int64_t section; /* query positions in one */
    cell *line, *copies;
    int64_t *copied; /* each copy's query position, in ascending order */
    int64_t copy_count, most_copies;
    uint8_t *directions;
    int64_t loaded; /* the first query position that `directions` holds, or -1 */
} tracer;

/* The part of the line that query position i goes on from: the band of i - 1, and the cell that
 * the band gains, which must be at minus infinity. */
static size_t live_cells(const tracer *t, int64_t i, int64_t *first) {
    *first = min64(band_first(&t->pair, i - 1), t->pair.n);
    return (size_t)min64(t->width, t->pair.n + 1 - *first);
}

/* The fewest copies that serve so many sections: each halves them. */
static int64_t halvings(int64_t sections) {
    return sections > 1 ? 64 - __builtin_clzll((uint64_t)sections - 1) : 0;
}

/* Goes back to the last copy before `last_i`, or the start, and returns its query position. */
static int64_t restore_line(tracer *t, int64_t last_i) {
    while (t->copy_count > 0 && t->copied[t->copy_count - 1] > last_i)
        t->copy_count--;
    const int64_t i = t->copy_count > 0 ? t->copied[t->copy_count - 1] : 0;
    int64_t first;
    const size_t live = live_cells(t, i, &first);
    for (int64_t j = first, reach = band_last(&t->pair, last_i); j <= reach; j++)
        t->line[j] = (cell){NEVER, {NEVER, NEVER}};
    if (t->copy_count > 0)
        memcpy(t->line + first, t->copies + (t->copy_count - 1) * t->width, live * sizeof(cell));
    return i;
}

static void load_section(tracer *t, int64_t last_i) {
    t->loaded = last_i / t->section * t->section;
    int64_t i = restore_line(t, last_i);
    while (i < t->loaded) {
        const int64_t sections = (t->loaded - i) / t->section + 1,
                      spare = t->most_copies - t->copy_count - halvings(sections);
        for (const int64_t next = i + divide_up(sections, 2 + spare) * t->section; i < next; i++)
            line_advance(&t->pair, i, t->line, NULL);
        int64_t first;
        const size_t live = live_cells(t, i, &first);
        memcpy(t->copies + t->copy_count * t->width, t->line + first, live * sizeof(cell));
        t->copied[t->copy_count++] = i;
    }
    for (; i <= last_i; i++)
        line_advance(&t->pair, i, t->line, t->directions + (i - t->loaded) * t->width);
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

static void share_out(tracer *t, int64_t memory) {
    const int64_t m = t->pair.m, cell_bytes = sizeof(cell),
                  per_cell = (memory - t->pair.n * cell_bytes) / t->width;
    while (t->section <= m && t->section < max64(per_cell / 2, SHORTEST_SECTION) &&
           (t->section * t->section < m * cell_bytes || t->section * t->width < SMALL_MATRIX))
        t->section++;
    const int64_t sections = m / t->section + 1, least = halvings(sections);
    t->most_copies = clamp64((per_cell - t->section) / cell_bytes, least, least + sections);
}

uint32_t *pair_trace(const pair *p, int64_t memory, alnplug_hit *hit) {
    tracer t = {.pair = *p, .section = 1, .loaded = -1};
    t.pair.m = hit->query_end;
    t.pair.n = hit->target_end;
    if (p->request->mode == ALNPLUG_LOCAL && hit->score == 0)
        return calloc(1, sizeof(uint32_t));
    t.width = min64(t.pair.n, (int64_t)p->job->band_high - p->job->band_low + 1) + 1;
    share_out(&t, memory);
    t.line = line_new(&t.pair);
    t.copies = malloc((size_t)(t.most_copies * t.width) * sizeof(cell) + 1);
    t.copied = malloc((size_t)t.most_copies * sizeof *t.copied + 1);
    t.directions = calloc((size_t)t.section, (size_t)t.width);
    uint32_t *words = malloc((size_t)(2 * t.pair.m + 1) * sizeof *words);
    if (t.line != NULL && t.copies != NULL && t.copied != NULL && t.directions != NULL &&
        words != NULL) {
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
    free(t.copied);
    free(t.directions);
    return words;
}
