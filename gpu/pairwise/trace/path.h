/* Walking a path back through one stripe's directions, and collecting its CIGAR. */
#ifndef GPU_PAIRWISE_TRACE_PATH_H
#define GPU_PAIRWISE_TRACE_PATH_H

#include "gpu/pairwise/stripe.h"
#include "trace_triage.h"

/* A gap's state is that of its first piece, plus 1 for the second. */
enum { IN_CELL, IN_DELETION, IN_INSERTION = 3, AT_BEGINNING = 5 };

typedef struct path {
    int column, row, state;
    uint32_t word;          /* the CIGAR word being built */
    GLOBAL uint32_t *words; /* the finished ones, last first */
    uint32_t count;
} path;

DEVICE void path_add(path *p, uint32_t operation, int length) {
    if (p->word >> 4 != 0 && (p->word & 15) != operation) {
        p->words[p->count++] = p->word;
        p->word = 0;
    }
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

/* Run by the group's first lane, until the path leaves the stripe or begins. */
DEVICE void path_walk(const context *c, variant v, const stripe *s, path *p) {
    while (p->state != AT_BEGINNING && p->column >= imax(s->first_column[0], 1) && p->row > 0) {
        const int offset = p->column - s->first_column[0], lane = offset / GPU_TRACE_COLUMNS;
        path_step(v,
                  saved_row(&s->directions, p->row - s->first_row + lane) +
                      (size_t)lane * (size_t)v.pieces,
                  GPU_TRACE_COLUMNS - 1 - offset % GPU_TRACE_COLUMNS, p);
    }
    if (p->column == 0 || p->row == 0)
        path_along_edge(c, p);
}

DEVICE void path_finish(const context *c, path *p, GLOBAL gpu_hit *hit) {
    p->words[p->count++] = p->word;
    const uint32_t first =
        shared_add(&CHUNK_ARRAY(c, gpu_counters, counters)->cigar_words, p->count);
    if (first + p->count <= c->params->cigar_capacity)
        for (uint32_t i = 0; i < p->count; i++)
            c->cigars[first + i] = p->words[p->count - 1 - i];
    hit->query_begin = p->column;
    hit->target_begin = p->row;
    hit->cigar = first;
    hit->cigar_count = p->count;
}

#endif
