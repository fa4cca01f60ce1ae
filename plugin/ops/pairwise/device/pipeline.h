/* The state of a GPU plugin's instance. Batches are cut into slices, slices are gathered in chunks,
 * and whichever thread is free takes the next step, so packing, copying and kernels overlap. */
#ifndef PAIRWISE_DEVICE_PIPELINE_H
#define PAIRWISE_DEVICE_PIPELINE_H

#include "chunk.h"
#include "device/coalescer.h"
#include "free_list.h"

/* Fewer jobs take less time to plan and pack than another thread takes to wake. */
#define SMALLEST_SLICE 1024

typedef enum slot_state { SLOT_FREE, SLOT_FILLING, SLOT_FULL, SLOT_RUNNING, SLOT_DONE } slot_state;

typedef struct slice_list {
    slice *first, *last;
} slice_list;

/* A batch on its way. A round is all of its jobs, against one volume if it is a search. */
typedef struct flow {
    struct flow *next;
    bool has_begun;
    bool is_changing; /* a thread is beginning a round, or opening a chunk */
    uint64_t cursor;  /* the first job that no slice has taken */
    uint64_t placed;  /* jobs that are in chunks */
    slice_list unplanned, planned;
    int planners;
    int chunks;
    struct slot *filling;
    uint32_t parts;
    moment *timeline;
    batch batch;
} flow;

typedef struct slot {
    chunk chunk;
    slot_state state;
    int workers; /* threads that are at work on it, outside the lock */
    flow *flow;
} slot;

struct pipeline {
    alnplug_instance *instance;
    int threads;
    card cards[MAX_DEVICES];
    registry pools; /* also counts the cards */

    pthread_mutex_t lock; /* guards the rest, and each flow and slot but for its batch or chunk */
    slot slots[MAX_DEVICES * CHUNKS_PER_CARD];
    int slot_count;
    flow *flows; /* oldest first */
    ferry ferry;
    free_list free_list;
    uint64_t last_volume_id;
    bool is_lost;
    alnplug_message loss;
};

/* With the lock held. A lost device fails every batch, now and later. */
void pipeline_lose(pipeline *p, const alnplug_message *cause);

alnplug_status pipeline_accept(void *state, task *t, alnplug_message *message);
step_result pipeline_step(void *state);

#endif
