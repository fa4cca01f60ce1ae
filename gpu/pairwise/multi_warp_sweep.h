/* The wavefront of sweep.h for a pair whose stripes each have a warp. The card is seldom full then,
 * so no other warp fills this one's waits, and what counts is the time of one row. Three things
 * shorten it.
 *
 * A step is a tile of two rows. The second row's cells fill the waits of the first's, and the lanes
 * wait for their neighbours half as often. Away from all edges, a burst of eight steps has no
 * branch.
 *
 * Stripes pass their edges on with no fence. The relay has four words for each row: H, two
 * insertions, and the number of the stripe that they are for. Stripe 3 reads {57, 55, 55, 3},
 * and later writes its own edge there, for stripe 4. A warp asks for the rows of a burst while it
 * computes the one before, and asks again until each has the right number.
 *
 * Only the first lane needs those rows, and only the last makes any. So a burst's edges go in and
 * out through shared memory, after the profile, and sixteen lanes each move a row of the relay. */
#ifndef GPU_PAIRWISE_MULTI_WARP_SWEEP_H
#define GPU_PAIRWISE_MULTI_WARP_SWEEP_H

#include "sweep.h"

#define TILE_ROWS 2
#define BURST_STEPS 8
#define BURST_ROWS (BURST_STEPS * TILE_ROWS)
/* The compiler moves no load ahead of a store to shared memory. So a step's edges are stored this
 * many steps late, and the loads of those steps can go out early. */
#define STAGING_DELAY 2
#define WORD_STEPS 2 /* a word has at least four letters */
#define BURST_WORDS (BURST_STEPS / WORD_STEPS)

/* The first stripe clears the relay, so that nothing in it passes for a number. */
DEVICE void relay_begin(const context *c, const turn *t, GLOBAL four_words *relay, int rows) {
    if (t->stripe > 0) {
        progress_wait(c, t->progress - t->stripe, STRIPE_BEGUN);
        return;
    }
    const four_words nothing = {{0, 0, 0, 0}};
    for (int row = warp_lane(); row < rows; row += GPU_WARP)
        relay[row] = nothing;
    progress_report(c, t->progress, STRIPE_BEGUN);
}

DEVICE four_words relay_ask(const stripe *s, const sides *d, int row) {
    const bool is_inside = (uint32_t)(row - d->left_first) < d->left_rows;
    if (is_inside && s->number > 0)
        return shared_load_four(s->relay + (row - d->left_first));
    const scores value = is_inside ? d->padding : d->never;
    const four_words made = {{value, value, value, (uint32_t)s->number}};
    return made;
}

/* With one gap piece the two insertions are equal, and this uses both. If it left one unused, the
 * compiler would reuse that register at once, and so wait for the load. */
DEVICE edge relay_take(const context *c, variant v, const stripe *s, const sides *d, int row,
                       four_words got) {
    while (SELDOM(warp_ballot(c, got.w[3] != (uint32_t)s->number) != 0)) {
        shared_pause();
        got = relay_ask(s, d, row);
    }
    const edge e = {got.w[0], {v.pieces == 1 ? got.w[1] | got.w[2] : got.w[1], got.w[2]}};
    return e;
}

/* The letters of a burst's rows. Each word is rotated to bring up the next. */
typedef struct burst_letters {
    uint32_t words[BURST_WORDS], rotation, mask;
} burst_letters;

typedef struct tile {
    LOCAL const word_pair *profiles[TILE_ROWS];
    edge edges[TILE_ROWS]; /* its left ones, and then its right */
    int row;
    burst_letters letters;
} tile;

/* In a plain burst all lanes are inside the stripe. On a ramp some are above or below it. They
 * compute all the same, and forget it. Only a careful tile has branches, for the band and for ends
 * on the matrix's edges. A slow ramp would hold up each stripe after this one, and so add up. */
enum { TILE_PLAIN, TILE_RAMP, TILE_CAREFUL };

DEVICE void compute_tile(const context *c, variant v, const costs *cost, const pair *p,
                         const stripe *s, int kind, tile *t, front *f, notes *n) {
    const front before = *f;
    v.hurries = v.pieces == 1 && kind != TILE_CAREFUL;
    UNROLL
    for (int r = 0; r < TILE_ROWS; r++) {
        const int row = t->row + r;
        const bool is_careful = kind == TILE_CAREFUL,
                   counts = kind == TILE_PLAIN || (row >= s->first_row && row <= s->last_row);
        if (is_careful && !counts)
            break;
        row_input in = {{t->profiles[r], t->profiles[r]}, f->diagonal, is_careful, {0, 0}};
        in.in_band[0] =
            !s->keeps_band ? ALL_IN_BAND : band_mask(v, p, place_in(s, 0).first_column, row);
        f->diagonal = t->edges[r].h;
        const scores best = compute_row(v, cost, &in, &f->lane, &t->edges[r]).best;
        const row_view view = {&f->lane, row, best, t->edges[r].h};
        if (v.pass == PASS_SCORE && v.ends != GPU_ENDS_EDGES && counts)
            note_wide_best(v, &view, !is_careful, n);
        if (v.pass == PASS_SCORE && (is_careful || v.ends == GPU_ENDS_EXTEND) && counts)
            note_edges(c, v, p, s, &view, n);
    }
    const bool forgets = kind == TILE_RAMP && t->row < s->first_row;
    f->diagonal = forgets ? before.diagonal : f->diagonal;
    UNROLL
    for (int k = 0; k < v.columns; k++) {
        f->lane.h[k] = forgets ? before.lane.h[k] : f->lane.h[k];
        UNROLL
        for (int i = 0; i < v.pieces; i++)
            f->lane.e[i][k] = forgets ? before.lane.h[k] : f->lane.e[i][k];
    }
}

DEVICE void ask_for_letters(const context *c, const pair *p, int row, letter_feed *feeds) {
    UNROLL
    for (int i = 0; i < BURST_WORDS; i++)
        feeds[i] = feed_begin(&p->target, row - 1 + i * WORD_STEPS * TILE_ROWS, p->rows,
                              c->params->target_log);
}

/* A burst's left edges are its rows 0 to BURST_ROWS - 1 here, and its right edges follow. */
DEVICE LOCAL word_pair *staged_row(const context *c, variant v, int row) {
    return profile_at(c, c->params->letters * c->params->profile_stride) + row * v.pieces;
}

DEVICE edge staged_edge(const context *c, variant v, int row) {
    LOCAL const word_pair *at = staged_row(c, v, row);
    const word_pair first = at[0];
    const edge e = {first.x, {first.y, v.pieces == 2 ? at[1].x : first.y}};
    return e;
}

DEVICE void stage_edge(const context *c, variant v, int row, const edge *e) {
    LOCAL word_pair *at = staged_row(c, v, row);
    at[0] = pair_of(e->h, e->f[0]);
    if (v.pieces == 2)
        at[1].x = e->f[1];
}

/* Begins step `k` of a burst. */
DEVICE void fetch_tile(const context *c, variant v, int k, tile *t) {
    burst_letters *letters = &t->letters;
    UNROLL
    for (int i = 0; i + 1 < BURST_WORDS && k > 0 && k % WORD_STEPS == 0; i++)
        letters->words[i] = letters->words[i + 1];
    UNROLL
    for (int r = 0; r < TILE_ROWS; r++) {
        letters->words[0] = funnel_right(letters->words[0], letters->words[0], letters->rotation);
        t->profiles[r] = profile_of(c, v, 0, letters->words[0] & letters->mask);
        t->edges[r] = hand_over(c, v, GPU_WARP, &t->edges[r], staged_edge(c, v, k * TILE_ROWS + r));
    }
}

DEVICE void stage_tile(const context *c, variant v, int k, const tile *t) {
    UNROLL
    for (int r = 0; r < TILE_ROWS; r++)
        if (warp_lane() == GPU_WARP - 1)
            stage_edge(c, v, BURST_ROWS + k * TILE_ROWS + r, &t->edges[r]);
}

/* `index` is that of the burst's first row in the right edge, which has so many `rows`. */
DEVICE void pass_on(const context *c, variant v, const stripe *s, int index, uint32_t rows) {
    warp_sync(c);
    const edge e = staged_edge(c, v, BURST_ROWS + warp_lane() % BURST_ROWS);
    const uint32_t own = (uint32_t)(index + warp_lane());
    const bool passes = warp_lane() < BURST_ROWS && own < rows;
    const four_words marked = {{e.h, e.f[0], e.f[1], (uint32_t)s->number + 1}};
    shared_store_four(s->relay + own, marked, passes);
    if (v.pass == PASS_CHECKPOINT && s->right.rows != NULL && passes)
        store_edge(v, &s->right, (int)own, &e);
}

/* The steps of a burst that has no careful tile. */
DEVICE void sweep_burst(const context *c, variant v, const costs *cost, const pair *p,
                        const stripe *s, int kind, tile *t, front *f, notes *n) {
    tile done[BURST_STEPS];
    UNROLL
    for (int k = 0; k < BURST_STEPS + STAGING_DELAY; k++) {
        if (k < BURST_STEPS) {
            fetch_tile(c, v, k, t);
            compute_tile(c, v, cost, p, s, kind, t, f, n);
            done[k] = *t;
            t->row += TILE_ROWS;
        }
        if (k >= STAGING_DELAY)
            stage_tile(c, v, k - STAGING_DELAY, &done[k - STAGING_DELAY]);
    }
}

DEVICE void sweep_tiles(const context *c, variant v, const pair *p, const stripe *s, notes *n) {
    const int lane = warp_lane(), rows = s->last_row - s->first_row + 1;
    const int tiles = (rows + TILE_ROWS - 1) / TILE_ROWS, steps = tiles + GPU_WARP - 1;
    const bool is_last = s->first_column[0] + GPU_WARP * v.columns > p->columns;
    const uint32_t log = c->params->target_log;
    const costs cost = costs_of(c, v);
    const sides d = sides_of(c, v, p, s);
    front f;
    sweep_begin(c, v, p, s, &f);
    const row_view view = {&f.lane, 0, 0, f.right.h};
    if (v.pass == PASS_SCORE && s->first_row == 1)
        note_edges(c, v, p, s, &view, n);
    if (rows <= 0)
        return;

    const clear_rows clear = clear_rows_of(v, p, s);
    const bool is_all_careful =
        v.pass == PASS_SCORE &&
        (v.ends == GPU_ENDS_EDGES ? is_last && n->last_from == 0 : !has_room_for_keys(c, v, p));
    const int clear_from =
        warp_max(c, clear.first > 0 ? (clear.first + TILE_ROWS - 1) / TILE_ROWS + lane : 0);
    const bool notes_last_row = v.pass == PASS_SCORE && v.ends == GPU_ENDS_EDGES &&
                                (is_last || c->params->flags & GPU_FREE_QUERY_END);
    const int clear_past = imin(clear.past, rows - notes_last_row),
              clear_to = is_all_careful ? 0
                                        : -warp_max(c, clear_past < rows
                                                           ? -imax(clear_past, 0) / TILE_ROWS - lane
                                                           : -steps - BURST_STEPS);

    const edge corner =
        relay_take(c, v, s, &d, s->first_row - 1, relay_ask(s, &d, s->first_row - 1));
    f.diagonal = lane == 0 && s->first_row > 1 ? corner.h : f.diagonal;
    const uint32_t passed = is_last ? 0 : d.right_rows;
    const burst_letters letters = {{0}, stream_rotation(&p->target, log), (1U << (1U << log)) - 1};
    tile t = {{NULL, NULL}, {corner, corner}, s->first_row - lane * TILE_ROWS, letters};
    letter_feed feeds[BURST_WORDS];
    int relay_row = s->first_row + lane % BURST_ROWS;
    ask_for_letters(c, p, t.row, feeds);
    four_words asked = relay_ask(s, &d, relay_row);
    for (int step = 0; step < steps; step += BURST_STEPS) {
        /* To wait for one load may be to wait for all, so all are used before the next go out. */
        const edge coming = relay_take(c, v, s, &d, relay_row, asked);
        if (lane < BURST_ROWS)
            stage_edge(c, v, lane, &coming);
        warp_sync(c);
        UNROLL
        for (int i = 0; i < BURST_WORDS; i++)
            t.letters.words[i] = computed_here(feed_next(&feeds[i], log));
        schedule_barrier();
        ask_for_letters(c, p, t.row + BURST_ROWS, feeds);
        asked = relay_ask(s, &d, relay_row += BURST_ROWS);
        const bool is_clear = step >= clear_from && step + BURST_STEPS <= clear_to,
                   is_plain = is_clear && step >= GPU_WARP - 1 && step + BURST_STEPS < tiles;
        if (is_plain)
            sweep_burst(c, v, &cost, p, s, TILE_PLAIN, &t, &f, n);
        else if (is_clear)
            sweep_burst(c, v, &cost, p, s, TILE_RAMP, &t, &f, n);
        NO_UNROLL
        for (int k = 0; k < BURST_STEPS && !is_clear; k++, t.row += TILE_ROWS) {
            fetch_tile(c, v, k, &t);
            compute_tile(c, v, &cost, p, s, TILE_CAREFUL, &t, &f, n);
            stage_tile(c, v, k, &t);
        }
        pass_on(c, v, s, s->first_row + (step - (GPU_WARP - 1)) * TILE_ROWS - d.right_first,
                passed);
    }
    warp_sync(c);
}

#endif
