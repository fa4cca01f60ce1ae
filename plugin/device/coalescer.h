/* How batches of ksw2.h and bwa.h reach the device. An aligner sends many small ones, from many
 * threads, and waits for each. So a shuttle that is free takes all that are waiting. A launch lasts
 * as long as its largest job, so batches queue by that, and each queue has its own shuttles. */
#ifndef DEVICE_COALESCER_H
#define DEVICE_COALESCER_H

#include "launch.h"
#include "runtime/instance.h"

#define FERRY_QUEUES 4
#define BERTHS_PER_QUEUE 2 /* on each card, which runs eight streams without a false wait */
#define BERTHS_PER_CARD (FERRY_QUEUES * BERTHS_PER_QUEUE)
#define BERTH_BATCHES 64

typedef struct crossing crossing;

typedef struct berth {
    shuttle shuttle;
    enum { BERTH_FREE, BERTH_HELD, BERTH_AWAY } state;
    double left_at, next_look;
    uint32_t part;
    int count;
    crossing *aboard[BERTH_BATCHES];
} berth;

/* The pipeline's lock guards it, but for a berth that a thread holds. */
typedef struct ferry {
    crossing *queues[FERRY_QUEUES]; /* oldest first */
    berth berths[MAX_DEVICES * BERTHS_PER_CARD];
    int berth_count;
    int crossings;
} ferry;

typedef struct pipeline pipeline;

void ferry_add_card(ferry *f, card *c, int64_t memory);
void ferry_free(ferry *f);

/* These two are called with the lock held. The second releases it while it works. */
alnplug_status ferry_accept(ferry *f, task *t, alnplug_message *message);
step_result ferry_step(pipeline *p);

#endif
