/* Parts of the launch_steps of ksw2 and bwa_align. */
#ifndef OPS_DNA_PAIR_DEVICE_H
#define OPS_DNA_PAIR_DEVICE_H

#include "device/coalescer.h"
#include "dna_pair.h"
#include "gpu/dna_pair/layout.h"

bool dna_can_merge(const request *a, const request *b);

/* What a job's kernel needs of device memory, in bytes. A job without directions has no CIGAR. */
typedef struct dna_needs {
    int64_t state, directions;
} dna_needs;

/* Places a job that was read. The caller sets direction_stride. */
gpu_dna_job dna_plan(const planned_job *planned, const dna_job *j, dna_needs needs, room *used);

/* Returns the offset of room in the input for so many bytes, and their padding. */
uint32_t dna_take_input(room *used, int64_t bytes);

/* Writes that padding, and returns the room. */
uint8_t *dna_padded(uint8_t *input, uint32_t offset, int32_t bytes);

/* Writes the letters. */
void dna_pack(const planned_job *planned, const dna_job *j, const gpu_dna_job *places,
              uint8_t *input);

/* A family's kernels are in the order of its operations. */
alnplug_status dna_enqueue(launch *l, alnplug_message *message);

/* A kernel writes a CIGAR from its last word to its first. */
alnplug_status dna_deliver(const launch *l, const planned_job *planned, const gpu_dna_job *places,
                           bool stays_reversed, alnplug_message *message);

#endif
