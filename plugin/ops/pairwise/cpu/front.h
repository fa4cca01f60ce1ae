/* A sweep's state, and the scalar work around its rows. Rows go in epochs, short enough that a row
 * within one, and a band's edge, fit a lane of 8 bits. */
#ifndef PAIRWISE_CPU_FRONT_H
#define PAIRWISE_CPU_FRONT_H

#include "row.h"

#define EPOCH 64
#define BAND_CENTRE 32 /* a column less a step runs from -63 to 127 */
#define NO_STEP (-1)

typedef struct front {
    sweep *sweep;
    const pairwise_request *request;
    int offset, floor; /* of stored scores */
    int skew;          /* rows from one lane to the next: 1 in a wave */
    costs costs;

    /* For this epoch. A step outside [from, to] is outside the lane's pair. */
    lanes from, to, last_from, band_low, band_high;
    bool has_band;
    element wave_letters[EPOCH + LANES];

    /* Notes, with the step of this epoch at which they were taken. */
    lanes best, best_step, best_column, last, last_step;

    vector maxima[MAX_TILE_COLUMNS / CHUNK];
    lanes h[MAX_TILE_COLUMNS];
    column column[MAX_TILE_COLUMNS];
    extra extra[MAX_TILE_COLUMNS];
} front;

INLINE element stored(const front *f, int64_t score) {
    return (element)max64(score + f->offset, f->floor);
}
INLINE element narrow(int64_t value) {
    return (element)clamp64(value, INT8_MIN, INT8_MAX);
}
INLINE int row_of(const front *f, int step, int lane) {
    return f->sweep->first_row + step - f->skew * lane;
}

static void set_costs(front *f) {
    const scheme *s = &f->request->scheme;
    for (int i = 0; i < 2; i++) {
        f->costs.deletion_first[i] = splat(-s->deletion[i].open - s->deletion[i].extend);
        f->costs.deletion_next[i] = splat(-s->deletion[i].extend);
        f->costs.insertion_first[i] = splat(-s->insertion[i].open - s->insertion[i].extend);
        f->costs.insertion_next[i] = splat(-s->insertion[i].extend);
    }
    f->costs.deletion_first_cost = splat(s->deletion[0].open + s->deletion[0].extend);
    f->costs.floor = splat(f->floor);
}

static void set_lane_letters(front *f, int lane) {
    const pairwise_request *r = f->request;
    const tile *t = &f->sweep->tiles[lane];
    const pair p = *t->pair;
    const int count = f->sweep->columns, first_column = t->first_column,
              padding = (int)clamp64(1 - first_column, 0, count);
    for (int k = padding; k < count; k++)
        f->column[k].letter.each[lane] = (element)query_letter(r, &p, first_column + k);
    for (int k = padding; r->scheme.has_qualities && k < count; k++) {
        const int level = pool_level(&r->queries, &r->scheme, place_of(p.query, first_column + k));
        f->column[k].match.each[lane] = (element)r->scheme.match[level];
        f->column[k].mismatch.each[lane] = (element)r->scheme.mismatch[level];
    }
}

static void set_columns(front *f) {
    const scheme *s = &f->request->scheme;
    for (int k = 0; k < f->sweep->columns; k++) {
        f->column[k] = (column){
            {splat(PADDING)}, {splat(s->match[0])}, {splat(s->mismatch[0])}, {splat(LOWEST)}};
        f->extra[k].e2.all = splat(LOWEST);
    }
    for (int lane = 0; lane < LANES; lane++)
        if (f->sweep->tiles[lane].pair != NULL)
            set_lane_letters(f, lane);
    for (int k = 0; k < f->sweep->columns; k++) {
        column *c = &f->column[k];
        const mask is_other = greater(c->letter.all, splat(LETTER_N - 1));
        const vector other = f->extra[k].ambiguous.all =
            pick(equal(c->letter.all, splat(PADDING)), splat(0), splat(s->ambiguous));
        c->mismatch.all = pick(is_other, other, c->mismatch.all);
        c->match.all = prepare_choice(pick(is_other, other, c->match.all), c->mismatch.all);
    }
}

/* For a free query end. */
static void note_last_row(const front *f, int lane, const lanes *h) {
    tile *t = &f->sweep->tiles[lane];
    for (int k = (int)max64(-t->first_column, 0); k < f->sweep->columns; k++)
        if (h[k].each[lane] > t->best.score)
            t->best = (cell){h[k].each[lane], t->pair->rows, t->first_column + k};
}

INLINE int first_last_row(const pairwise_request *r, const pair *p) {
    return r->mode == ALNPLUG_EXTEND || r->free_ends & ALNPLUG_FREE_TARGET_END ? 0 : p->rows;
}

static element load_top(front *f, int lane, lanes *h) {
    const saved_cell *top = f->sweep->top + (ptrdiff_t)lane * f->sweep->columns;
    for (int k = 0; k < f->sweep->columns; k++) {
        h[k].each[lane] = stored(f, top[k].h);
        f->column[k].e.each[lane] = (element)max64(top[k].deletion[0] + f->offset, LOWEST);
        f->extra[k].e2.each[lane] = (element)max64(top[k].deletion[1] + f->offset, LOWEST);
    }
    return stored(f, top[-1].h);
}

static void save_bottom(const front *f, int lane, const lanes *h) {
    saved_cell *bottom = f->sweep->bottom + (ptrdiff_t)lane * f->sweep->columns;
    for (int k = 0; k < f->sweep->columns; k++)
        bottom[k] = (saved_cell){
            h[k].each[lane] - f->offset,
            {f->column[k].e.each[lane] - f->offset, f->extra[k].e2.each[lane] - f->offset}};
}

/* Writes the row above a lane's first to `h`, and returns the value left of it. Scores of one byte
 * have nothing below 0, and need no more than that. */
static element start_lane(front *f, int lane, lanes *h) {
    const pairwise_request *r = f->request;
    const sweep *s = f->sweep;
    tile *t = &f->sweep->tiles[lane];
    if (s->top != NULL)
        return load_top(f, lane, h);
    if (t->pair == NULL || f->offset != 0)
        return LOWEST;
    for (int k = 0; k < s->columns; k++) {
        h[k].each[lane] = stored(f, value_above(r, t->pair, s->first_row - 1, t->first_column + k));
        f->column[k].e.each[lane] = f->extra[k].e2.each[lane] = LOWEST;
    }
    if (s->takes_notes && s->first_row == 1 && r->mode != ALNPLUG_LOCAL) {
        const int last_column = t->first_column + s->columns - 1;
        if (first_last_row(r, t->pair) == 0) {
            t->last = (cell){value_above(r, t->pair, 0, last_column), 0, last_column};
            f->last.each[lane] = stored(f, t->last.score);
        }
        if (t->pair->rows == 0 && r->free_ends & ALNPLUG_FREE_QUERY_END)
            note_last_row(f, lane, h);
    }
    return stored(f, value_above(r, t->pair, s->first_row - 1, t->first_column - 1));
}

static void begin_epoch(front *f, int step) {
    const sweep *s = f->sweep;
    f->has_band = false;
    for (int lane = 0; lane < LANES; lane++) {
        const pair *p = s->tiles[lane].pair;
        const int64_t top = row_of(f, step, lane),
                      diagonal = top - s->tiles[lane].first_column - BAND_CENTRE;
        f->from.each[lane] = narrow(s->first_row - top);
        f->to.each[lane] = narrow(p != NULL ? min64(p->rows, s->last_row) - top : -1);
        f->last_from.each[lane] = narrow(p != NULL ? first_last_row(f->request, p) - top : 0);
        f->band_low.each[lane] = narrow(p != NULL ? diagonal - p->band_high : INT8_MIN);
        f->band_high.each[lane] = narrow(p != NULL ? diagonal - p->band_low : INT8_MAX);
        f->has_band |=
            f->to.each[lane] >= 0 && (f->band_low.each[lane] > 1 - EPOCH - BAND_CENTRE ||
                                      f->band_high.each[lane] < s->columns - 1 - BAND_CENTRE);
    }
    f->best_step.all = f->last_step.all = splat(NO_STEP);
    for (int i = 0; s->is_wave && i < EPOCH + LANES; i++) {
        const int at = s->first_row + step + EPOCH - 1 - i;
        f->wave_letters[i] = (element)(at >= s->first_row && at <= s->last_row
                                           ? target_letter(f->request, s->tiles[0].pair, at)
                                           : 0);
    }
}

static void end_epoch(const front *f, int step) {
    for (int lane = 0; lane < LANES; lane++) {
        tile *t = &f->sweep->tiles[lane];
        if (f->best_step.each[lane] != NO_STEP)
            t->best = (cell){f->best.each[lane] - f->offset,
                             row_of(f, step + f->best_step.each[lane], lane),
                             t->first_column + f->best_column.each[lane]};
        if (f->last_step.each[lane] != NO_STEP)
            t->last = (cell){f->last.each[lane], row_of(f, step + f->last_step.each[lane], lane),
                             t->first_column + f->sweep->columns - 1};
    }
}

#endif
