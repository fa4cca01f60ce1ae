/* The arguments of a kernel. */
#ifndef GPU_MINIMAP2_CHAIN_CONTEXT_H
#define GPU_MINIMAP2_CHAIN_CONTEXT_H

#include "gpu/warp/base.h"
#include "gpu/warp/resident.h"
#include "layout.h"

#define HAS_STEP_LIMIT true

typedef struct held_block {
    uint32_t line, lines;
} held_block;

struct context {
    const gpu_chain_params *params;
    resident_data index;
    GLOBAL uint8_t *scratch, *output;
    LOCAL uint32_t *own;
    held_block *blocks; /* BLOCKS of them, which the warp keeps from read to read */
    EXCHANGE
};

#endif
