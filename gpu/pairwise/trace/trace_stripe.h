/* Taking a path back through one stripe, from the saved column on its left. */
#ifndef GPU_PAIRWISE_TRACE_TRACE_STRIPE_H
#define GPU_PAIRWISE_TRACE_TRACE_STRIPE_H

#include "trace_plan.h"

/* A stripe's `back` counts from the last, so it is the same in all groups of a warp. */
typedef struct tracer {
    const trace_plan *plan;
    GLOBAL uint8_t *slab, *workspace;
    uint32_t group;
    pair pair;
    bool has_own_band;
    int stripes; /* 0 if the group has no hit */
} tracer;

DEVICE saved_column column_before(variant v, const tracer *t, int back) {
    const int span = (int)t->plan->shape.span,
              number = back % span + (back % span == span - 1 ? back / span : 0);
    saved_column column = {NULL, (int)(t->plan->shape.groups * sizeof(word_pair)) * v.pieces};
    if (back >= 0 && back + 1 < t->stripes)
        column.rows =
            (GLOBAL word_pair *)(t->slab + (uint64_t)number * t->plan->layout.column_bytes) +
            (size_t)t->group * (size_t)v.pieces;
    return column;
}

/* It saves nothing. */
DEVICE stripe stripe_at(variant v, const tracer *t, int back, bool works) {
    stripe s;
    s.lanes = (int)t->plan->shape.lanes;
    s.columns = GPU_TRACE_COLUMNS;
    const int width = s.lanes * s.columns;
    s.first_column[0] = s.first_column[1] = t->pair.columns + 1 - (back + 1) * width;
    s.first_row = works ? first_row_of(&t->pair, s.first_column[0]) : 2;
    s.last_row = works ? last_row_of(&t->pair, s.first_column[0] + width - 1) : 0;
    s.left = column_before(v, t, back);
    s.right = column_before(v, t, -1);
    s.directions.rows = (GLOBAL word_pair *)t->workspace + (size_t)warp_lane() * (size_t)v.pieces;
    s.directions.stride = s.top.stride = s.bottom.stride = s.left.stride * s.lanes;
    s.top.rows = s.bottom.rows = NULL;
    s.keeps_band = t->has_own_band;
    s.relay = (GLOBAL four_words *)(t->slab + t->plan->layout.bytes);
    s.number = t->stripes - 1 - back;
    return s;
}

/* The first row from stripe `s` on that a best path can touch, if it is worth `value` at `to`.
 * Wherever it enters or begins, it has only so many columns in which to earn the difference. */
DEVICE int first_useful_row(const context *c, variant v, const pair *p, const stripe *s,
                            const path *to, int value) {
    const gpu_params *params = c->params;
    const int left = s->first_column[0] - 1, last = to->state != AT_BEGINNING ? to->row : 0;
    const int width = last > 0 ? to->column - imax(left, 0) : 0;
    const int gain = params->best_substitution * imin(width, last);
    int first = last;
    if (v.ends == GPU_ENDS_LOCAL || s->left.rows == NULL) {
        if (p->initial_score + gain >= value)
            first = last - width -
                    imin(longest_gap(params->deletion, p->initial_score + gain - value, 0), last);
    } else if (last > 0 &&
               top_edge(c, p, left) + gain - gap_cost(params->deletion, last - width) >= value) {
        first = 0;
    }
    if (s->left.rows != NULL && last > 0) {
        const int base = first_row_of(p, left), stop = imin(last_row_of(p, left), first - 1);
        UNROLL_BY_FOUR
        for (int row = stop - place_in(s, 0).lane; row >= base; row -= s->lanes) {
            const edge e = load_edge(v, &s->left, row - base);
            const int entry = imax((int)e.h, imax((int)e.f[0], (int)e.f[v.pieces - 1]));
            if (entry + gain - gap_cost(params->deletion, last - row - width) >= value)
                first = row;
        }
    }
    for (int distance = 1; distance < s->lanes; distance *= 2)
        first = imin(first, warp_read_int(c, first, warp_lane() ^ distance));
    return first;
}

/* Computes again the edges that were not kept, in the span whose last stripe is `back`. Rows that
 * the path cannot touch become minus infinity. */
DEVICE void restore_span(const context *c, variant v, const tracer *t, int back, const path *p,
                         int value) {
    const int leftmost = back + (int)t->plan->shape.span - 1;
    const stripe begins = stripe_at(v, t, imin(leftmost, t->stripes - 1), true);
    const int first = first_useful_row(c, v, &t->pair, &begins, p, value);
    const edge nothing = flat_edge((scores)GPU_NEVER);
    v.pass = PASS_CHECKPOINT;
    for (int each = leftmost; each > back; each--) {
        const bool works = p->state != AT_BEGINNING && each < t->stripes;
        stripe s = stripe_at(v, t, each, works);
        s.first_row = imax(s.first_row, first);
        s.last_row = imin(s.last_row, p->row);
        s.right = column_before(v, t, each - 1);
        const int skipped =
            first - first_row_of(&t->pair, s.first_column[0] + s.lanes * s.columns - 1);
        for (int row = place_in(&s, 0).lane; works && row < imin(skipped, column_rows(&t->pair));
             row += s.lanes)
            store_edge(v, &s.right, row, &nothing);
        sweep(c, v, &t->pair, &s);
    }
}

DEVICE stripe window_in(const tracer *t, stripe s, int number, bool works) {
    const int rows = (int)t->plan->layout.window_rows;
    const saved_column tops = {s.directions.rows + t->plan->layout.tops / sizeof(word_pair),
                               s.directions.stride};
    const bool has_next = s.last_row - s.first_row >= (int64_t)(number + 1) * rows;
    s.first_row = works ? s.first_row + number * rows : 2;
    s.last_row = works ? imin(s.last_row, s.first_row + rows - 1) : 0;
    s.top.rows = works && number > 0 ? saved_row(&tops, (number - 1) * s.columns) : NULL;
    s.bottom.rows = works && has_next ? saved_row(&tops, number * s.columns) : NULL;
    return s;
}

/* Only the rows that the path can cross are swept again, with directions. If they are many, a first
 * sweep saves the row above each window of them. */
DEVICE void trace_stripe(const context *c, variant v, const tracer *t, int back, path *p,
                         int value) {
    const bool works = p->state != AT_BEGINNING;
    stripe s = stripe_at(v, t, back, works);
    s.first_row = imax(s.first_row, first_useful_row(c, v, &t->pair, &s, p, value));
    s.last_row = works ? p->row : 0;
    const int last = works ? (s.last_row - s.first_row) / (int)t->plan->layout.window_rows : -1,
              most = warp_max(c, last);
    v.pass = PASS_CHECKPOINT;
    for (int number = 0; number < most; number++) {
        const stripe window = window_in(t, s, number, number < last);
        sweep(c, v, &t->pair, &window);
    }
    v.pass = PASS_DIRECTIONS;
    for (int number = most; number >= 0; number--) {
        const bool is_here = p->state != AT_BEGINNING && p->column >= s.first_column[0];
        if (warp_ballot(c, is_here) == 0)
            break;
        const stripe window = window_in(t, s, number, is_here && number <= last);
        sweep(c, v, &t->pair, &window);
        path_walk(c, v, &window, p);
    }
    warp_sync(c);
}

/* What a path is worth that has come to the saved column before a stripe. */
DEVICE int value_before(variant v, const tracer *t, int back, const path *p) {
    if (p->state == AT_BEGINNING)
        return 0;
    const saved_column column = column_before(v, t, back);
    const edge e = load_edge(v, &column, p->row - first_row_of(&t->pair, p->column));
    return (int)(p->state == IN_CELL ? e.h : p->state == IN_INSERTION ? e.f[0] : e.f[1]);
}

#endif
