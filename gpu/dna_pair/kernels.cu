/* The CUDA entry points for ksw2.h and bwa.h: a module of their own, with the core's arguments. */
#include "gpu/warp/warp_cuda.h"

#include "kernels.h"

#define DEFINE_KERNEL(name)                                                                        \
    extern "C" __global__ void __launch_bounds__(GPU_WARP, 16)                                     \
        name(const __grid_constant__ gpu_params params, uint8_t *chunk, const uint32_t *,          \
             const uint32_t *, const gpu_segment *, uint8_t *scratch, uint32_t *) {                \
        extern __shared__ quad state[];                                                            \
        const context c = {&params, chunk,   nullptr,  nullptr, nullptr,                           \
                           scratch, nullptr, state->w, nullptr};                                   \
        run_errands(&c, GPU_KERNEL_##name);                                                        \
    }

GPU_MIMIC_KERNELS(DEFINE_KERNEL)
