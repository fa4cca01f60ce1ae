#include "warps.h"

#include "host/lib/fiber.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define RESIDENT_WARPS 5 /* fewer than a grid has, as when another stream shares the card */
#define STACK_BYTES ((size_t)128 << 10)
#define MEET_END (-1)
#define RUBBISH 0xcd

typedef struct warp {
    fiber lanes[LANES];
    uint32_t values[2][LANES]; /* of this exchange and the last, which slower lanes still read */
    unsigned exchanges;
    int reason;
    uint32_t index;
    uint32_t *shared_memory; /* NULL while no warp is resident here */
    bool has_ended;
} warp;

lane_identity running_lane;

static struct {
    fiber scheduler;
    warp warps[RESIDENT_WARPS], *running;
    lane_body *body;
    const void *argument;
    unsigned turn_left;
    uint32_t random;
} grid;

void warp_give_way(void) {
    grid.turn_left = 0;
}

const uint32_t *warp_exchange(int reason, uint32_t value) {
    warp *w = grid.running;
    const int lane = running_lane.lane;
    uint32_t *values = w->values[w->exchanges % 2];
    values[lane] = value;
    if (lane == 0)
        w->reason = reason;
    if (w->reason != reason) {
        (void)fprintf(stderr, "emulator: lane %d meets for reason %d, and lane 0 for %d\n", lane,
                      reason, w->reason);
        abort();
    }
    running_lane.lane = (lane + 1) % LANES;
    fiber *next = &w->lanes[running_lane.lane];
    if (lane == LANES - 1) {
        w->exchanges++;
        w->has_ended = reason == MEET_END;
        if (w->has_ended || grid.turn_left-- == 0)
            next = &grid.scheduler;
    }
    fiber_switch(&w->lanes[lane], next);
    return values;
}

static void lane_main(void) {
    fiber_arrive();
    grid.body(grid.argument, grid.running->shared_memory);
    warp_exchange(MEET_END, 0);
    abort();
}

/* A lane keeps its stack, whose lowest page is a guard. */
static char *stack_of(const fiber *f) {
    if (f->stack != NULL)
        return f->stack;
    char *stack =
        mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED || mprotect(stack, 4096, PROT_NONE) != 0)
        abort();
    return stack;
}

static void start_warp(warp *w, uint32_t index, size_t shared_bytes) {
    w->index = index;
    w->shared_memory = malloc(shared_bytes + 1);
    if (w->shared_memory == NULL)
        abort();
    memset(w->shared_memory, RUBBISH, shared_bytes);
    for (int lane = 0; lane < LANES; lane++)
        fiber_reset(&w->lanes[lane], stack_of(&w->lanes[lane]), STACK_BYTES, lane_main);
}

void warps_run(lane_body *body, const void *argument, uint32_t count, size_t shared_bytes) {
    grid.body = body;
    grid.argument = argument;
    for (uint32_t started = 0, ended = 0; ended < count;) {
        grid.random = grid.random * 1664525 + 1013904223;
        warp *w = grid.running = &grid.warps[(grid.random >> 24) % RESIDENT_WARPS];
        if (w->shared_memory == NULL && started == count)
            continue;
        if (w->shared_memory == NULL)
            start_warp(w, started++, shared_bytes);
        grid.turn_left = grid.random >> 8 & 511;
        running_lane = (lane_identity){0, w->index, count};
        fiber_switch(&grid.scheduler, &w->lanes[0]);
        if (w->has_ended) {
            free(w->shared_memory);
            w->shared_memory = NULL;
            w->has_ended = false;
            ended++;
        }
    }
}
