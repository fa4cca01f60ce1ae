/* Tracing a path back. Directions are kept for one section of the lines at a time, and computed
 * again from a copy of an earlier line. With a copy before each section, memory grows with the
 * square root of the number of lines. If that is too much, the copies follow replay.h. */
#include "matrix.h"

#include "ops/pairwise/replay.h"

#include <stdlib.h>
#include <string.h>

#define SMALL_MATRIX (1 << 22) /* cells that are not worth sections */
#define SHORTEST_SECTION 16    /* below it, more copies outweigh fewer directions */

typedef struct tracer {
    matrix matrix;
    int64_t section; /* lines in one */
    cell *copies;
    int64_t *copied; /* the section that follows each */
    int64_t height, room;
    uint8_t *directions;
    int64_t loaded; /* the first line that `directions` holds, or -1 */
} tracer;

static void load_section(tracer *t, int64_t last_line) {
    matrix *x = &t->matrix;
    const size_t line_bytes = (size_t)x->width * sizeof(cell);
    const int64_t wanted = last_line / t->section;
    while (t->height > 0 && t->copied[t->height - 1] > wanted)
        t->height--;
    if (t->height > 0)
        memcpy(x->line, t->copies + (t->height - 1) * x->width, line_bytes);
    else
        matrix_rewind(x);
    int64_t at = t->height > 0 ? t->copied[t->height - 1] : 0, line = at * t->section;
    while (at < wanted) {
        for (at += replay_step(wanted - at, t->room - t->height); line < at * t->section; line++)
            matrix_advance(x, line, NULL);
        memcpy(t->copies + t->height * x->width, x->line, line_bytes);
        t->copied[t->height++] = at;
    }
    for (t->loaded = line; line <= last_line; line++)
        matrix_advance(x, line, t->directions + (line - t->loaded) * x->width);
}

static unsigned direction_at(tracer *t, int64_t i, int64_t j) {
    const matrix *x = &t->matrix;
    const int64_t line = x->is_turned ? j : i, k = x->is_turned ? i : j;
    if (t->loaded < 0 || line < t->loaded)
        load_section(t, line);
    return t->directions[(line - t->loaded) * x->width + k - band_first(x, line)];
}

/* Writes the CIGAR backwards, and returns its length. */
static uint32_t walk(tracer *t, uint32_t *words, alnplug_hit *hit) {
    int64_t i = hit->query_end, j = hit->target_end;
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

static bool share_out(tracer *t, int64_t memory) {
    const int64_t lines = t->matrix.last_line + 1, width = t->matrix.width,
                  cell_bytes = sizeof(cell), per_cell = memory / width - cell_bytes;
    while (t->section < lines && t->section < max64(per_cell / 2, SHORTEST_SECTION) &&
           (t->section * t->section < lines * cell_bytes || t->section * width < SMALL_MATRIX))
        t->section++;
    t->room = replay_room((lines - 1) / t->section, (per_cell - t->section) / cell_bytes);
    t->copies = malloc((size_t)(t->room * width) * sizeof(cell) + 1);
    t->copied = malloc((size_t)t->room * sizeof *t->copied + 1);
    t->directions = calloc((size_t)t->section, (size_t)width);
    return t->copies != NULL && t->copied != NULL && t->directions != NULL;
}

uint32_t *pair_trace(const pair *p, int64_t memory, alnplug_hit *hit) {
    if (p->request->mode == ALNPLUG_LOCAL && hit->score == 0)
        return calloc(1, sizeof(uint32_t));
    tracer t = {.section = 1, .loaded = -1};
    uint32_t *words =
        malloc((size_t)(2 * min64(hit->query_end, hit->target_end) + 1) * sizeof *words);
    if (matrix_init(&t.matrix, p, hit->query_end, hit->target_end) && share_out(&t, memory) &&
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
    matrix_free(&t.matrix);
    free(t.copies);
    free(t.copied);
    free(t.directions);
    return words;
}
