/* Sweeping a stripe: its profile, and the wavefront that is compiled for its width. */
#ifndef GPU_PAIRWISE_STRIPE_H
#define GPU_PAIRWISE_STRIPE_H

#include "gpu/pairwise/score/sweep16.h"
#include "multi_warp_sweep.h"

PER_KERNEL DEVICE void sweep_as(const context *c, variant v, const pair *pairs, const stripe *s,
                                notes *n) {
    if (v.is_sweep16)
        sweep16_rows(c, v, pairs, s, n);
    else if (HAS_MULTI_WARP && v.is_multi_warp)
        sweep_tiles(c, v, pairs, s, n);
    else
        sweep_rows(c, v, pairs, s, n);
}

#define SWEEP_WITH(count)                                                                          \
    case count:                                                                                    \
        v.columns = count;                                                                         \
        if (v.column_set & GPU_COLUMNS(count))                                                     \
            sweep_as(c, v, pairs, s, n);                                                           \
        break

DEVICE void prepare_stripe(const context *c, variant v, const pair *pairs, const stripe *s) {
    const int first_columns[2] = {place_in(s, 0).first_column,
                                  place_in(s, v.halves - 1).first_column};
    const bool rests =
        !v.is_sweep16 && s->first_row > s->last_row; /* its lanes must branch together */
    profiles_build(c, v, pairs, first_columns, rests ? 0 : s->columns,
                   (v.is_sweep16 ? sweep16_bias(c, v) : 0) +
                       (has_lift(v) ? (uint32_t)c->params->lift : 0));
}

/* All lanes of the warp call these together. This is for the passes of traceback. */
DEVICE void sweep(const context *c, variant v, const pair *p, const stripe *s) {
    prepare_stripe(c, v, p, s);
    sweep_rows(c, v, p, s, NULL);
}

/* `n` has the notes on each pair. */
PER_KERNEL DEVICE void score_stripe(const context *c, variant v, const pair *pairs, const stripe *s,
                                    notes *n) {
    prepare_stripe(c, v, pairs, s);
#if GPU_WARP == 1 /* on a processor, one body does as well and compiles sooner */
    v.columns = s->columns;
    sweep_rows(c, v, pairs, s, n);
#else
    switch (s->columns) {
        SWEEP_WITH(4);
        SWEEP_WITH(6);
        SWEEP_WITH(8);
        SWEEP_WITH(12);
        SWEEP_WITH(16);
        SWEEP_WITH(20);
        SWEEP_WITH(22);
        SWEEP_WITH(24);
        SWEEP_WITH(26);
        SWEEP_WITH(28);
        SWEEP_WITH(30);
        SWEEP_WITH(32);
        SWEEP_WITH(34);
        SWEEP_WITH(36);
        SWEEP_WITH(38);
        SWEEP_WITH(40);
    default:
        break;
    }
#endif
}

#endif
