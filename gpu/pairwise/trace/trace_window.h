/* The window kernels: traceback in one sweep of a few diagonals around the end's.
 *
 * Cells just outside the window are given an upper bound of their H, so no cell inside falls below
 * its true value. If the end still has the hit's score, and the walk from it stays inside, the walk
 * is a best path and its cells are exact. A move that the tie rule prefers would have looked at
 * least as good, so this is the ABI's path. Any other hit goes on to the next queue.
 *
 * A lane holds neighbouring diagonals, and runs one row behind the lane on its left. */
#ifndef GPU_PAIRWISE_TRACE_TRACE_WINDOW_H
#define GPU_PAIRWISE_TRACE_TRACE_WINDOW_H

#include "path.h"

typedef struct window {
    window_shape shape;
    pair pair; /* up to the hit's end; without rows if the group has no hit */
    GLOBAL const uint16_t *bounds;
    int query_length;
    int lane, origin, first_row;
    saved_column directions; /* the group's, by step */
} window;

typedef struct window_front {
    lane_row lane;
    edge right;
    uint32_t symbols[3], letters; /* of the lane's columns and those that follow; of its rows */
} window_front;

/* Eight bases of a stream, the first lowest. Positions count from 1, and those before are padding.
 */
DEVICE uint32_t padded_bases(const stream *s, int length, int first, uint32_t complement) {
    const int padded = imax(1 - first, 0), index = imax(first - 1, 0);
    if (padded >= GPU_BLOCK || index >= length)
        return pad_bases(0, GPU_BLOCK);
    return pad_bases((eight_bases(s, index) ^ complement * EACH_NIBBLE) << 4 * padded, padded);
}

DEVICE uint32_t base_symbols(const pair *p, int first_column) {
    return padded_bases(&p->query, p->columns, first_column, p->complement);
}

DEVICE scores window_padding(const context *c) {
    return (scores)(c->params->flags & GPU_FREE_TARGET_BEGIN ? 0 : GPU_NEVER);
}

DEVICE void window_cell(variant v, const costs *cost, window_front *f, const word_pair *profile,
                        int k, const edge *above, planes *bits) {
    const word_pair block = profile[k / GPU_BLOCK];
    const scores step = scores_step(v, f->lane.h[k], block, block, k, 0);
    f->lane.h[k] = above->h;
    f->lane.e[0][k] = above->f[0];
    f->lane.e[1][k] = above->f[1];
    compute_cell(v, cost, &f->lane, k, step, ALL_IN_BAND, &f->right, bits);
}

/* H and the deletions in a place, in the form of an edge. */
DEVICE edge window_place(const window_front *f, int k) {
    const edge e = {f->lane.h[k], {f->lane.e[0][k], f->lane.e[1][k]}};
    return e;
}

DEVICE edge window_pass(const context *c, variant v, edge e, int from, bool is_outside,
                        scores outside) {
    const int lane = (warp_lane() + from) & (GPU_WARP - 1);
    e.h = warp_read(c, e.h, lane);
    UNROLL
    for (int i = 0; i < v.pieces; i++)
        e.f[i] = warp_read(c, e.f[i], lane);
    return is_outside ? flat_edge(outside) : e;
}

DEVICE void window_advance(const context *c, variant v, const costs *cost, const window *b,
                           window_front *f, int step, scores outside) {
    const int row = b->first_row + step - b->lane;
    const bool works = row >= b->first_row && row <= b->pair.rows;
    const word_pair table = ((LOCAL const word_pair *)c->profile)[works ? f->letters & 15 : 0];
    word_pair profile[2];
    UNROLL
    for (int i = 0; i < 2; i++) {
        profile[i] = pair_of(permute(table.x, table.y, f->symbols[i]),
                             permute(table.x, table.y, f->symbols[i] >> 16));
        f->symbols[i] = funnel_right(f->symbols[i], f->symbols[i + 1], 4);
    }
    f->symbols[2] >>= 4;
    f->letters >>= 4;

    planes bits = {0, 0, {0, 0}, 0, {0, 0}, {0, 0}};
    f->right = window_pass(c, v, f->right, -1, b->lane == 0, outside);
    edge above = window_place(f, 1);
    if (works)
        window_cell(v, cost, f, profile, 0, &above, &bits);
    const edge last =
        window_pass(c, v, window_place(f, 0), 1, b->lane == b->shape.lanes - 1, outside);
    if (!works)
        return;
    UNROLL
    for (int k = 1; k < GPU_TRACE_COLUMNS; k++) {
        above = k + 1 < GPU_TRACE_COLUMNS ? window_place(f, k + 1) : last;
        window_cell(v, cost, f, profile, k, &above, &bits);
    }
    const int kept = b->lane - b->shape.first_kept;
    if (kept >= 0 && kept < b->shape.kept) {
        const saved_column own = {b->directions.rows + (size_t)(kept * v.pieces),
                                  b->directions.stride};
        store_directions(v, &own, step, &bits);
    }
}

/* Returns H at the end. */
DEVICE int window_sweep(const context *c, variant v, const window *b) {
    const pair *p = &b->pair;
    const costs cost = costs_of(c, v);
    const int steps = warp_max(c, p->rows > 0 ? p->rows - b->first_row + b->shape.lanes : 0);
    const int row = b->first_row - b->lane, offset = b->origin + b->lane * GPU_TRACE_COLUMNS;
    /* The first lane looks at the cell on its left, and the last at the one above its last. */
    const int outside_row = b->lane == 0 ? row : row - 1,
              outside_column = row + offset + (b->lane == 0 ? -1 : GPU_TRACE_COLUMNS - 1);
    window_front f;
    UNROLL
    for (int k = 0; k < GPU_TRACE_COLUMNS; k++) {
        const int column = b->first_row - 1 + offset + k;
        f.lane.h[k] = f.lane.e[0][k] = f.lane.e[1][k] =
            column < 0 ? window_padding(c) : (scores)top_edge(c, p, column);
    }
    f.right = flat_edge(0);
    f.symbols[0] = base_symbols(p, row + offset);
    f.symbols[1] = base_symbols(p, row + offset + GPU_BLOCK);
    uint32_t symbols = base_symbols(p, row + offset + 2 * GPU_BLOCK),
             letters = padded_bases(&p->target, p->rows, row, 0);
    ceiling coming = ceiling_from(c, p, b->bounds, b->query_length, outside_row, outside_column);
    for (int step = 0; step < steps;) {
        const int next = step + GPU_BLOCK;
        ceiling limit = coming;
        f.symbols[2] = symbols;
        f.letters = letters;
        symbols = base_symbols(p, row + offset + next + 2 * GPU_BLOCK);
        letters = padded_bases(&p->target, p->rows, row + next, 0);
        coming = ceiling_from(c, p, b->bounds, b->query_length, outside_row + next,
                              outside_column + next);
        NO_UNROLL
        for (; step < imin(next, steps); step++, limit.first += c->params->best_substitution)
            window_advance(c, v, &cost, b, &f, step,
                           outside_column + step < 0 ? window_padding(c)
                                                     : (scores)imin(limit.first, limit.most));
    }
    warp_sync(c);
    return warp_read_int(c, (int)f.lane.h[END_PLACE], warp_lane() - b->lane + b->shape.end_lane);
}

/* How many cells in a row, from this step back, came by the diagonal. The loads are independent. */
DEVICE int window_run(const saved_column *lane, int step, int bit) {
    uint32_t stops = 1U << 2 * GPU_BLOCK;
    UNROLL
    for (int i = 0; i < 2 * GPU_BLOCK; i++)
        stops |= (uint32_t)(i > step || (saved_row(lane, imax(step - i, 0))->x >> bit & EACH_HALF))
                 << i;
    return lowest_bit(stops);
}

/* False if the path leaves the kept diagonals, or has too many words. */
DEVICE bool window_walk(const context *c, variant v, const window *b, path *p,
                        uint32_t most_words) {
    while (p->state != AT_BEGINNING) {
        const int place = p->column - p->row - b->origin;
        const int lane = place / GPU_TRACE_COLUMNS, kept = lane - b->shape.first_kept;
        if (place < 0 || kept < 0 || kept >= b->shape.kept || p->count + 4 > most_words)
            return false;
        if (p->column == 0 || p->row == 0) {
            path_along_edge(c, p);
            break;
        }
        const int bit = GPU_TRACE_COLUMNS - 1 - place % GPU_TRACE_COLUMNS;
        const saved_column own = {b->directions.rows + (size_t)(kept * v.pieces) +
                                      (size_t)lane * (size_t)b->directions.stride /
                                          sizeof(word_pair),
                                  b->directions.stride};
        const int limit = imin(p->column, p->row);
        const int run =
            p->state == IN_CELL ? imin(window_run(&own, p->row - b->first_row, bit), limit) : 0;
        if (run > 0)
            path_add(p, CIGAR_M, run);
        p->column -= run;
        p->row -= run;
        if (run < imin(2 * GPU_BLOCK, limit))
            path_step(v, saved_row(&own, p->row - b->first_row), bit, p);
    }
    return true;
}

DEVICE void window_unit(const context *c, variant v, GLOBAL const gpu_queue *queue, uint32_t unit,
                        GLOBAL uint8_t *slab) {
    window b;
    b.shape = window_of(c->params->launch);
    b.lane = warp_lane() & (b.shape.lanes - 1);
    const uint32_t group = (uint32_t)(warp_lane() / b.shape.lanes),
                   entry = unit * (uint32_t)(GPU_WARP / b.shape.lanes) + group;
    const bool has_hit = entry < queue->count;
    const uint32_t index = queue_entries(c, c->params->launch)[has_hit ? entry : 0];
    GLOBAL const gpu_job *job = job_of_hit(c, index);
    GLOBAL gpu_hit *hit = CHUNK_ARRAY(c, gpu_hit, hits) + index;
    const gpu_hit found = *hit;
    b.pair = has_hit ? pair_to_trace(c, job, &found) : no_pair(c);
    b.bounds = bounds_of_job(c, job);
    b.query_length = job->query_length;
    b.origin = window_origin(&b.shape, &b.pair);
    b.first_row = imax(1, 1 - b.origin - b.shape.lanes * GPU_TRACE_COLUMNS);
    b.directions.rows =
        (GLOBAL word_pair *)slab + (size_t)group * (size_t)(b.shape.kept * v.pieces);
    b.directions.stride = (int)window_step_bytes(&b.shape, v.pieces);
    const int score = window_sweep(c, v, &b);

    const uint32_t most_words = window_words(queue->columns);
    path p = {b.pair.columns, b.pair.rows, IN_CELL, 0, NULL, 0};
    p.words = (GLOBAL uint32_t *)(slab + (size_t)window_steps(&b.shape, queue->columns) *
                                             (size_t)b.directions.stride) +
              (size_t)group * most_words;
    const bool leads = has_hit && b.lane == 0;
    const bool is_traced = leads && score == found.score && window_walk(c, v, &b, &p, most_words);
    if (is_traced) {
        path_end_word(&p);
        path_copy(c, &p, path_place(c, &p, hit), 0, 1);
    }
    enqueue(c, c->params->launch + 1, leads && !is_traced, &b.pair, index);
    warp_sync(c);
}

DEVICE void window_queue(const context *c, variant v) {
    GLOBAL gpu_queue *queue = &CHUNK_ARRAY(c, gpu_counters, counters)->queues[c->params->launch];
    const window_shape w = window_of(c->params->launch);
    if (GPU_WARP < w.lanes || queue->count == 0)
        return;
    if (warp_lane() < GPU_BASES)
        ((LOCAL word_pair *)c->profile)[warp_lane()] =
            pair_of(c->params->base_scores[warp_lane()][0], c->params->base_scores[warp_lane()][1]);
    warp_sync(c);
    v.pass = PASS_DIRECTIONS;
    const uint32_t groups = (uint32_t)imax(GPU_WARP / w.lanes, 1),
                   slab_bytes = window_slab_bytes(&w, v.pieces, queue->columns);
    const schedule s = {&queue->next, (queue->count + groups - 1) / groups,
                        (uint32_t)(scratch_room(c) / slab_bytes), 0};
    turn t;
    while (take_turn(c, &s, &t))
        window_unit(c, v, queue, t.unit, slab_at(c, t.slab, slab_bytes));
}

#endif
