#include "forward.h"

#include <string.h>

#define WAVE_TILE_COLUMNS 64
#define CACHED_BYTES                                                                               \
    4096           /* of each of a tile's five arrays, so that they stay in the first cache */
#define ROW_COST 6 /* of a row apart from its columns, in columns */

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
}

/* Pairs of different lengths lie at different columns in a stripe. */
static int64_t most_stripe_rows(const group *g) {
    int64_t shortest = g->columns;
    for (int i = 0; i < g->count; i++)
        shortest = min64(shortest, g->pairs[i]->columns);
    return min64(g->rows, (int64_t)g->band_high - g->band_low + g->width + g->columns - shortest);
}

double group_cost(const pair_work *w, const group *g) {
    const int lanes = lanes_for(w, g->pairs[0]->bytes);
    const double rows = (double)most_stripe_rows(g) + (g->is_wave ? 2 * lanes : lanes / 2);
    return rows * (g->is_wave ? (double)g->stripes * g->width / lanes : g->columns + 1) +
           rows * g->stripes * ROW_COST;
}

static int64_t column_bytes(const pair_work *w, const group *g) {
    return most_stripe_rows(g) * (1 + w->request->scheme.pieces) *
           (g->is_wave ? g->pairs[0]->bytes : w->vector_bytes);
}

int64_t group_kept_bytes(const pair_work *w, const group *g) {
    return column_bytes(w, g) * (g->stripes - 1);
}

static int64_t kept_columns(const group *g) {
    return (g->stripes - 1) / g->span + g->span - 1;
}

/* The shortest that leaves half of the budget, or else that which takes the least memory. */
static void choose_span(const pair_work *w, group *g) {
    for (g->span = 1; g->is_wave && g->keeps_columns && g->span * g->span < g->stripes &&
                      kept_columns(g) * column_bytes(w, g) > w->budget / 2;)
        g->span++;
}

/* Of the column on the stripe's right. */
static int64_t place_of_column(const group *g, int stripe) {
    const int back = g->stripes - 2 - stripe;
    return !g->keeps_columns
               ? 0
               : back % g->span + (back % g->span == g->span - 1 ? back / g->span : 0);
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
    s->first_row = (int)max64(1, first_column + p->band_low);
    s->last_row = (int)min64(p->rows, first_column + g->width - 1 + p->band_high);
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

/* Returns whether any pair goes on. */
static bool merge_stripe(const pair_work *w, const group *g) {
    const sweep *s = &w->sweep;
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
static int first_hopeful_row(const pair_work *w, const group *g, int stripe) {
    const pairwise_request *r = w->request;
    const saved_column *left = &g->saved[stripe - 1];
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

bool group_forward(pair_work *w, group *g) {
    const int64_t each = column_bytes(w, g);
    choose_span(w, g);
    uint8_t *columns = buffer_reserve(w->columns, g->keeps_columns ? kept_columns(g) * each
                                                  : g->stripes > 1 ? each
                                                                   : 0);
    g->saved = buffer_reserve(w->stripes, g->stripes * (int64_t)sizeof *g->saved);
    if (columns == NULL || g->saved == NULL || (!g->is_wave && !transpose_targets(w, g)))
        return false;
    const int bytes = g->pairs[0]->bytes;
    for (int stripe = 0; stripe < g->stripes - !g->finds_ends; stripe++) {
        sweep *s = g->is_wave ? wave_for(w, g, g->pairs[0], stripe) : tiles_for(w, g, stripe);
        s->takes_notes = g->finds_ends;
        if (stripe > 0 && g->finds_ends && w->request->mode == ALNPLUG_LOCAL)
            s->first_row = (int)max64(s->first_row, first_hopeful_row(w, g, stripe));
        s->left = stripe > 0 ? g->saved[stripe - 1] : (saved_column){0};
        s->right = g->saved[stripe] = (saved_column){
            stripe + 1 < g->stripes ? columns + place_of_column(g, stripe) * each : NULL,
            s->first_row, s->last_row, g->is_wave ? 1 : lanes_for(w, bytes)};
        w->sweepers[bytes / 2](s);
        if (g->finds_ends && !merge_stripe(w, g))
            break;
    }
    return true;
}

void group_restore(pair_work *w, const group *g, const pair *p, int stripe, int first_row,
                   int last_row) {
    for (int each = span_begin(g, stripe); each < stripe; each++) {
        sweep *s = wave_for(w, g, p, each);
        saved_column *right = &g->saved[each];
        right->first_row = s->first_row = (int)max64(s->first_row, first_row);
        right->last_row = s->last_row = (int)min64(s->last_row, last_row);
        s->left = each > 0 ? g->saved[each - 1] : (saved_column){0};
        s->right = *right;
        w->sweepers[p->bytes / 2](s);
    }
}
