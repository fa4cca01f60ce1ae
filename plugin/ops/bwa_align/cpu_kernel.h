/* BWA's three functions with a job in each lane; alnplug/bwa.h defines each. The
 * includer defines BITS. Lanes go down the rows together, across the columns that any of them
 * needs. */
#include "cpu/vector.h"
#include "cpu_group.h"
#include "runtime/util.h"

#define NEVER (BITS == 16 ? BWA_NEVER_16 : -(1 << 30))

/* In place of a letter. No target letter equals one of these. */
enum { QUERY_N = -1, PADDING = -2, BEYOND = -3 };

typedef struct column {
    lanes diagonal, deletion;
    lanes letter, mismatch;
} column;

_Static_assert(sizeof(column) == BWA_COLUMN_VECTORS * sizeof(vector),
               "the caller sizes the memory");

typedef struct costs {
    vector match, ambiguous;
    vector open[2], extend[2]; /* the first includes the second */
} costs;

typedef struct target_row {
    vector letter;
    bool has_n;
} target_row;

INLINE costs costs_of(const dna_scoring *m) {
    costs k = {.match = splat(m->matrix[0]), .ambiguous = splat(m->matrix[LETTER_N])};
    for (int i = 0; i < 2; i++) {
        k.open[i] = splat(m->gaps[i].open + m->gaps[i].extend);
        k.extend[i] = splat(m->gaps[i].extend);
    }
    return k;
}

/* For scores that are not negative. */
INLINE vector pay_to_zero(vector score, vector cost) {
    return BITS == 16 ? subtract_to_zero(score, cost) : maximum(subtract(score, cost), splat(0));
}

static column *lay_out_query(const bwa_group *g) {
    column *columns = g->memory;
    for (int at = 0; at <= g->columns; at++)
        columns[at].letter.all = splat(BEYOND);
    for (int i = 0; i < g->count; i++) {
        const bwa_lane l = g->lanes[i];
        for (ptrdiff_t at = 0; at < l.columns; at++)
            columns[at].letter.each[i] = l.query[at * l.step];
        for (int at = l.columns; at < l.padded_columns; at++)
            columns[at].letter.each[i] = PADDING;
    }
    for (int at = 0; at <= g->columns; at++) {
        const vector letter = columns[at].letter.all;
        const mask is_n = equal(letter, splat(LETTER_N));
        columns[at].letter.all = pick(is_n, splat(QUERY_N), letter);
        columns[at].mismatch.all =
            pick(is_n, splat(g->scoring->matrix[LETTER_N]),
                 pick(equal(letter, splat(PADDING)), splat(0), splat(g->scoring->matrix[1])));
        columns[at].diagonal.all = columns[at].deletion.all = splat(0);
    }
    return columns;
}

INLINE target_row read_row(const bwa_group *g, int row) {
    lanes letters = {splat(0)};
    for (int i = 0; i < g->count; i++)
        if (row < g->lanes[i].rows)
            letters.each[i] = g->lanes[i].target[(ptrdiff_t)row * g->lanes[i].step];
    return (target_row){letters.all, any(equal(letters.all, splat(LETTER_N)))};
}

INLINE vector score_of(const costs *k, target_row row, const column *c) {
    const vector score = pick(equal(c->letter.all, row.letter), k->match, c->mismatch.all);
    if (__builtin_expect(!row.has_n, true))
        return score;
    return pick(unless(equal(row.letter, splat(LETTER_N)), equal(c->letter.all, splat(PADDING))),
                k->ambiguous, score);
}

/* Each lane's job, and its hit so far. */
typedef struct extension {
    lanes columns, rows, band, zdrop;
    lanes score, target_end, query_end, full_score, full_target_end, widest_offset;
    lanes end; /* of the row's columns, or -1 once the lane has finished */
} extension;

typedef struct row_summary {
    vector best, best_column; /* the last among equals */
    vector last, last_positive_column;
} row_summary;

INLINE row_summary extend_row(const costs *k, target_row row, column *columns, int first, int last,
                              vector left, vector end) {
    const vector zero = splat(0), one = splat(1);
    vector inserted = zero, at = splat(first);
    row_summary r = {zero, zero, zero, zero};
    for (column *c = columns + first; c <= columns + last; c++, at = add(at, one)) {
        const vector diagonal = c->diagonal.all, deleted = c->deletion.all;
        const mask is_inside = greater(end, at), is_beyond = greater(at, end);
        const vector paired =
            keep(greater(diagonal, zero), maximum(add(diagonal, score_of(k, row, c)), zero));
        const vector score = keep(is_inside, maximum(maximum(paired, deleted), inserted));
        c->diagonal.all = pick(is_beyond, diagonal, left);
        c->deletion.all = pick(is_beyond, deleted,
                               keep(is_inside, maximum(pay_to_zero(deleted, k->extend[0]),
                                                       pay_to_zero(paired, k->open[0]))));
        inserted = maximum(pay_to_zero(inserted, k->extend[1]), pay_to_zero(paired, k->open[1]));
        left = score;
        r.best_column = pick(greater(r.best, score), r.best_column, at);
        r.best = maximum(r.best, score);
        r.last = pick(is_inside, score, r.last);
        r.last_positive_column = pick(greater(score, zero), at, r.last_positive_column);
    }
    return r;
}

INLINE vector magnitude(vector v) {
    return maximum(v, subtract(splat(0), v));
}

/* The four rules of a row, and the end of the next. */
INLINE void note_row(const costs *k, extension *x, int row, row_summary r) {
    const vector done = splat(row + 1), used = add(r.best_column, splat(1));
    const mask is_full =
                   unless(equal(x->end.all, x->columns.all), greater(x->full_score.all, r.last)),
               is_better = greater(r.best, x->score.all);
    x->full_score.all = pick(is_full, r.last, x->full_score.all);
    x->full_target_end.all = pick(is_full, done, x->full_target_end.all);
    x->score.all = maximum(x->score.all, r.best);
    x->target_end.all = pick(is_better, done, x->target_end.all);
    x->query_end.all = pick(is_better, used, x->query_end.all);
    x->widest_offset.all =
        maximum(x->widest_offset.all, keep(is_better, magnitude(subtract(used, done))));
    const vector deleted =
                     subtract(subtract(done, x->target_end.all), subtract(used, x->query_end.all)),
                 allowance = multiply(magnitude(deleted),
                                      pick(greater(deleted, splat(0)), k->extend[0], k->extend[1])),
                 drop = subtract(subtract(x->score.all, r.best), allowance);
    const mask goes_on = unless(both(greater(r.best, splat(0)), greater(x->rows.all, done)),
                                greater(drop, x->zdrop.all));
    const vector reach =
        minimum(add(r.last_positive_column, splat(3)), add(x->band.all, splat(row + 2)));
    x->end.all = pick(goes_on, minimum(reach, x->columns.all), splat(-1));
}

/* Clears the columns that the next row's band has left behind. Returns the first that any lane
 * needs: those before it hold zeros, and go on doing so. */
INLINE int first_column(column *columns, const extension *x, int row, int first, int last,
                        int narrowest) {
    const vector zero = splat(0), low = subtract(splat(row + 1), x->band.all);
    for (int at = first; at <= row - narrowest && at <= last; at++) {
        const mask is_behind = greater(low, splat(at));
        columns[at].diagonal.all = pick(is_behind, zero, columns[at].diagonal.all);
        columns[at].deletion.all = pick(is_behind, zero, columns[at].deletion.all);
    }
    while (first < last &&
           !any(both(
               greater(x->end.all, zero),
               greater(maximum(columns[first].diagonal.all, columns[first].deletion.all), zero))))
        first++;
    return first;
}

static void extend(bwa_group *g) {
    const costs k = costs_of(g->scoring);
    column *columns = lay_out_query(g);
    extension x = {.end.all = splat(-1), .full_score.all = splat(-1)};
    int narrowest = g->band;
    for (int i = 0; i < g->count; i++) {
        const bwa_lane *l = &g->lanes[i];
        x.columns.each[i] = (element)l->columns;
        x.rows.each[i] = (element)l->rows;
        x.band.each[i] = (element)l->job->band;
        x.zdrop.each[i] = (element)(l->job->zdrop > 0 ? min64(l->job->zdrop, -NEVER) : -NEVER);
        x.score.each[i] = columns[0].diagonal.each[i] = (element)l->job->initial_score;
        x.end.each[i] = (element)min64(l->job->band + 1, l->columns);
        narrowest = (int)min64(narrowest, l->job->band);
    }
    for (int at = 1; at <= g->columns; at++)
        columns[at].diagonal.all =
            pay_to_zero(columns[at - 1].diagonal.all, at == 1 ? k.open[1] : k.extend[1]);
    vector edge = pay_to_zero(columns[0].diagonal.all, k.open[0]);
    for (int row = 0, first = 0, last = g->columns; last >= 0; row++) {
        /* Only a lane that begins at column 0 has anything there. */
        const vector left =
            first == 0 ? keep(greater(columns[0].diagonal.all, splat(0)), edge) : splat(0);
        edge = pay_to_zero(edge, k.extend[0]);
        note_row(&k, &x, row,
                 extend_row(&k, read_row(g, row), columns, first, last, left, x.end.all));
        element furthest = -1;
        for (int i = 0; i < LANES; i++)
            furthest = x.end.each[i] > furthest ? x.end.each[i] : furthest;
        last = furthest;
        first = first_column(columns, &x, row, first, last, narrowest);
    }
    for (int i = 0; i < g->count; i++)
        g->lanes[i].hit = (alnplug_bwa_hit){.score = x.score.each[i],
                                            .query_end = x.query_end.each[i],
                                            .target_end = x.target_end.each[i],
                                            .full_score = x.full_score.each[i],
                                            .full_target_end = x.full_target_end.each[i],
                                            .widest_offset = x.widest_offset.each[i]};
}

/* Gaps open only from a pair, so a band needs to rule out only those. */
INLINE void global_row(const bwa_group *g, const costs *k, int row, vector band, column *columns) {
    const int begin = (int)max64(row - g->band, 0), end = (int)min64(row + g->band + 1, g->columns);
    const target_row letters = read_row(g, row);
    const vector low = subtract(splat(row), band), high = add(splat(row), band);
    vector *directions = g->directions != NULL ? (vector *)g->directions + row * g->row_step : NULL;
    vector left = splat(begin == 0 ? after_gap(0, g->scoring->gaps[0], row + 1) : NEVER),
           inserted = splat(NEVER), place = splat(begin);
    for (int at = begin; at < end; at++, place = add(place, splat(1))) {
        column *c = &columns[at];
        const vector paired = pick(either(greater(low, place), greater(place, high)), splat(NEVER),
                                   add(c->diagonal.all, score_of(k, letters, c)));
        const vector deleted = c->deletion.all, unless_inserted = maximum(paired, deleted);
        const vector kept[] = {subtract(deleted, k->extend[0]), subtract(inserted, k->extend[1])},
                     opened[] = {subtract(paired, k->open[0]), subtract(paired, k->open[1])};
        if (directions != NULL)
            directions[at] = pick(greater(inserted, unless_inserted), splat(ALNPLUG_CIGAR_I),
                                  keep(greater(deleted, paired), splat(ALNPLUG_CIGAR_D))) |
                             keep(greater(kept[0], opened[0]), splat(DELETION_GOES_ON)) |
                             keep(greater(kept[1], opened[1]), splat(INSERTION_GOES_ON));
        c->diagonal.all = left;
        c->deletion.all = maximum(kept[0], opened[0]);
        left = maximum(unless_inserted, inserted);
        inserted = maximum(kept[1], opened[1]);
    }
    columns[end].diagonal.all = left;
}

static void global(bwa_group *g) {
    const costs k = costs_of(g->scoring);
    column *columns = lay_out_query(g);
    lanes band = {splat(0)};
    for (int i = 0; i < g->count; i++)
        band.each[i] = (element)g->lanes[i].job->band;
    for (int at = 0; at <= g->columns; at++) {
        columns[at].diagonal.all = splat(after_gap(0, g->scoring->gaps[1], at));
        columns[at].deletion.all = splat(NEVER);
    }
    for (int row = 0; row < g->rows; row++) {
        global_row(g, &k, row, band.all, columns);
        for (int i = 0; i < g->count; i++)
            if (row + 1 == g->lanes[i].rows)
                g->lanes[i].hit.score = columns[g->lanes[i].columns].diagonal.each[i];
    }
}

INLINE void local_row(const bwa_group *g, const costs *k, int row, column *columns,
                      lanes *best_score, lanes *best_at) {
    const target_row letters = read_row(g, row);
    const vector zero = splat(0);
    vector left = zero, inserted = zero, best = zero, best_column = zero, at = zero;
    for (column *c = columns; c < columns + g->columns; c++, at = add(at, splat(1))) {
        const vector deleted = c->deletion.all;
        const vector unless_inserted =
            keep(greater(c->letter.all, splat(BEYOND)),
                 maximum(add(c->diagonal.all, score_of(k, letters, c)), deleted));
        c->diagonal.all = left;
        left = maximum(unless_inserted, inserted);
        c->deletion.all =
            maximum(pay_to_zero(deleted, k->extend[0]), pay_to_zero(left, k->open[0]));
        inserted =
            maximum(pay_to_zero(inserted, k->extend[1]), pay_to_zero(unless_inserted, k->open[1]));
        best_column = pick(greater(unless_inserted, best), at, best_column);
        best = maximum(best, unless_inserted);
    }
    best_score->all = best;
    best_at->all = best_column;
}

static void local(bwa_group *g) {
    const costs k = costs_of(g->scoring);
    column *columns = lay_out_query(g);
    for (int i = 0; i < g->count; i++)
        g->lanes[i].hit = (alnplug_bwa_hit){.target_end = -1};
    for (int row = 0, working = g->count; working > 0; row++) {
        lanes best, best_column;
        local_row(g, &k, row, columns, &best, &best_column);
        working = 0;
        for (int i = 0; i < g->count; i++) {
            bwa_lane *l = &g->lanes[i];
            if (row >= l->rows)
                continue;
            if (l->row_scores != NULL)
                l->row_scores[row] = best.each[i];
            if (best.each[i] > l->hit.score)
                l->hit = (alnplug_bwa_hit){
                    .score = best.each[i], .query_end = best_column.each[i], .target_end = row};
            working += row + 1 < l->rows && l->hit.score < l->stop_score;
        }
    }
}

void JOIN(JOIN(bwa_sweep_, ISA, _), BITS, )(bwa_group *g) {
    if (g->scoring->operation == ALNPLUG_BWA_EXTEND2)
        extend(g);
    else if (g->scoring->operation == ALNPLUG_BWA_GLOBAL2)
        global(g);
    else
        local(g);
}
