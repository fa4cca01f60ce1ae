#include "tiers.h"

#include "ops/pairwise/replay.h"

#include <string.h>

static int64_t note_count(const pair_work *w, const group *g) {
    return g->finds_ends ? 2L * g->stripes * lanes_for(w, g->pairs[0]->bytes) : 0;
}

bool tiers_reserve(pair_work *w, group *g, tiers *t) {
    *t = (tiers){.group = g, .cells = (int64_t)g->stripes * g->width + 1};
    if (g->tier_rows < g->rows) {
        const int64_t row_bytes = t->cells * (int64_t)sizeof *t->spare, notes = note_count(w, g);
        t->room = (int)(g->keeps_columns
                            ? replay_room((g->rows - 1) / g->tier_rows, w->budget / 4 / row_bytes)
                            : 1);
        t->spare = buffer_reserve(w->tops, (t->room + 1) * row_bytes +
                                               t->room * (int64_t)sizeof *t->numbers +
                                               notes * (int64_t)sizeof(cell));
        if (t->spare == NULL)
            return false;
        t->numbers = (int *)(t->spare + (t->room + 1) * t->cells);
        g->tier.notes = notes > 0 ? (cell *)(t->numbers + t->room) : NULL;
    }
    return group_reserve(w, g);
}

static saved_cell *row_at(const tiers *t, int place) {
    return t->spare + (place + 1) * t->cells;
}

/* A row's first cell lies left of the first stripe. */
static void set_tier(const tiers *t, int number, int place) {
    group *g = t->group;
    g->tier.top_row = number * g->tier_rows;
    g->tier.last_row = (int)min64((int64_t)g->tier.top_row + g->tier_rows, g->rows);
    g->tier.top = number > 0 ? row_at(t, place) + 1 : NULL;
    g->tier.bottom = NULL;
    g->height = 0;
}

/* Sweeps the tier, and leaves its last row in the first free place. Stripes that the band keeps
 * from that row write nothing to it. */
static void descend(pair_work *w, const tiers *t, int stripes) {
    group pass = *t->group;
    const pair *p = pass.pairs[0];
    const int before = first_column_of(&pass, p, 0) - 1;
    for (int k = 0; k < t->cells; k++)
        t->spare[k] = (saved_cell){value_above(w->request, p, pass.tier.last_row, before + k),
                                   {NEVER, NEVER}};
    pass.tier.bottom = t->spare + 1;
    group_forward(w, &pass, stripes);
    memcpy(row_at(t, t->height), t->spare, (size_t)t->cells * sizeof *t->spare);
}

void tiers_enter(pair_work *w, tiers *t, int row, int stripes) {
    const int wanted = t->room > 0 ? (row - 1) / t->group->tier_rows : 0;
    while (t->height > 0 && t->numbers[t->height - 1] > wanted)
        t->height--;
    int number = t->height > 0 ? t->numbers[t->height - 1] : 0;
    set_tier(t, number, t->height - 1);
    while (number < wanted) {
        for (int64_t steps = replay_step(wanted - number, t->room - t->height); steps > 0;
             steps--) {
            descend(w, t, stripes);
            set_tier(t, ++number, t->height);
        }
        t->numbers[t->height++] = number;
    }
}

static void score_stripes(pair_work *w, tiers *t, int stripes) {
    t->height = 0;
    tiers_enter(w, t, t->group->rows, stripes);
    group_forward(w, t->group, stripes);
}

/* A drop shows only in the last tier, so a sixteenth of the stripes is tried before a quarter, and
 * so on. */
static bool drops_early(pair_work *w, tiers *t) {
    pair *p = t->group->pairs[0];
    const pair before = *p;
    int share = 1;
    while (share < t->group->stripes)
        share *= 4;
    for (; share > 1; share /= 4) {
        score_stripes(w, t, (int)divide_up(t->group->stripes, share));
        if (p->is_dropped)
            return true;
        *p = before;
    }
    return false;
}

bool group_score(pair_work *w, group *g) {
    tiers t;
    if (!tiers_reserve(w, g, &t))
        return false;
    if (t.room == 0 || w->request->zdrop == 0 || !drops_early(w, &t))
        score_stripes(w, &t, g->stripes);
    return true;
}
