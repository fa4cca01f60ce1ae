/* The scheduler for large batches of pairs. A batch is divided into slices, slices are gathered in
 * chunks, and whichever thread is free takes the next step, so packing, copying and kernels
 * overlap. */
#ifndef PAIRWISE_DEVICE_PIPELINE_H
#define PAIRWISE_DEVICE_PIPELINE_H

#include "device/operation.h"

/* Fewer jobs take less time to plan and pack than another thread takes to wake. */
#define SMALLEST_SLICE 1024

extern const scheduler pairwise_pipeline;

#endif
