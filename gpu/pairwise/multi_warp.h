/* Handing out work. Usually a warp takes a unit and does all of its stripes. In a multi-warp launch
 * each stripe goes to its own warp, which follows a few rows behind the warp on its left, so that
 * one large pair fills the card. Work is taken in order from a counter, so a warp only ever waits
 * for one that is already running.
 *
 * The scratch begins with a word of progress for each stripe of each unit. For one unit of three
 * stripes, {STRIPE_DONE, STRIPE_SWEPT, 0} means that the third stripe's warp may read all that the
 * others have saved, and what the first has found. A slab for each unit follows, which holds the
 * edges between its stripes. */
#ifndef GPU_PAIRWISE_MULTI_WARP_H
#define GPU_PAIRWISE_MULTI_WARP_H

#include "context.h"
#include "gpu/warp/warp.h"

/* Only a unit's first stripe reports STRIPE_BEGUN. A stripe reports the later stages only once all
 * stripes on its left have. */
enum { STRIPE_BEGUN = 1, STRIPE_SWEPT, STRIPE_DONE };

typedef struct schedule {
    GLOBAL uint32_t *counter;
    uint32_t units;
    uint32_t slabs;   /* units that the scratch holds at once */
    uint32_t stripes; /* the most of any unit if multi-warp, else 0 */
} schedule;

/* The piece of work that a warp has drawn from the counter. */
typedef struct turn {
    uint32_t unit, slab;
    int stripe;               /* if multi-warp */
    GLOBAL int32_t *progress; /* if multi-warp: this stripe's, and at [-1] its neighbour's */
} turn;

DEVICE void progress_wait(const context *c, GLOBAL const int32_t *progress, int stage) {
    while (warp_ballot(c, shared_load(progress) < stage) != 0)
        shared_pause();
    shared_fence();
}

/* Makes the warp's writes visible, then reports. */
DEVICE void progress_report(const context *c, GLOBAL int32_t *progress, int stage) {
    shared_fence();
    warp_sync(c);
    if (warp_lane() == 0)
        shared_store(progress, stage);
}

DEVICE void wait_for_left(const context *c, const turn *t, int stage) {
    if (t->stripe > 0)
        progress_wait(c, t->progress - 1, stage);
}

DEVICE uint64_t scratch_room(const context *c) {
    return c->params->scratch_bytes - (uint64_t)c->params->progress_words * 4;
}

DEVICE GLOBAL uint8_t *slab_at(const context *c, uint32_t slab, uint64_t slab_bytes) {
    return c->scratch + (size_t)c->params->progress_words * 4 + slab * slab_bytes;
}

/* Returns false when no work is left. Multi-warp units run in waves of one per slab. A unit with
 * fewer stripes than the most still reports STRIPE_DONE for each, in order. */
DEVICE bool take_turn(const context *c, const schedule *s, turn *t) {
    t->stripe = 0;
    t->progress = NULL;
    if (!HAS_MULTI_WARP || s->stripes == 0) {
        t->slab = warp_index();
        if (t->slab >= s->slabs)
            return false;
        t->unit = warp_take(c, s->counter, 1);
        return t->unit < s->units;
    }
    const uint32_t ticket = warp_take(c, s->counter, 1);
    if (ticket >= s->units * s->stripes)
        return false;
    const uint32_t first = ticket / (s->slabs * s->stripes) * s->slabs;
    const uint32_t wave = umin32(s->slabs, s->units - first), within = ticket - first * s->stripes;
    GLOBAL int32_t *progress = (GLOBAL int32_t *)c->scratch;
    t->slab = within % wave;
    t->unit = first + t->slab;
    t->stripe = (int)(within / wave);
    t->progress = progress + (t->unit * s->stripes + (uint32_t)t->stripe);
    if (t->stripe == 0 && first > 0) /* the slab's last user must have finished */
        progress_wait(c, progress + ((t->unit - s->slabs + 1) * s->stripes - 1), STRIPE_DONE);
    return true;
}

#endif
