/* From the last stripe to the first, a wave sweeps the rows that the path can cross and keeps their
 * H. Scores alone then show the path: a gap is the shortest that explains a cell.
 *
 * Where those rows are too many to keep, a first sweep leaves checkpoints, and the rows are swept
 * again a window at a time. */
#include "trace.h"

#include "tiers.h"

#define MOST_HISTORY_BYTES ((int64_t)16 << 20)
#define LEAST_INTERVAL 128 /* steps; more than a step of the path looks back */

/* A state from 0 on is an insertion's piece. */
enum { IN_CELL = -1, AT_BEGINNING = -2, IN_DELETION = -4 /* plus its piece */ };

typedef struct tracer {
    pair_work *work;
    const pairwise_request *request;
    const pair *pair;
    storage storage;
    int lanes;

    int column, row, state;
    int value;                  /* H, or in a gap D or I, where the path is */
    uint32_t *first_word, *end; /* the CIGAR grows towards the front */

    sweep *sweep; /* of this stripe */
    int first_column;
} tracer;

static void step(tracer *t, uint32_t operation, int length) {
    if (t->first_word == t->end || (*t->first_word & 15) != operation)
        *--t->first_word = operation;
    *t->first_word += (uint32_t)length << 4;
    t->column -= operation != ALNPLUG_CIGAR_D ? length : 0;
    t->row -= operation != ALNPLUG_CIGAR_I ? length : 0;
}

/* Part 0 is H, and 1 and 2 are the insertions. */
static int saved_value(const tracer *t, int row, int part) {
    const saved_column *c = &t->sweep->left;
    if (c->scores == NULL || row < c->first_row || row > c->last_row)
        return NEVER;
    return stored_score(t->storage, c->scores,
                        ((ptrdiff_t)(row - c->first_row) * (1 + t->request->scheme.pieces) + part) *
                            c->stride);
}

/* H in the stripe, the row above it or the column left of it. */
static int value_at(const tracer *t, int row, int column) {
    const sweep *s = t->sweep;
    if (column < t->first_column)
        return row == 0                               ? value_above(t->request, t->pair, 0, column)
               : row < s->first_row && s->top != NULL ? s->top[-1].h
                                                      : saved_value(t, row, 0);
    const int offset = column - t->first_column, lane = offset / s->columns;
    return stored_score(t->storage, s->history,
                        ((ptrdiff_t)(row - s->first_row - s->first_step + 1 + lane) * s->columns +
                         offset % s->columns) *
                                t->lanes +
                            lane);
}

static int lane_of(const tracer *t) {
    return (t->column - t->first_column) / t->sweep->columns;
}

/* D above the window, in the path's column. */
static int deletion_above(const tracer *t, int piece) {
    const sweep *s = t->sweep;
    const int offset = t->column - t->first_column;
    if (s->first_step == 0)
        return s->top != NULL ? s->top[offset].deletion[piece] : NEVER;
    const ptrdiff_t vector = s->first_step / s->interval * CHECKPOINT_VECTORS(s->columns) +
                             (ptrdiff_t)(1 + piece) * s->columns + offset % s->columns;
    return stored_score(t->storage, s->checkpoints, vector * t->lanes + lane_of(t));
}

static bool try_deletion(tracer *t, int piece) {
    const sweep *s = t->sweep;
    const alnplug_gap gap = t->request->scheme.deletion[piece];
    const int64_t highest = t->pair->initial_score + (int64_t)t->request->scheme.best * t->column;
    const int top = s->first_row - 1 + (s->first_step > 0 ? s->first_step - lane_of(t) : 0);
    int64_t before = (int64_t)t->value + gap.open;
    for (int row = t->row - 1; row >= top; row--) {
        if ((before += gap.extend) > highest)
            return false;
        if (value_at(t, row, t->column) == before) {
            t->value = (int)before;
            t->state = IN_CELL;
            step(t, ALNPLUG_CIGAR_D, t->row - row);
            return true;
        }
    }
    if (deletion_above(t, piece) != before - gap.open)
        return false;
    t->value = (int)(before - gap.open);
    t->state = IN_DELETION + piece;
    step(t, ALNPLUG_CIGAR_D, t->row - top);
    return true;
}

static bool has_insertion(const tracer *t, int piece) {
    const alnplug_gap gap = t->request->scheme.insertion[piece];
    int64_t value = t->value;
    for (int column = t->column - 1; column >= max64(t->first_column - 1, 0); column--) {
        value += gap.extend;
        if (value_at(t, t->row, column) == value + gap.open)
            return true;
    }
    return t->first_column > 1 && saved_value(t, t->row, 1 + piece) == value;
}

static void take_step(tracer *t) {
    const scheme *s = &t->request->scheme;
    if (t->state < AT_BEGINNING) {
        try_deletion(t, t->state - IN_DELETION);
        return;
    }
    if (t->state == IN_CELL) {
        const int diagonal = t->value - substitution(t->request, t->pair, t->column, t->row);
        if (value_at(t, t->row - 1, t->column - 1) == diagonal) {
            t->value = diagonal;
            step(t, ALNPLUG_CIGAR_M, 1);
        } else if (!try_deletion(t, 0) && (s->pieces == 1 || !try_deletion(t, 1))) {
            t->state = s->pieces == 1 || has_insertion(t, 0) ? 0 : 1;
        }
        return;
    }
    const alnplug_gap gap = s->insertion[t->state];
    step(t, ALNPLUG_CIGAR_I, 1);
    t->value += gap.extend;
    if (value_at(t, t->row, t->column) == t->value + gap.open) {
        t->value += gap.open;
        t->state = IN_CELL;
    }
}

/* Ends the path if it has reached a start, or an edge, which is one gap from a start. */
static bool begins_here(tracer *t) {
    const pairwise_request *r = t->request;
    if (t->column > 0 && t->row > 0 &&
        !(r->mode == ALNPLUG_LOCAL && t->state == IN_CELL && t->value == 0))
        return false;
    if (t->column > 0 && !(r->free_ends & ALNPLUG_FREE_QUERY_BEGIN))
        step(t, ALNPLUG_CIGAR_I, t->column);
    else if (t->row > 0 && !(r->free_ends & ALNPLUG_FREE_TARGET_BEGIN))
        step(t, ALNPLUG_CIGAR_D, t->row);
    t->state = AT_BEGINNING;
    return true;
}

/* If the diagonal from the end earns the score, the tie rule follows it. */
static bool follow_diagonal(tracer *t) {
    const pairwise_request *r = t->request;
    const pair *p = t->pair;
    int column = t->column, row = t->row, owed = t->value;
    int reach = p->initial_score + r->scheme.best * (int)min64(column, row);
    for (; column > 0 && row > 0 && owed <= reach && !(r->mode == ALNPLUG_LOCAL && owed == 0);
         column--, row--) {
        owed -= substitution(r, p, column, row);
        reach -= r->scheme.best;
    }
    if ((r->mode != ALNPLUG_LOCAL && column > 0 && row > 0) ||
        owed != (row == 0 ? top_edge(r, p, column) : left_edge(r, p, row)))
        return false;
    if (column < t->column)
        step(t, ALNPLUG_CIGAR_M, t->column - column);
    t->value = owed;
    return begins_here(t);
}

/* The first row of the stripe that a best path can touch. Wherever it enters or begins, it has only
 * so many columns in which to earn the value that it has here. Below the first tier, it may also
 * enter from above. */
static int first_useful_row(const tracer *t, const group *g) {
    if (g->tier.top != NULL)
        return 0;
    const pairwise_request *r = t->request;
    const saved_column *left = &t->sweep->left;
    const int width = t->column - (int)max64(t->first_column - 1, 0);
    const int64_t gain = r->scheme.best * min64(width, t->row),
                  slack = t->pair->initial_score + gain - t->value;
    int64_t first = t->row;
    if (r->mode == ALNPLUG_LOCAL || t->first_column <= 0) {
        if (slack >= 0)
            first = t->row - width - longest_gap(r->scheme.deletion, slack);
    } else if (top_edge(r, t->pair, t->first_column - 1) + gain -
                   gap_cost(r->scheme.deletion, max64(t->row - width, 0)) >=
               t->value) {
        first = 0;
    }
    if (t->first_column <= 0)
        return (int)max64(first, 0);
    const int64_t farthest =
        t->row - width -
        longest_gap(r->scheme.deletion, slack + (int64_t)r->scheme.best * (t->first_column - 1));
    for (int64_t row = max64(left->first_row, farthest); row < first && row <= left->last_row;
         row++) {
        int entry = saved_value(t, (int)row, 0);
        for (int i = 0; i < r->scheme.pieces; i++)
            entry = (int)max64(entry, (int64_t)saved_value(t, (int)row, 1 + i) +
                                          r->scheme.insertion[i].open);
        if (entry + gain - gap_cost(r->scheme.deletion, max64(t->row - row - width, 0)) >= t->value)
            first = row;
    }
    return (int)max64(first, 0);
}

/* A step of the path looks back over the whole stripe's row, which a wave sweeps in `lanes` steps.
 */
static void move_window(const tracer *t) {
    sweep *s = t->sweep;
    if (s->checkpoints == NULL)
        return;
    const int now = t->row - s->first_row + lane_of(t),
              first = (int)max64(now - t->lanes - 1, 0) / s->interval * s->interval;
    if (s->end_step > 0 && first == s->first_step)
        return;
    s->first_step = first;
    s->end_step = (int)max64(now + 1, t->lanes);
    t->work->sweepers[t->pair->bytes / 2](s);
}

/* Keeps the history, or else checkpoints at an interval that makes the two about as large. */
static bool sweep_stripe(const tracer *t) {
    pair_work *w = t->work;
    sweep *s = t->sweep;
    const int64_t steps = (int64_t)s->last_row - s->first_row + t->lanes,
                  step_bytes = (int64_t)s->columns * w->vector_bytes;
    const bool is_whole = steps <= 2L * LEAST_INTERVAL ||
                          steps * step_bytes <= min64(MOST_HISTORY_BYTES, w->budget / 4);
    for (s->interval = LEAST_INTERVAL; (int64_t)s->interval * s->interval < 2 * steps;)
        s->interval *= 2;
    const int64_t history_bytes = (is_whole ? steps + 1 : s->interval + t->lanes + 3) * step_bytes,
                  checkpoints = is_whole ? 0 : steps / s->interval + 1;
    uint8_t *history = buffer_reserve(
        w->history, history_bytes + checkpoints * CHECKPOINT_VECTORS(s->columns) * w->vector_bytes);
    if (history == NULL)
        return false;
    s->history = is_whole ? history : NULL;
    s->checkpoints = is_whole ? NULL : history + history_bytes;
    w->sweepers[t->pair->bytes / 2](s);
    s->history = history;
    return true;
}

static int stripe_of(const tracer *t, const group *g) {
    return g->stripes - 1 - (t->pair->columns - t->column) / g->width;
}

/* Its left edge is the top of the group's stack. */
static sweep *enter_stripe(tracer *t, const group *g, int lane, int stripe) {
    sweep *s = t->sweep = wave_for(t->work, g, t->pair, stripe);
    s->left = top_column(g);
    if (stripe > 0)
        s->left.scores = (uint8_t *)s->left.scores + (ptrdiff_t)lane * t->pair->bytes;
    t->first_column = first_column_of(g, t->pair, stripe);
    return s;
}

static bool is_in_tier(tracer *t, const group *g) {
    return t->state != AT_BEGINNING && !begins_here(t) && t->row > g->tier.top_row;
}

/* Each lane's pair unwinds its own copy of the group. */
static bool walk_stripes(tracer *t, group g, int lane) {
    while (is_in_tier(t, &g)) {
        const int stripe = stripe_of(t, &g), after_kept = group_unwind(&g, stripe);
        if (after_kept < stripe) {
            enter_stripe(t, &g, lane, after_kept);
            group_restore(t->work, &g, stripe, first_useful_row(t, &g), t->row);
        }
        sweep *s = enter_stripe(t, &g, lane, stripe);
        s->first_row = (int)max64(s->first_row, first_useful_row(t, &g));
        s->last_row = t->row;
        if (!sweep_stripe(t))
            return false;
        while (t->column >= t->first_column && is_in_tier(t, &g)) {
            move_window(t);
            take_step(t);
        }
    }
    return true;
}

/* Scores the pair up to its end again, in a band that holds every best path: a path with this
 * score can pay for only so many gap symbols. */
static bool walk_again(tracer *t) {
    const scheme *s = &t->request->scheme;
    pair prefix = *t->pair, *only = &prefix;
    prefix.columns = t->column;
    prefix.rows = t->row;
    const int64_t slack =
        prefix.initial_score + s->best * min64(prefix.columns, prefix.rows) - t->value;
    prefix.band_low =
        (int)max64(prefix.band_low, prefix.rows - prefix.columns -
                                        min64(longest_gap(s->deletion, slack), prefix.rows));
    prefix.band_high =
        (int)min64(prefix.band_high, prefix.rows - prefix.columns +
                                         min64(longest_gap(s->insertion, slack), prefix.columns));
    group g = {.pairs = &only, .count = 1, .is_wave = true, .keeps_columns = true};
    group_lay_out(t->work, &g);
    const pair *whole = t->pair;
    t->pair = &prefix;
    tiers stack;
    bool has_memory = tiers_reserve(t->work, &g, &stack);
    while (has_memory && t->state != AT_BEGINNING) {
        tiers_enter(t->work, &stack, t->row, stripe_of(t, &g) + 1);
        has_memory = walk_stripes(t, g, 0);
    }
    t->pair = whole;
    return has_memory;
}

bool trace(pair_work *w, const group *g, int lane, const pair *p, alnplug_hit *hit) {
    const int64_t most_words = 2 * min64(hit->query_end, hit->target_end) + 1;
    uint32_t *words = buffer_reserve(w->cigar, most_words * (int64_t)sizeof *words);
    if (words == NULL)
        return false;
    tracer t = {.work = w,
                .request = w->request,
                .pair = p,
                .storage = storage_for(p->bytes),
                .lanes = lanes_for(w, p->bytes),
                .column = (int)hit->query_end,
                .row = (int)hit->target_end,
                .state = IN_CELL,
                .value = hit->score,
                .first_word = words + most_words,
                .end = words + most_words};
    if (!follow_diagonal(&t) &&
        !(g != NULL && g->keeps_columns ? walk_stripes(&t, *g, lane) : walk_again(&t)))
        return false;
    hit->query_begin = (uint32_t)t.column;
    hit->target_begin = (uint32_t)t.row;
    hit->cigar = t.first_word;
    hit->cigar_count = (uint32_t)(t.end - t.first_word);
    return true;
}
