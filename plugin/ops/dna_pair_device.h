/* A job of ksw2.h or bwa.h on its way to the device and back. */
#ifndef OPS_DNA_PAIR_DEVICE_H
#define OPS_DNA_PAIR_DEVICE_H

#include "gpu/dna_pair/layout.h"
#include "gpu/pairwise/layout.h"
#include "runtime/task.h"

/* What errands take: of the chunk, after their gpu_errands; of the scratch; and of shared memory.
 */
typedef struct room {
    int64_t chunk, scratch, shared;
} room;

typedef struct errand {
    gpu_errand device; /* its offsets in the chunk count from after the gpu_errands */
    mimic_job job;
    uint64_t index;
    task *task;
} errand;

/* Whether the kernels can score with this matrix. */
bool errand_suits(const mimic *m);

gpu_kernel errand_kernel(const mimic *m);

/* Reads a job, and places it after what is `used`. Any status but ALNPLUG_OK belongs in its hit. */
alnplug_status errand_plan(task *t, uint64_t index, errand *out, room *used);

/* `start` is the offset after the chunk's gpu_errands, and `record` this one's. */
void errand_pack(const errand *e, uint8_t *chunk, uint32_t start, gpu_errand *record);

/* A failure is the batch's. */
alnplug_status errand_deliver(const errand *e, uint8_t *body, alnplug_message *message);

#endif
