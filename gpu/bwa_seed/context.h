/* The arguments of a kernel. */
#ifndef GPU_BWA_SEED_CONTEXT_H
#define GPU_BWA_SEED_CONTEXT_H

#include "gpu/warp/base.h"
#include "gpu/warp/resident.h"
#include "layout.h"

struct context {
    const gpu_seed_params *params;
    resident_data index;
    GLOBAL uint8_t *scratch, *output;
    EXCHANGE
};

#endif
