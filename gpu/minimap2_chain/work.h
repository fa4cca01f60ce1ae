/* One read's state. The cpu plugin compiles these files too, as a warp of one lane.
 *
 * All lanes hold the same state and take the same branches. A step whose order matters is left to
 * the leader, and the others learn its result from from_leader(). Each step ends with the lanes in
 * step, so that the next may read what any of them wrote. */
#ifndef GPU_MINIMAP2_CHAIN_WORK_H
#define GPU_MINIMAP2_CHAIN_WORK_H

#include "gpu/warp/warp.h"
#include "layout.h"

/* Whatever is sorted. An anchor has the bytes of alnplug_anchor. A minimizer's value is
 * position << 1 | strand. */
typedef struct item {
    uint64_t key, value;
} item;

DEVICE int target_position(item anchor) {
    return (int)(uint32_t)anchor.key;
}
DEVICE int read_position(item anchor) {
    return (int)(uint32_t)anchor.value;
}
DEVICE int span_of(item anchor) {
    return (int)(anchor.value >> 32 & 255);
}

/* Positions are below 2^31, so the keys of two targets are further apart than any reach. */
DEVICE bool is_within(item earlier, item later, int reach) {
    return later.key - earlier.key <= (uint64_t)reach;
}

/* What the index has for a minimizer. */
typedef struct seed {
    uint64_t where; /* the only place, or the argument of place_at() */
    uint32_t count;
    int32_t first_anchor; /* or, until that is known, whether the seed stays */
} seed;

typedef struct work {
    const context *c;
    const chain_rules *rules;
    LOCAL uint32_t *own; /* CHAIN_LOCAL_BYTES */
    GLOBAL const uint8_t *letters;
    int length;
    uint32_t name_rank;
    int steps; /* that are left, if HAS_STEP_LIMIT */
    chain_result result;

    int minimizer_count;
    GLOBAL item *minimizers;
    GLOBAL seed *seeds;      /* one for each minimizer */
    GLOBAL uint64_t *stayed; /* alnplug_minimizer */

    /* These have an element for each anchor. */
    GLOBAL item *anchors, *spare, *chains;
    GLOBAL int *score, *from, *mark, *peak;
    GLOBAL int *ranges; /* that wait to be sorted */
    GLOBAL item *dealt; /* these three only in a warp of several lanes; see deal.h */
    GLOBAL int *sources;
    GLOBAL uint8_t *digits;
    int stamp; /* above every mark */
} work;

DEVICE work new_work(const context *c, const chain_rules *rules, LOCAL uint32_t *own,
                     GLOBAL const uint8_t *letters, int length) {
    const work w = {c, rules, own, letters, length, 0, 0, {CHAIN_DONE, 0, 0, 0, 0, 0},
                    0, 0,     0,   0,       0,      0, 0, 0,
                    0, 0,     0,   0,       0,      0, 0, 0};
    return w;
}

/* The includer defines HAS_STEP_LIMIT and these. A block replaces the last one of its number, and
 * is NULL if there is no room. */
enum { BLOCK_MINIMIZERS, BLOCK_ANCHORS, BLOCKS };
DEVICE GLOBAL uint8_t *take_block(const context *c, int number, uint64_t bytes);
DEVICE void look_up_all(const work *w);
DEVICE uint64_t place_at(const context *c, uint64_t where, uint32_t index);
DEVICE uint64_t target_at(const context *c, uint32_t index); /* alnplug_chain_target */

#define IS_LEADER (warp_lane() == 0)
// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration
#define EACH_LANE(i, count) for (int i = warp_lane(); (i) < (count); (i) += GPU_WARP)

DEVICE int from_leader(const work *w, int value) {
    warp_sync(w->c);
    return warp_read_int(w->c, value, 0);
}

DEVICE bool fails(work *w, int outcome) {
    w->result.outcome = outcome;
    return false;
}

/* A step is about one wait for memory. False if they have run out. */
DEVICE bool spend(work *w, int steps) {
    return !HAS_STEP_LIMIT || (w->steps -= steps) >= 0 || fails(w, CHAIN_TOO_LARGE);
}

#define STEPS_PER_ANCHOR 4 /* for the sorts and the backtracking */
#define SPARE_ANCHORS 16   /* for the small arrays that round up */

DEVICE bool reserve_anchors(work *w, int count) {
    const uint64_t n = ((uint64_t)count + SPARE_ANCHORS) / 4 * 4;
    const uint64_t dealt = GPU_WARP > 1 ? n : 0;
    GLOBAL uint8_t *block = take_block(w->c, BLOCK_ANCHORS,
                                       n * (3 * sizeof(item) + 4 * sizeof(int) + 1) +
                                           dealt * (sizeof(item) + sizeof(int) + 1));
    if (block == 0)
        return fails(w, CHAIN_TOO_LARGE);
    w->anchors = (GLOBAL item *)block;
    w->spare = w->anchors + n;
    w->chains = w->spare + n;
    w->dealt = w->chains + n;
    w->sources = (GLOBAL int *)(w->dealt + dealt);
    w->score = w->sources + dealt;
    w->from = w->score + n;
    w->mark = w->from + n;
    w->peak = w->mark + n;
    w->ranges = w->peak + n;
    w->digits = (GLOBAL uint8_t *)w->ranges + n;
    return spend(w, imin(count, CHAIN_MOST_ANCHORS) * STEPS_PER_ANCHOR);
}

#endif
