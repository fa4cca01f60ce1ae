/* Tracing the stripes of one pair side by side. Where the walk back enters a stripe is known only
 * once the stripe on its right is traced. But best paths from neighbouring cells soon merge. So a
 * warp starts from the best cell of its own stripe's right edge, and by the left edge it has most
 * likely met the real path. It keeps what it then finds in the next stripe, as a guess.
 *
 * The last warp follows the real path. Where that enters a stripe as the guess did, the rest is the
 * same too. Elsewhere it traces the stripe itself. */
#ifndef GPU_PAIRWISE_TRACE_GUESS_H
#define GPU_PAIRWISE_TRACE_GUESS_H

#include "trace_stripe.h"

DEVICE GLOBAL uint8_t *workspace_of(const tracer *t, int back) {
    return t->slab + t->plan->guesses + (uint64_t)back * guess_stride(t->plan);
}

DEVICE GLOBAL guess *guess_of(const tracer *t, int back) {
    return (GLOBAL guess *)(workspace_of(t, back) + t->plan->layout.workspace_bytes);
}

/* Starts a walk at the best cell of the stripe's right edge. If no path comes to that edge, the
 * walk's state is AT_BEGINNING. */
DEVICE path path_from_best(const context *c, variant v, const tracer *t, int back) {
    const saved_column right = column_before(v, t, back - 1);
    const int column = t->pair.columns - back * GPU_WARP * GPU_TRACE_COLUMNS,
              base = first_row_of(&t->pair, column),
              rows = last_row_of(&t->pair, column) + 1 - base;
    cell best = cell_of(-GPU_SCORE_LIMIT, 0, 0);
    UNROLL_BY_FOUR
    for (int index = warp_lane(); index < rows; index += GPU_WARP)
        best = better_cell(best, cell_of((int)load_edge(v, &right, index).h, base + index, 0));
    const int row = warp_max(c, best.score == warp_max(c, best.score) ? best.row : 0);
    const path p = {column, row, row > 0 ? IN_CELL : AT_BEGINNING, 0, NULL, 0};
    return p;
}

/* The path forgets its words, and writes those that follow to the guess. */
DEVICE void guess_begin(GLOBAL guess *g, path *p) {
    p->word = p->count = 0;
    p->words = warp_lane() == 0 ? g->words : NULL;
    if (warp_lane() == 0) {
        g->row = p->row;
        g->state = p->state;
    }
}

DEVICE void guess_end(GLOBAL guess *g, path *p) {
    path_end_word(p);
    if (warp_lane() == 0) {
        g->next_column = p->column;
        g->next_row = p->row;
        g->next_state = p->state;
        g->count = p->count;
    }
}

DEVICE uint32_t guessed_word(GLOBAL const guess *g, uint32_t index) {
    return (uint32_t)shared_load((GLOBAL const int32_t *)&g->words[index]);
}

/* False if the guess is of another path. `words` are those of `p`, for all lanes. */
DEVICE bool follow_guess(GLOBAL const guess *g, path *p, GLOBAL uint32_t *words) {
    const int row = shared_load(&g->row), state = shared_load(&g->state);
    const path next = {shared_load(&g->next_column),
                       shared_load(&g->next_row),
                       shared_load(&g->next_state),
                       guessed_word(g, 0),
                       NULL,
                       (uint32_t)shared_load((GLOBAL const int32_t *)&g->count)};
    if (row != p->row || state != p->state)
        return false;
    if (next.word >> 4 != 0)
        path_add(p, next.word & 15, (int)(next.word >> 4));
    if (next.count > 1) {
        path_end_word(p);
        for (uint32_t i = 1 + (uint32_t)warp_lane(); i + 1 < next.count; i += GPU_WARP)
            words[p->count + i - 1] = guessed_word(g, i);
        p->count += next.count - 2;
        p->word = guessed_word(g, next.count - 1);
    }
    p->column = next.column;
    p->row = next.row;
    p->state = next.state;
    return true;
}

#endif
