/* Walking a path back through one stripe's directions, and collecting its CIGAR. */
#ifndef GPU_PAIRWISE_TRACE_PATH_H
#define GPU_PAIRWISE_TRACE_PATH_H

#include "gpu/pairwise/stripe.h"
#include "trace_triage.h"

/* A gap's state is that of its first piece, plus 1 for the second. */
enum { IN_CELL, IN_DELETION, IN_INSERTION = 3, AT_BEGINNING = 5 };

typedef struct path {
    int column, row, state;
    uint32_t word; /* the CIGAR word being built */
    GLOBAL uint32_t
        *words; /* the finished ones, last first; NULL in a lane that only counts them */
    uint32_t count;
} path;

DEVICE void path_end_word(path *p) {
    if (p->words != NULL)
        p->words[p->count] = p->word;
    p->count++;
    p->word = 0;
}

DEVICE void path_add(path *p, uint32_t operation, int length) {
    if (p->word >> 4 != 0 && (p->word & 15) != operation)
        path_end_word(p);
    p->word = ((p->word & ~15U) + ((uint32_t)length << 4)) | operation;
}

/* The state that a cell's H came from: IN_CELL for the diagonal. See store_directions(). */
DEVICE int source_of(variant v, GLOBAL const word_pair *at, int bit) {
    const uint32_t first = at[0].x >> bit;
    if (!(first & 1))
        return first >> 16 & 1 ? AT_BEGINNING : IN_CELL;
    if (!(first >> 16 & 1))
        return IN_DELETION;
    if (v.pieces == 1)
        return IN_INSERTION;
    const uint32_t second = at[1].x >> bit;
    return !(second & 1) ? IN_DELETION + 1 : IN_INSERTION + (int)(second >> 16 & 1);
}

/* Leaves a cell by its directions, or finds that the path begins there. */
DEVICE void path_step(variant v, GLOBAL const word_pair *at, int bit, path *p) {
    if (p->state == IN_CELL)
        p->state = source_of(v, at, bit);
    if (p->state == IN_CELL) {
        path_add(p, CIGAR_M, 1);
        p->column--;
        p->row--;
    } else if (p->state < IN_INSERTION) {
        path_add(p, CIGAR_D, 1);
        p->state = at[p->state - IN_DELETION].y >> bit & 1 ? p->state : IN_CELL;
        p->row--;
    } else if (p->state != AT_BEGINNING) {
        path_add(p, CIGAR_I, 1);
        p->state = at[p->state - IN_INSERTION].y >> (16 + bit) & 1 ? p->state : IN_CELL;
        p->column--;
    }
}

/* From row 0 or column 0 to the beginning. */
DEVICE void path_along_edge(const context *c, path *p) {
    if (p->column > 0 && !(c->params->flags & GPU_FREE_QUERY_BEGIN)) {
        path_add(p, CIGAR_I, p->column);
        p->column = 0;
    } else if (p->row > 0 && !(c->params->flags & GPU_FREE_TARGET_BEGIN)) {
        path_add(p, CIGAR_D, p->row);
        p->row = 0;
    }
    p->state = AT_BEGINNING;
}

/* The directions of a cell in the sweep, for any lane of its group. */
DEVICE GLOBAL const word_pair *directions_at(variant v, const stripe *s, int row, int column) {
    const int lane = (column - s->first_column[0]) / GPU_TRACE_COLUMNS;
    // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): a few words
    return saved_row(&s->directions, row - s->first_row + lane) +
           (lane - place_in(s, 0).lane) * v.pieces;
}

DEVICE int direction_bit(const stripe *s, int column) {
    return GPU_TRACE_COLUMNS - 1 - (column - s->first_column[0]) % GPU_TRACE_COLUMNS;
}

DEVICE bool was_swept(const stripe *s, int row, int column) {
    return column >= imax(s->first_column[0], 1) && row >= s->first_row && row <= s->last_row;
}

DEVICE bool keeps_state(variant v, const stripe *s, int row, int column, int state) {
    GLOBAL const word_pair *at = directions_at(v, s, row, column);
    const int bit = direction_bit(s, column);
    return state == IN_CELL       ? (uint32_t)((at->x >> bit & EACH_HALF) == 0)
           : state < IN_INSERTION ? at[state - IN_DELETION].y >> bit & 1
                                  : at[state - IN_INSERTION].y >> (16 + bit) & 1;
}

/* Until the path leaves what was swept, or begins. All lanes of a group hold it. Each looks at one
 * of the cells ahead, supposing that the state stays, so one wait for memory covers a whole run. */
DEVICE void path_walk(const context *c, variant v, const stripe *s, path *p) {
    const int lane = place_in(s, 0).lane;
    for (;;) {
        const bool walks = p->state != AT_BEGINNING && was_swept(s, p->row, p->column);
        if (warp_ballot(c, walks) == 0)
            break;
        const int up = p->state < IN_INSERTION, back = p->state == IN_CELL || !up;
        const int row = p->row - lane * up, column = p->column - lane * back;
        const bool keeps =
            walks && was_swept(s, row, column) && keeps_state(v, s, row, column, p->state);
        const uint32_t changes = warp_ballot(c, !keeps) >> (warp_lane() - lane);
        const int run = changes == 0 ? s->lanes : imin(lowest_bit(changes), s->lanes);
        if (run > 0)
            path_add(p, !up ? CIGAR_I : back ? CIGAR_M : CIGAR_D, run);
        p->row -= run * up;
        p->column -= run * back;
        if (walks && run < s->lanes && was_swept(s, p->row, p->column))
            path_step(v, directions_at(v, s, p->row, p->column), direction_bit(s, p->column), p);
    }
    if (p->state != AT_BEGINNING && (p->column == 0 || p->row == 0))
        path_along_edge(c, p);
}

/* One lane does this, once the last word has ended. Returns the CIGAR's place. */
DEVICE uint32_t path_place(const context *c, const path *p, GLOBAL gpu_hit *hit) {
    hit->query_begin = p->column;
    hit->target_begin = p->row;
    hit->cigar_count = p->count;
    return hit->cigar = shared_add(&CHUNK_ARRAY(c, gpu_counters, counters)->cigar_words, p->count);
}

/* One lane's share of the words. */
DEVICE void path_copy(const context *c, const path *p, uint32_t place, int lane, int lanes) {
    if (place + p->count <= c->params->cigar_capacity)
        for (uint32_t i = (uint32_t)lane; i < p->count; i += (uint32_t)lanes)
            c->cigars[place + i] = p->words[p->count - 1 - i];
}

#endif
