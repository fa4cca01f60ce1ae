/* The CUDA entry points. */
#include "gpu/warp/warp_cuda.h"

#include "reads.h"

#define DEFINE_KERNEL(name, body)                                                                  \
    extern "C" __global__ void __launch_bounds__(GPU_WARP, 24)                                     \
        name(const __grid_constant__ gpu_seed_params params, const uint8_t *index,                 \
             uint8_t *scratch, uint8_t *output) {                                                  \
        const context c = {&params, index, scratch, output};                                       \
        body(&c);                                                                                  \
    }

GPU_SEED_KERNELS(DEFINE_KERNEL)
