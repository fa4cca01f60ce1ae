/* The entry point for the warp emulator. */
#include "emulator/module.h"
#include "emulator/warp_host.h"

#include "reads.h"

static void run_lane(const kernel_call *call, uint32_t *shared_memory) {
    held_block blocks[BLOCKS] = {0};
    void *const *b = call->buffers;
    chain_all(&(context){(const gpu_chain_params *)call->params, b[GPU_CHAIN_INDEX],
                         b[GPU_CHAIN_SCRATCH], b[GPU_CHAIN_OUTPUT], shared_memory, blocks});
}

EMULATE(GPU_CHAIN_KERNELS, gpu_chain_params, GPU_CHAIN_BUFFERS, run_lane)
