/* The real kernel source, compiled for the host. */
#ifndef EMULATOR_KERNELS_H
#define EMULATOR_KERNELS_H

#include "gpu/pairwise/layout.h"
#include "warps.h"

typedef struct kernel_call {
    gpu_kernel kernel;
    gpu_params params;
    void *buffers[GPU_BUFFER_COUNT];
} kernel_call;

/* The argument is a kernel_call. */
lane_body kernel_main;

void mimic_main(const kernel_call *call, uint32_t *shared_memory);

#endif
