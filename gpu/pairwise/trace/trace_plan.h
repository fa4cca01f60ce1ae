/* How a queue is traced. Only the device knows what the queue holds, so each warp works out the
 * same plan from its counters. */
#ifndef GPU_PAIRWISE_TRACE_TRACE_PLAN_H
#define GPU_PAIRWISE_TRACE_TRACE_PLAN_H

#include "path.h"
#include "slab.h"

#define USEFUL_WIDTHS 1.3F /* the rows that a path can cross, over the columns */
#define STRIPE_PARTS 4     /* where warps are to spare; a narrower row is done sooner */
#define WARPS_PER_SCHEDULER 3
#define DIRECTIONS_COST 3.0F /* of a row with directions and its walk, in rows without */

/* A stripe's part of a path, as guess.h finds it. */
typedef struct guess {
    int32_t row, state;                        /* where the walk back enters the stripe */
    int32_t next_column, next_row, next_state; /* where the walk goes on */
    uint32_t count;
    uint32_t words[2 * GPU_WARP * GPU_TRACE_COLUMNS + 2];
} guess;

/* A multi-warp slab goes on with the relay. If it has guesses, a workspace and a guess for each
 * stripe follow. */
typedef struct trace_plan {
    slab_shape shape;
    slab_layout layout;
    uint64_t guesses, slab_bytes; /* an offset or 0, and the size */
    int parts;                    /* multi-warp: the warps that sweep each stripe */
    schedule schedule;
} trace_plan;

DEVICE uint64_t guess_stride(const trace_plan *plan) {
    return plan->layout.workspace_bytes + sizeof(guess);
}

/* It has no slabs if not one fits. */
DEVICE trace_plan plan_with(const context *c, GLOBAL gpu_queue *queue, slab_shape shape) {
    const uint64_t room = scratch_room(c);
    trace_plan plan;
    plan.shape = shape;
    plan.layout = slab_lay_out(shape);
    if (plan.layout.bytes > room) {
        plan.shape.groups = 1;
        plan.layout = slab_lay_out(plan.shape);
    }
    const uint32_t units = (queue->count + plan.shape.groups - 1) / plan.shape.groups,
                   stripes = plan.layout.stripes;
    const uint64_t relayed = plan.layout.bytes + slab_aligned(shape.rows * sizeof(four_words)),
                   guessed = slab_aligned(relayed + stripes * guess_stride(&plan));
    const bool is_multi_warp = shape.lanes == GPU_WARP && stripes > 2 &&
                               shape.rows > 2 * GPU_WARP * GPU_TRACE_COLUMNS && relayed <= room &&
                               (2 * units <= warp_count() || 2 * room <= relayed * warp_count()) &&
                               (uint64_t)units * stripes <= c->params->progress_words;
    const bool guesses = is_multi_warp && shape.span == 1 && stripes > 4 &&
                         units * 8 <= warp_count() && guessed * units <= room;
    plan.guesses = guesses ? relayed : 0;
    plan.slab_bytes = guesses ? guessed : is_multi_warp ? relayed : plan.layout.bytes;
    const uint32_t at_once =
        units * umin32(stripes, shape.rows / (GPU_WARP * GPU_TRACE_COLUMNS) + 1);
    plan.parts = is_multi_warp && at_once * STRIPE_PARTS * WARPS_PER_SCHEDULER <= warp_count() &&
                         units * stripes * STRIPE_PARTS <= c->params->progress_words
                     ? STRIPE_PARTS
                     : 1;
    const schedule s = {&queue->next, units, umin32(units, warp_count()),
                        is_multi_warp ? stripes * (uint32_t)plan.parts : 0};
    plan.schedule = s;
    if (plan.slab_bytes * s.slabs > room)
        plan.schedule.slabs = (uint32_t)(room / plan.slab_bytes);
    return plan;
}

/* In rows of one warp. Rows take longer as more warps share a multiprocessor. */
DEVICE float time_of(const trace_plan *plan) {
    const schedule *s = &plan->schedule;
    const uint32_t width = plan->shape.lanes * GPU_TRACE_COLUMNS,
                   warps = umin32(umin32(s->stripes, plan->shape.rows / width),
                                  warp_count() / s->slabs);
    const float rows = (float)(plan->shape.rows + width), span = (float)plan->shape.span,
                in_span = USEFUL_WIDTHS * (float)width * span,
                again = (in_span < rows ? in_span : rows) * (span - 1) / span,
                back =
                    plan->guesses != 0 ? 0 : DIRECTIONS_COST * USEFUL_WIDTHS * (float)(width + 16),
                crowding = 0.5F + (float)s->slabs / (float)warp_count();
    return (float)s->units / (float)s->slabs * crowding * (float)plan->layout.stripes *
           (rows / (float)imax((int)warps, 1) + again + back);
}

/* Picks the shape that finishes soonest. Narrow groups waste the least around a narrow band, and
 * wide ones and long spans serve few hits or little scratch. If not one hit fits, the schedule has
 * no slabs, and slab_bytes is the least that would do. */
DEVICE trace_plan plan_queue(const context *c, variant v, GLOBAL gpu_queue *queue) {
    slab_shape shape = {queue->columns, queue->rows, (uint32_t)v.pieces, GPU_WARP, 1, 1};
    trace_plan best;
    best.slab_bytes = ~(uint64_t)0;
    best.schedule.slabs = 0;
    float best_time = 0;
    NO_UNROLL
    while (shape.lanes >= 1) {
        const trace_plan plan = plan_with(c, queue, shape);
        const float time = plan.schedule.slabs > 0 ? time_of(&plan) : 0;
        if (best.schedule.slabs > 0 ? time > 0 && time < best_time
                                    : time > 0 || plan.slab_bytes < best.slab_bytes) {
            best = plan;
            best_time = time;
        }
        shape.span = next_span(shape.span, plan.layout.stripes);
        if (shape.span == 0) {
            shape.lanes /= 2;
            shape.groups *= 2;
            shape.span = 1;
        }
    }
    return best;
}

#endif
