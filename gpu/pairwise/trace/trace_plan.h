/* How a queue is traced. Only the device knows what the queue holds, so each warp works out the
 * same plan from its counters. */
#ifndef GPU_PAIRWISE_TRACE_TRACE_PLAN_H
#define GPU_PAIRWISE_TRACE_TRACE_PLAN_H

#include "path.h"

/* A slab serves one warp: the right edge of each stripe but the last, one stripe's directions,
 * and each group's CIGAR. For one group of 32 lanes, so stripes of 512, a query of 1,200 with 100
 * rows in its band has two saved columns of 800 bytes, from byte 1,600 the directions of 644 steps
 * at 256 bytes each, and from byte 166,464 room for 2,402 CIGAR words. */
typedef struct trace_plan {
    int lanes;
    uint32_t groups;                        /* that work in each warp */
    uint64_t column_pairs;                  /* word_pairs per saved column */
    uint64_t directions, words, slab_bytes; /* byte offsets in the slab, and its size */
    uint32_t words_per_group;
    schedule schedule;
} trace_plan;

DEVICE trace_plan plan_with(variant v, GLOBAL const gpu_queue *queue, int lanes, uint32_t groups) {
    const int width = lanes * GPU_TRACE_COLUMNS;
    const uint64_t saved = (uint64_t)stripe_count((int)queue->columns, width) - 1;
    const uint64_t steps = (uint64_t)queue->rows + (uint64_t)(width + lanes);
    trace_plan plan;
    plan.lanes = lanes;
    plan.groups = groups;
    plan.column_pairs = (uint64_t)queue->rows * groups * (uint64_t)v.pieces;
    plan.words_per_group = 2 * queue->columns + 2;
    plan.directions = saved * plan.column_pairs * sizeof(word_pair);
    plan.words =
        plan.directions + steps * groups * (uint64_t)(lanes * v.pieces) * sizeof(word_pair);
    plan.slab_bytes = (plan.words + (uint64_t)plan.words_per_group * groups * 4 + 255) / 256 * 256;
    return plan;
}

/* Picks the group width that finishes soonest: narrow groups waste the least around a narrow band,
 * and wide ones serve few hits or little scratch. If not one hit fits, the schedule has no slabs,
 * and slab_bytes is the least that would do. */
DEVICE trace_plan plan_queue(const context *c, variant v, GLOBAL gpu_queue *queue) {
    const uint64_t room = scratch_room(c);
    trace_plan best = plan_with(v, queue, GPU_WARP, 1);
    best.schedule.slabs = best.schedule.units = best.schedule.stripes = 0;
    float best_time = 0;
    NO_UNROLL
    for (int lanes = GPU_WARP; lanes >= 1; lanes /= 2) {
        trace_plan plan = plan_with(v, queue, lanes, (uint32_t)(GPU_WARP / lanes));
        if (plan.slab_bytes > room)
            plan = plan_with(v, queue, lanes, 1);
        schedule *s = &plan.schedule;
        s->units = (queue->count + plan.groups - 1) / plan.groups;
        s->slabs = umin32(s->units, warp_count());
        if (plan.slab_bytes * s->slabs > room)
            s->slabs = (uint32_t)(room / plan.slab_bytes);
        s->stripes = 0;
        if (s->slabs == 0) {
            if (best.schedule.slabs == 0 && plan.slab_bytes < best.slab_bytes)
                best = plan;
            continue;
        }
        const uint32_t width = (uint32_t)lanes * GPU_TRACE_COLUMNS;
        const uint32_t stripes = (uint32_t)stripe_count((int)queue->columns, (int)width);
        float forward = (float)(queue->rows + width);
        if (lanes == GPU_WARP && stripes > 2 && queue->rows > 2 * width &&
            2 * s->slabs <= warp_count() &&
            (uint64_t)s->units * stripes <= c->params->progress_words) {
            s->stripes = stripes;
            forward /= (float)umin32(umin32(stripes, queue->rows / width), warp_count() / s->slabs);
        }
        /* A row with directions and its walk cost about three without. Rows take longer as more
         * warps share a multiprocessor. */
        const float crowding = 0.5F + (float)s->slabs / (float)warp_count();
        const float time = (float)s->units / (float)s->slabs * crowding * (float)stripes *
                           (forward + 3.0F * (float)(width + 16));
        if (best.schedule.slabs == 0 || time < best_time) {
            best = plan;
            best_time = time;
        }
    }
    best.schedule.counter = &queue->next;
    return best;
}

#endif
