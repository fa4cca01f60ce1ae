/* The CUDA entry point. */
#include "gpu/warp/warp_cuda.h"

#include "reads.h"

#define DEFINE_KERNEL(name, body)                                                                  \
    extern "C" __global__ void __launch_bounds__(GPU_WARP, 16)                                     \
        name(const __grid_constant__ gpu_chain_params params, const uint8_t *index,                \
             uint8_t *scratch, uint8_t *output) {                                                  \
        extern __shared__ four_words own[];                                                        \
        held_block blocks[BLOCKS] = {};                                                            \
        const context c = {&params, index, scratch, output, own->w, blocks};                       \
        body(&c);                                                                                  \
    }

GPU_CHAIN_KERNELS(DEFINE_KERNEL)
