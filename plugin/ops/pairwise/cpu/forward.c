#include "forward.h"

#include "ops/pairwise/replay.h"

#include <string.h>

#define WAVE_TILE_COLUMNS 64
#define CACHED_BYTES                                                                               \
    4096           /* of each of a tile's five arrays, so that they stay in the first cache */
#define ROW_COST 6 /* of a row apart from its columns, in columns */

#define LEAST_TIER_ROWS 4096
#define MOST_GROUP_ROWS 65536
#define HISTORY_COLUMNS 3 /* hold as much as the traceback of one stripe */

int most_group_rows(const pair_work *w) {
    return (int)clamp64(w->budget / 8 / w->vector_bytes, LEAST_TIER_ROWS, MOST_GROUP_ROWS);
}

/* Pairs of different lengths lie at different columns in a stripe. */
static int64_t most_stripe_rows(const group *g) {
    int64_t shortest = g->columns;
    for (int i = 0; i < g->count; i++)
        shortest = min64(shortest, g->pairs[i]->columns);
    return min64(g->rows, (int64_t)g->band_high - g->band_low + g->width + g->columns - shortest);
}

static int64_t saved_row_bytes(const pair_work *w, const group *g) {
    return (1L + w->request->scheme.pieces) * (g->is_wave ? g->pairs[0]->bytes : w->vector_bytes);
}

/* Columns that would take more than half of the budget are cut to a quarter. A tier that is not
 * much taller than wide would save less than its top row costs. */
static int tier_rows(const pair_work *w, const group *g) {
    const int columns = g->keeps_columns ? g->stripes + HISTORY_COLUMNS : g->stripes > 1;
    const int64_t least = max64(2L * g->columns, LEAST_TIER_ROWS);
    if (!g->is_wave || columns == 0 || most_stripe_rows(g) <= least)
        return g->rows;
    const int64_t affordable = w->budget / 2 / columns / saved_row_bytes(w, g);
    return most_stripe_rows(g) <= affordable ? g->rows : (int)max64(affordable / 2, least);
}

/* Z-drop looks at a tile's last column, so those must fall on its interval. */
void group_lay_out(const pair_work *w, group *g) {
    const int lanes = lanes_for(w, g->pairs[0]->bytes);
    g->columns = g->rows = 0;
    g->band_low = NO_BAND;
    g->band_high = -NO_BAND;
    for (int i = 0; i < g->count; i++) {
        g->columns = (int)max64(g->columns, g->pairs[i]->columns);
        g->rows = (int)max64(g->rows, g->pairs[i]->rows);
        g->band_low = (int)min64(g->band_low, g->pairs[i]->band_low);
        g->band_high = (int)max64(g->band_high, g->pairs[i]->band_high);
    }
    const bool drops = g->finds_ends && w->request->zdrop > 0;
    const int64_t band = (int64_t)g->band_high - g->band_low + 1;
    if (g->is_wave) {
        int64_t each = min64(divide_up(g->columns + 1, lanes),
                             clamp64(band / lanes / 3, 4, WAVE_TILE_COLUMNS));
        while (drops && ALNPLUG_ZDROP_INTERVAL % each != 0)
            each += each < ALNPLUG_ZDROP_INTERVAL ? 1 : -1;
        g->width = (int)each * lanes;
    } else {
        const int cached = (int)min64(MAX_TILE_COLUMNS, CACHED_BYTES / w->vector_bytes);
        g->width = drops || band < cached ? ALNPLUG_ZDROP_INTERVAL : cached;
        g->keeps_columns &= g->width % lanes == 0;
    }
    g->stripes = g->columns / g->width + 1;
    g->tier_rows = tier_rows(w, g);
}

double group_cost(const pair_work *w, const group *g) {
    const int lanes = lanes_for(w, g->pairs[0]->bytes);
    const double rows = (double)most_stripe_rows(g) + (g->is_wave ? 2 * lanes : lanes / 2);
    return rows * (g->is_wave ? (double)g->stripes * g->width / lanes : g->columns + 1) +
           rows * g->stripes * ROW_COST;
}

static int64_t column_bytes(const pair_work *w, const group *g) {
    return min64(most_stripe_rows(g), g->tier_rows) * saved_row_bytes(w, g);
}

int64_t group_kept_bytes(const pair_work *w, const group *g) {
    return most_stripe_rows(g) * saved_row_bytes(w, g) * (g->stripes - 1);
}

static void clear_notes(const pairwise_request *r, tile *t) {
    const int before = t->pair != NULL ? t->pair->best.score : 0;
    t->best = (cell){r->mode == ALNPLUG_LOCAL && before == 0 ? 0 : before - 1, -1, 0};
    t->last = (cell){NEVER, 0, 0};
}

sweep *wave_for(pair_work *w, const group *g, const pair *p, int stripe) {
    const int lanes = lanes_for(w, p->bytes), first_column = first_column_of(g, p, stripe);
    sweep *s = &w->sweep;
    s->request = w->request;
    s->is_wave = true;
    s->takes_notes = false;
    s->columns = g->width / lanes;
    s->first_row = (int)max64(g->tier.top_row + 1, first_column + p->band_low);
    s->last_row =
        (int)min64(min64(p->rows, g->tier.last_row), first_column + g->width - 1 + p->band_high);
    const ptrdiff_t offset = (ptrdiff_t)stripe * g->width;
    s->top =
        g->tier.top != NULL && s->first_row == g->tier.top_row + 1 ? g->tier.top + offset : NULL;
    s->bottom =
        g->tier.bottom != NULL && s->last_row == g->tier.last_row && s->first_row <= s->last_row
            ? g->tier.bottom + offset
            : NULL;
    s->left.scores = s->right.scores = s->history = s->checkpoints = NULL;
    s->first_step = s->end_step = 0;
    for (int lane = 0; lane < lanes; lane++) {
        s->tiles[lane] = (tile){.pair = p, .first_column = first_column + lane * s->columns};
        clear_notes(w->request, &s->tiles[lane]);
    }
    return s;
}

/* The first stripe leaves out the padding that no pair needs. */
static sweep *tiles_for(pair_work *w, const group *g, int stripe) {
    sweep *s = &w->sweep;
    s->request = w->request;
    s->is_wave = false;
    s->columns = stripe == 0 ? g->columns % g->width + 1 : g->width;
    s->letters = w->letters->data;
    s->history = s->checkpoints = NULL;
    s->top = s->bottom = NULL;
    s->first_step = s->end_step = 0;
    s->first_row = INT32_MAX;
    s->last_row = 0;
    for (int lane = 0; lane < lanes_for(w, g->pairs[0]->bytes); lane++) {
        const pair *p = lane < g->count ? g->pairs[lane] : NULL;
        const int next_column = p != NULL ? first_column_of(g, p, stripe + 1) : 0;
        s->tiles[lane] = (tile){.pair = p, .first_column = next_column - s->columns};
        clear_notes(w->request, &s->tiles[lane]);
        if (p == NULL)
            continue;
        s->first_row = (int)min64(s->first_row, max64(1, next_column - s->columns + p->band_low));
        s->last_row = (int)max64(s->last_row, min64(p->rows, next_column - 1 + p->band_high));
    }
    return s;
}

static inline void spread_letters(const pairwise_request *r, const pair *p, uint8_t *out,
                                  ptrdiff_t stride) {
    const pair copy = *p;
    if (r->targets.bits < 8) {
        for (int at = 1; at <= copy.rows; at++, out += stride)
            *out = (uint8_t)target_letter(r, &copy, at);
        return;
    }
    const uint8_t *data = r->targets.data, *letter_of = r->targets.letter_of;
    for (int at = 1; at <= copy.rows; at++, out += stride)
        *out = letter_of[data[place_of(copy.target, at)]];
}

/* A vector of letters for each row. The host is little-endian. */
static bool transpose_targets(pair_work *w, const group *g) {
    const int64_t bytes = (int64_t)g->rows * w->vector_bytes;
    uint8_t *letters = buffer_reserve(w->letters, bytes);
    if (letters == NULL)
        return false;
    memset(letters, 0, (size_t)bytes);
    for (int lane = 0; lane < g->count; lane++)
        spread_letters(w->request, g->pairs[lane], letters + (ptrdiff_t)lane * g->pairs[0]->bytes,
                       w->vector_bytes);
    return true;
}

/* Tiles of one pair must come from left to right. */
static void merge_notes(const pairwise_request *r, const tile *t, int columns, pair *p) {
    const int last_column = t->first_column + columns - 1, left = p->columns - last_column;
    if (p->is_dropped || last_column < 0)
        return;
    if (t->best.row >= 0)
        p->best = better_cell(p->best, t->best);
    if (left == 0 && r->mode == ALNPLUG_GLOBAL)
        p->best = better_cell(p->best, t->last);
    if (left == 0 && r->mode == ALNPLUG_EXTEND)
        p->full = t->last;
    p->is_dropped = r->zdrop > 0 && last_column > 0 && left > 0 &&
                    left % ALNPLUG_ZDROP_INTERVAL == 0 && t->last.score < p->best.score - r->zdrop;
}

static void carry_notes(pair_work *w, const group *g, int stripe) {
    const int lanes = lanes_for(w, g->pairs[0]->bytes);
    cell *notes = g->tier.notes + 2L * stripe * lanes;
    for (tile *t = w->sweep.tiles; t < w->sweep.tiles + lanes; t++, notes += 2) {
        if (g->tier.top != NULL && notes[0].row >= 0)
            t->best = t->best.row >= 0 ? better_cell(t->best, notes[0]) : notes[0];
        if (g->tier.top != NULL)
            t->last = better_cell(t->last, notes[1]);
        notes[0] = t->best;
        notes[1] = t->last;
    }
}

/* Returns whether any pair goes on. */
static bool merge_stripe(pair_work *w, const group *g, int stripe) {
    const sweep *s = &w->sweep;
    if (g->tier.notes != NULL)
        carry_notes(w, g, stripe);
    if (g->tier.bottom != NULL)
        return true;
    bool goes_on = false;
    for (int lane = 0; lane < (g->is_wave ? lanes_for(w, g->pairs[0]->bytes) : g->count); lane++)
        merge_notes(w->request, &s->tiles[lane], s->columns, g->pairs[g->is_wave ? 0 : lane]);
    for (int i = 0; i < g->count; i++)
        goes_on |= !g->pairs[i]->is_dropped;
    return goes_on;
}

/* Once the columns that are left cannot earn a pair's best score afresh, a better or equal local
 * path must enter from the left with the difference. Rows above the first such entry are skipped.
 */
static int first_hopeful_row(const pair_work *w, const group *g, int stripe,
                             const saved_column *left) {
    const pairwise_request *r = w->request;
    const storage form = storage_for(g->pairs[0]->bytes);
    const int64_t gain = (int64_t)r->scheme.best * (g->stripes - stripe) * g->width;
    for (int lane = 0; lane < g->count; lane++)
        if (gain >= g->pairs[lane]->best.score)
            return 0;
    ptrdiff_t at = 0;
    for (int row = left->first_row; row <= left->last_row;
         row++, at += (ptrdiff_t)(1 + r->scheme.pieces) * left->stride)
        for (int lane = 0; lane < g->count; lane++)
            if (stored_score(form, left->scores, at + lane) + gain >= g->pairs[lane]->best.score)
                return row;
    return g->rows + 1;
}

bool group_reserve(pair_work *w, group *g) {
    const int64_t each = column_bytes(w, g), edges = g->stripes - 1;
    g->height = 0;
    g->room = (int)(!g->keeps_columns ? min64(edges, 1)
                    : g->is_wave      ? replay_room(edges, w->budget / 2 / max64(each, 1))
                                      : edges);
    g->kept = buffer_reserve(w->stripes, g->room * (int64_t)sizeof *g->kept);
    return g->kept != NULL && buffer_reserve(w->columns, g->room * each) != NULL &&
           (g->is_wave || transpose_targets(w, g));
}

/* The way to the left edge of stripe `end`. */
typedef struct advance {
    int end, stop; /* the next stripe whose left edge is kept */
    saved_column left;
} advance;

/* The column on the right goes to the stack's first free place, and stays there at a stop. */
static void pass_stripe(pair_work *w, group *g, advance *a, int stripe) {
    sweep *s = &w->sweep;
    const int bytes = g->pairs[0]->bytes;
    if (stripe == a->stop && stripe < a->end)
        a->stop += (int)replay_step(a->end - stripe, g->room - g->height);
    s->left = a->left;
    s->right = a->left = (saved_column){
        stripe < a->end ? (uint8_t *)w->columns->data + g->height * column_bytes(w, g) : NULL,
        s->first_row, s->last_row, g->is_wave ? 1 : lanes_for(w, bytes)};
    w->sweepers[bytes / 2](s);
    if (stripe + 1 == a->stop)
        g->kept[g->height++] = (kept_column){stripe, s->right};
}

void group_forward(pair_work *w, group *g, int stripes) {
    const bool skips =
        g->finds_ends && w->request->mode == ALNPLUG_LOCAL && g->tier_rows == g->rows;
    advance a = {.end = stripes - 1};
    for (int stripe = 0; stripe < stripes; stripe++) {
        sweep *s = g->is_wave ? wave_for(w, g, g->pairs[0], stripe) : tiles_for(w, g, stripe);
        s->takes_notes = g->finds_ends;
        if (stripe > 0 && skips)
            s->first_row = (int)max64(s->first_row, first_hopeful_row(w, g, stripe, &a.left));
        pass_stripe(w, g, &a, stripe);
        if (g->finds_ends && !merge_stripe(w, g, stripe))
            break;
    }
}

int group_unwind(group *g, int stripe) {
    while (g->height > 0 && g->kept[g->height - 1].stripe >= stripe)
        g->height--;
    return g->height > 0 ? g->kept[g->height - 1].stripe + 1 : 0;
}

void group_restore(pair_work *w, group *g, int stripe, int first_row, int last_row) {
    advance a = {stripe, group_unwind(g, stripe), top_column(g)};
    for (int each = a.stop; each < stripe; each++) {
        sweep *s = wave_for(w, g, g->pairs[0], each);
        s->first_row = (int)max64(s->first_row, first_row);
        s->last_row = (int)min64(s->last_row, last_row);
        pass_stripe(w, g, &a, each);
    }
}
