/* Runs a grid of warps on the calling thread. Lanes are fibers that meet at each exchange, and
 * warps take turns of random length, so that their waits for each other are real. */
#ifndef EMULATOR_WARPS_H
#define EMULATOR_WARPS_H

#include <stddef.h>
#include <stdint.h>

#define LANES 32

typedef struct lane_identity {
    int lane;
    uint32_t warp, warp_count;
} lane_identity;

/* One grid runs at a time. */
extern lane_identity running_lane __attribute__((visibility("hidden")));

enum { MEET_SYNC = 1, MEET_READ, MEET_BALLOT, MEET_UP, MEET_MAX };

/* Waits for all lanes, and returns their values. It aborts if they meet for different reasons. */
const uint32_t *warp_exchange(int reason, uint32_t value);

/* Ends the warp's turn at its next exchange. */
void warp_give_way(void);

typedef void lane_body(const void *argument, uint32_t *shared_memory);

void warps_run(lane_body *body, const void *argument, uint32_t count, size_t shared_bytes);

#endif
