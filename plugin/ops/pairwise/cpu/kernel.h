/* The sweep, compiled once for each instruction set and width of score. The includer defines BITS,
 * and the build defines ISA, which makes the name: sweep_avx2_16. */
#include "front.h"
#include "lookup.h"

#define SWEEP JOIN(sweep_, ISA, JOIN(_, BITS, ))

INLINE const element *saved_row(const saved_column *c, int at, int pieces) {
    if (c->scores == NULL || at < c->first_row || at > c->last_row)
        return NULL;
    return (const element *)c->scores + (ptrdiff_t)(at - c->first_row) * (1 + pieces) * c->stride;
}

/* `before` is the right edge of the step before. */
INLINE edge left_of(const sweep *s, bool is_wave, int pieces, int at, const edge *before) {
    const element *from = saved_row(&s->left, at, pieces);
    vector parts[3] = {before->h, before->f[0], before->f[1]};
    for (int i = 0; i <= pieces; i++) {
        if (is_wave)
            parts[i] = shift_in(
                parts[i], (element)(from != NULL ? from[(ptrdiff_t)i * s->left.stride] : LOWEST));
        else
            parts[i] = from != NULL ? load(from + (ptrdiff_t)i * LANES) : splat(LOWEST);
    }
    return (edge){parts[0], {parts[1], parts[2]}};
}

INLINE void save_right(const sweep *s, bool is_wave, int pieces, int at, const edge *right) {
    element *to = (element *)saved_row(&s->right, at, pieces);
    const lanes parts[3] = {{right->h}, {right->f[0]}, {right->f[1]}};
    for (int i = 0; to != NULL && i <= pieces; i++) {
        if (is_wave)
            to[i] = parts[i].each[LANES - 1];
        else
            store(to + (ptrdiff_t)i * LANES, parts[i].all);
    }
}

INLINE void take_notes(front *f, const row *r, int within, vector best, vector last) {
    const pairwise_request *asked = f->request;
    const vector now = splat(within);
    const mask outside = either(greater(f->from.all, now), greater(now, f->to.all));
    if (asked->mode != ALNPLUG_GLOBAL) {
        const mask improves = unless(greater(best, f->best.all), outside);
        if (any(improves)) {
            f->best.all = pick(improves, best, f->best.all);
            f->best_step.all = pick(improves, now, f->best_step.all);
            f->best_column.all = columns_holding(r, best, improves, f->best_column.all);
        }
    }
    if (asked->mode == ALNPLUG_LOCAL)
        return;
    const mask improves =
        unless(greater(last, f->last.all), either(outside, greater(f->last_from.all, now)));
    f->last.all = pick(improves, last, f->last.all);
    f->last_step.all = pick(improves, now, f->last_step.all);
}

static void note_last_rows(const front *f, int step, const lanes *h) {
    for (int lane = 0; lane < LANES; lane++) {
        const pair *p = f->sweep->tiles[lane].pair;
        if (p != NULL && p->rows >= f->sweep->first_row && p->rows <= f->sweep->last_row &&
            row_of(f, step, lane) == p->rows)
            note_last_row(f, lane, h);
    }
}

/* Starts a lane of a wave, which has run on nothing so far. */
static vector join_wave(front *f, int lane, const row *r) {
    lanes *above = (lanes *)r->above, diagonal = {r->diagonal};
    if (f->offset == 0 || f->sweep->top != NULL) {
        diagonal.each[lane] = start_lane(f, lane, above);
        return diagonal.all;
    }
    for (int k = 0; k < r->columns; k++)
        above[k].each[lane] = f->column[k].e.each[lane] = f->extra[k].e2.each[lane] = LOWEST;
    diagonal.each[lane] = LOWEST;
    return diagonal.all;
}

static vector begin_rows(front *f, const row *r, int pieces) {
    const sweep *s = f->sweep;
    lanes *above = (lanes *)r->above, diagonal = {splat(LOWEST)};
    for (int k = 0; k < s->columns; k++)
        above[k].all = splat(LOWEST);
    for (int lane = 0; lane < (s->is_wave ? 1 : LANES); lane++)
        diagonal.each[lane] = start_lane(f, lane, above);
    const element *saved = saved_row(&s->left, s->first_row - 1, pieces);
    for (int lane = 0; saved != NULL && lane < (s->is_wave ? 1 : LANES); lane++)
        diagonal.each[lane] = saved[lane];
    return diagonal.all;
}

static void exchange(vector *saved, vector *live, bool restores) {
    *(restores ? live : saved) = *(restores ? saved : live);
}

/* Saves or restores the state before a step. `h` is the row above it. */
static void pass_checkpoint(front *f, int step, lanes *h, vector *edges, bool restores) {
    const sweep *s = f->sweep;
    vector *saved = (vector *)s->checkpoints + step / s->interval * CHECKPOINT_VECTORS(s->columns);
    for (int k = 0; k < s->columns; k++) {
        exchange(&saved[k], &h[k].all, restores);
        exchange(&saved[s->columns + k], &f->column[k].e.all, restores);
        exchange(&saved[2 * s->columns + k], &f->extra[k].e2.all, restores);
    }
    for (int i = 0; i < CHECKPOINT_EDGES; i++)
        exchange(&saved[3 * s->columns + i], &edges[i], restores);
}

INLINE void run_rows(front *f, bool is_wave, int pieces) {
    const sweep *s = f->sweep;
    const pairwise_request *asked = f->request;
    const int steps = s->end_step > 0
                          ? s->end_step
                          : (int)max64(s->last_row - s->first_row + 1, is_wave) +
                                (is_wave ? LANES - 1 : 0); /* with no rows, each lane still joins */
    const int bottom_step = s->bottom != NULL ? steps - LANES : steps; /* of the first lane */
    const bool is_matrix = asked->scheme.alphabet.is_matrix,
               has_local_form = BITS == 16 && asked->mode == ALNPLUG_LOCAL;
    /* The padding's diagonals carry the zeros of a free target beginning to column 0. */
    const bool feeds_zeros = s->left.scores == NULL && asked->free_ends & ALNPLUG_FREE_TARGET_BEGIN;
    const bool notes_last_rows = s->takes_notes && asked->free_ends & ALNPLUG_FREE_QUERY_END;
    const mask first_lanes = equal(is_wave ? shift_in(splat(1), 0) : splat(0), splat(0));
    lanes *h = s->history != NULL ? s->history : f->h;
    const ptrdiff_t advance = s->history != NULL ? s->columns : 0;
    row r = {.columns = s->columns,
             .column = f->column,
             .extra = f->extra,
             .above = h,
             .maxima = f->maxima};
    r.diagonal = begin_rows(f, &r, pieces);
    edge right = {splat(LOWEST), {splat(LOWEST), splat(LOWEST)}};
    for (int first = s->first_step; first < steps; first += EPOCH) {
        if (is_wave && s->checkpoints != NULL && first > 0 &&
            (s->history != NULL ? first == s->first_step : first % s->interval == 0)) {
            vector edges[CHECKPOINT_EDGES] = {r.diagonal, right.h, right.f[0], right.f[1]};
            pass_checkpoint(f, first, h, edges, s->history != NULL);
            r.diagonal = edges[0];
            right = (edge){edges[1], {edges[2], edges[3]}};
        }
        begin_epoch(f, first);
        r.band_low = f->band_low.all;
        r.band_high = f->band_high.all;
        for (int within = 0, step = first; within < EPOCH && step < steps; within++, step++) {
            r.above = h;
            r.h = h += advance;
            if (is_wave && step > 0 && step < LANES)
                r.diagonal = join_wave(f, step, &r);
            r.letter = load(is_wave ? f->wave_letters + EPOCH - 1 - within
                                    : (const element *)s->letters +
                                          (ptrdiff_t)(s->first_row + step - 1) * LANES);
            right = left_of(s, is_wave, pieces, s->first_row + step, &right);
            const vector next_diagonal =
                feeds_zeros ? pick(first_lanes, splat(f->offset), right.h) : right.h;
            vector best;
            const bool is_general = pieces == 2 || f->has_band;
            if (is_general || is_matrix || any(equal(r.letter, splat(LETTER_N)))) {
                r.band_shift = -within - BAND_CENTRE;
                if (is_matrix)
                    look_up_matrix(s->lookup, &r);
                else
                    look_up_bases(&r);
                best = is_general ? general_row(&f->costs, &r, &right, pieces)
                                  : plain_row(&f->costs, &r, &right, false, true);
            } else if (has_local_form) {
                best = plain_row(&f->costs, &r, &right, true, false);
            } else {
                best = plain_row(&f->costs, &r, &right, false, false);
            }
            r.diagonal = next_diagonal;
            save_right(s, is_wave, pieces, row_of(f, step, is_wave ? LANES - 1 : 0), &right);
            if (is_wave && step >= bottom_step)
                save_bottom(f, step - bottom_step, h);
            if (s->takes_notes)
                take_notes(f, &r, within, best, right.h);
            if (notes_last_rows && any(equal(f->to.all, splat(within))))
                note_last_rows(f, step, h);
        }
        end_epoch(f, first);
    }
}

void SWEEP(sweep *s) {
    front f;
    f.sweep = s;
    f.request = s->request;
    f.offset = storage_for(BITS / 8).offset;
    f.floor = s->request->mode == ALNPLUG_LOCAL ? f.offset : LOWEST;
    f.skew = s->is_wave;
    set_costs(&f);
    set_columns(&f);
    if (s->request->scheme.alphabet.is_matrix)
        prepare_lookup(&s->request->scheme, f.column, s->columns, s->lookup);
    f.last.all = f.best_column.all = splat(LOWEST);
    for (int lane = 0; lane < LANES; lane++)
        f.best.each[lane] = stored(&f, s->tiles[lane].best.score);
    if (s->request->scheme.pieces == 2)
        run_rows(&f, s->is_wave, 2);
    else if (s->is_wave)
        run_rows(&f, true, 1);
    else
        run_rows(&f, false, 1);
}
