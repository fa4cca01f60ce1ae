/* The arguments of the kernels of ksw2 and bwa_align. */
#ifndef GPU_DNA_PAIR_CONTEXT_H
#define GPU_DNA_PAIR_CONTEXT_H

#include "gpu/warp/base.h"
#include "layout.h"

struct context {
    const gpu_dna_params *params;
    GLOBAL const uint8_t *input;
    GLOBAL uint8_t *output, *scratch;
    GLOBAL uint32_t *shared; /* OpenCL 1.2 has no pointer to both memories, so there it is unused */
    EXCHANGE
};

#endif
