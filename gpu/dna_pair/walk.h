/* A path that the whole warp walks back, and its CIGAR. */
#ifndef GPU_DNA_PAIR_WALK_H
#define GPU_DNA_PAIR_WALK_H

#include "jobs.h"

/* Every lane has the same, apart from `held`. */
typedef struct walk {
    int row, column; /* target and query symbols; the path is done when either is negative */
    int state;
    uint32_t word, count; /* the CIGAR word being built, and the finished ones */
    uint32_t held;        /* finished words wait in the lanes, and are written 32 at a time */
} walk;

DEVICE void walk_flush(const context *c, const gpu_dna_job *e, const walk *w) {
    const uint32_t index = (w->count - 1) / GPU_WARP * GPU_WARP + (uint32_t)warp_lane();
    if (index < umin32(w->count, e->cigar_room))
        ((GLOBAL uint32_t *)(c->output + e->cigar))[index] = w->held;
}

DEVICE void walk_end_word(const context *c, const gpu_dna_job *e, walk *w) {
    if (w->word >> 4 == 0)
        return;
    if (w->count++ % GPU_WARP == (uint32_t)warp_lane())
        w->held = w->word;
    w->word = 0;
    if (w->count % GPU_WARP == 0)
        walk_flush(c, e, w);
}

DEVICE int rows_of(uint32_t operation) {
    return operation != ALNPLUG_CIGAR_I;
}
DEVICE int columns_of(uint32_t operation) {
    return operation <= ALNPLUG_CIGAR_I;
}

DEVICE void walk_on(const context *c, const gpu_dna_job *e, walk *w, uint32_t operation,
                    int length) {
    if (length <= 0)
        return;
    if ((w->word & 15) != operation)
        walk_end_word(c, e, w);
    w->word = ((w->word & ~15U) + ((uint32_t)length << 4)) | operation;
    w->row -= rows_of(operation) * length;
    w->column -= columns_of(operation) * length;
}

#define OFF_THE_MATRIX (-1)

/* `operations` has a nibble for each state. */
DEVICE uint32_t operation_of(uint32_t operations, int state) {
    return operations >> 4 * (state & 7) & 15;
}

/* Lane k has found the state of the k-th cell ahead, supposing that the path keeps its state until
 * there. This takes all steps up to the first change, and that one too. */
DEVICE void walk_ahead(const context *c, const gpu_dna_job *e, walk *w, uint32_t operations,
                       int found) {
    const uint32_t changes = warp_ballot(c, found != w->state);
    const int run = changes != 0 ? lowest_bit(changes) : GPU_WARP;
    const int next = warp_read_int(c, found, run % GPU_WARP);
    walk_on(c, e, w, operation_of(operations, w->state), run);
    if (changes != 0 && next != OFF_THE_MATRIX) {
        w->state = next;
        walk_on(c, e, w, operation_of(operations, next), 1);
    }
}

/* Adds the gaps along the matrix's edge. Returns the hit's status. */
DEVICE alnplug_status walk_finish(const context *c, const gpu_dna_job *e, walk *w,
                                  uint32_t deletion) {
    walk_on(c, e, w, deletion, w->row + 1);
    walk_on(c, e, w, ALNPLUG_CIGAR_I, w->column + 1);
    walk_end_word(c, e, w);
    if (w->count % GPU_WARP != 0)
        walk_flush(c, e, w);
    return w->count <= e->cigar_room ? ALNPLUG_OK : ALNPLUG_TOO_LARGE;
}

#endif
