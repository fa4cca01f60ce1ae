/* The timing extension: stage times, a wait after each stage, and a barrier. While both hooks are
 * unset, a plugin records no event and adds no wait. Hits are the same either way. */
#ifndef ALNPLUG_TIMING_H
#define ALNPLUG_TIMING_H

#include <alnplug/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ALNPLUG_TIMING_NAME "alnplug.timing"
#define ALNPLUG_TIMING_VERSION 1

/* A plugin cuts a batch into parts. Each goes through the stages that it needs, in this order. A
 * part whose CIGARs outgrow the room set aside for them repeats TRACE and COPY_OUT. */
enum {
    ALNPLUG_STAGE_PLAN = 0, /* check jobs and group them by length */
    ALNPLUG_STAGE_PACK = 1,
    ALNPLUG_STAGE_COPY_IN = 2,
    ALNPLUG_STAGE_SCORE = 3, /* a CPU plugin counts all of its work here */
    ALNPLUG_STAGE_RANK = 4,
    ALNPLUG_STAGE_TRACE = 5, /* drop hits below the minimum, trace back the rest */
    ALNPLUG_STAGE_COPY_OUT = 6,
    ALNPLUG_STAGE_DELIVER = 7,
    ALNPLUG_STAGE_COUNT = 8, /* in this version; a newer plugin may report further stages */
    ALNPLUG_STAGE_ROOM = 16  /* for good */
};

typedef struct alnplug_times {
    uint32_t size;
    uint32_t parts;
    alnplug_ticket ticket;
    void *batch_context;
    /* The time during which a kernel of this batch was running, on the busiest device. Zero for a
     * CPU plugin. */
    double kernel_seconds;
    uint64_t device_bytes; /* the most that the instance has held on one device */
    /* Summed over parts and threads, which overlap. Device stages come from device events. */
    double stage_seconds[ALNPLUG_STAGE_ROOM];
} alnplug_times;

typedef struct alnplug_stage_end {
    uint32_t size;
    uint32_t stage;
    alnplug_ticket ticket;
    void *batch_context;
    uint32_t part;
    alnplug_status status; /* a fault shows here, at the stage that caused it */
} alnplug_stage_end;

/* Hooks run on a worker, or inside submit or poll, before the ticket completes.
 * Several may run at once. They must not keep their second argument. */
typedef struct alnplug_hooks {
    uint32_t size;
    uint32_t reserved;
    void *context;
    /* Turns timing on. Called once for each batch that succeeds. Adds no wait. */
    void (*on_times)(void *context, const alnplug_times *times);
    /* Turns sync on. The plugin waits for the device after each stage, then calls this. */
    void (*on_stage)(void *context, const alnplug_stage_end *end);
} alnplug_hooks;

/* Any thread may make these calls. */
typedef struct alnplug_timing {
    uint32_t size;
    uint32_t version;
    /* Copies the hooks, for batches submitted from now on. NULL unsets both. */
    alnplug_status (*set_hooks)(alnplug_instance *instance, const alnplug_hooks *hooks,
                                alnplug_message *message);
    /* Returns when every batch submitted before the call has finished. Tickets stay open. */
    alnplug_status (*barrier)(alnplug_instance *instance, alnplug_message *message);
} alnplug_timing;

#ifdef __cplusplus
}
#endif
#endif
