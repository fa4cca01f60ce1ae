/* Gotoh's recurrence with two gap pieces, in a band, with a fill in each lane. A row's cells are
 * numbered from the band's edge, so a diagonal step keeps the number, and a deletion comes from the
 * next higher one. Cells left of column 0 start at minus infinity, so that column needs no code. */
#define BITS 16
#include "cpu/vector.h"
#include "cpu_kernel.h"

#define NEVER (-2 * FILL_RANGE)
#define NO_LETTER (-1)

typedef struct band_cell {
    lanes score;
    vector deletions[2]; /* as they reach the next row */
} band_cell;

typedef struct costs {
    vector match, mismatch, open[2], extend[2];
} costs;

/* Each lane's query is moved along, so that cell b of row t has letter number t + b in all. */
static void lay_out(const fill_group *g, band_cell *cells, lanes *letters) {
    alnplug_gap pieces[2];
    pieces_of(g->scoring, pieces);
    for (int b = 0; b <= g->width; b++)
        cells[b].score.all = splat(NEVER);
    for (int at = 0; at < g->rows + g->width; at++)
        letters[at].all = splat(NO_LETTER);
    for (int i = 0; i < g->count; i++) {
        const fill_lane l = g->lanes[i];
        for (int b = -l.low; b < g->width; b++)
            cells[b].score.each[i] = (element)-min64(gap_cost(pieces, b + l.low), -NEVER);
        const uint8_t *query = l.item->query;
        for (int q = 0, end = (int)l.item->job.query.length; q < end; q++)
            letters[q + 1 - l.low].each[i] = query[q];
    }
    for (int b = 0; b <= g->width; b++)
        for (int piece = 0; piece < 2; piece++)
            cells[b].deletions[piece] =
                subtract(cells[b].score.all, splat(first_cost(pieces[piece])));
}

INLINE void next_row(const costs *k, vector letter, const lanes *letters, int width,
                     band_cell *cells, vector *directions) {
    vector insertions[2] = {splat(NEVER), splat(NEVER)};
    for (int b = 0; b < width; b++) {
        const vector offers[] = {cells[b + 1].deletions[0], insertions[0],
                                 cells[b + 1].deletions[1], insertions[1]};
        vector score = add(cells[b].score.all,
                           pick(equal(letter, letters[b].all), k->match, k->mismatch)),
               direction = splat(FROM_PAIR);
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            direction =
                maximum(direction, keep(greater(offers[i], score), splat(FROM_DELETION + i)));
            score = maximum(score, offers[i]);
        }
        cells[b].score.all = score;
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++) {
            const vector opened = subtract(score, k->open[i / 2]);
            direction |= keep(greater(offers[i], opened), splat(GOES_ON(FROM_DELETION + i)));
            *(i % 2 == 0 ? &cells[b].deletions[i / 2] : &insertions[i / 2]) =
                subtract(maximum(offers[i], opened), k->extend[i / 2]);
        }
        directions[b] = direction;
    }
}

void FOR_ISA(ksw2_fill)(fill_group *g) {
    alnplug_gap pieces[2];
    pieces_of(g->scoring, pieces);
    const costs k = {splat(g->scoring->matrix[0]),
                     splat(g->scoring->matrix[1]),
                     {splat(pieces[0].open), splat(pieces[1].open)},
                     {splat(pieces[0].extend), splat(pieces[1].extend)}};
    band_cell *cells = g->state;
    lanes *letters = (lanes *)(cells + g->width + 1);
    lay_out(g, cells, letters);
    /* The lanes are sorted by falling rows. */
    for (int row = 1, working = g->count; row <= g->rows; row++) {
        lanes letter = {splat(0)};
        for (int i = 0; i < working; i++)
            letter.each[i] = g->lanes[i].item->target[row - 1];
        next_row(&k, letter.all, letters + row, g->width, cells,
                 (vector *)g->directions + (ptrdiff_t)(row - 1) * g->width);
        for (; working > 0 && (int)g->lanes[working - 1].item->job.target.length == row;
             working--) {
            fill_lane *l = &g->lanes[working - 1];
            l->score = cells[(int)l->item->job.query.length - row - l->low].score.each[working - 1];
        }
    }
}
