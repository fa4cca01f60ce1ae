/* The CUDA entry points. The bodies are plain C over warp_cuda.h. */
#include "gpu/warp/warp_cuda.h"

/* The compiler would inline every wavefront in every kernel, and only then drop those that it does
 * not use. That takes most of the time. So for a few functions the choice is part of the type. */
#define PER_KERNEL template <typename variant>

#include "kernels.h"

template <int method, uint64_t columns_wanted> struct known_variant : variant {
    static constexpr uint64_t column_set = columns_wanted;
    static constexpr bool is_sweep16 = GPU_IS_SWEEP16(method),
                          is_multi_warp = method == GPU_MULTI_WARP;
};

/* Before Hopper a packed step takes about nine instructions, so the host never asks for one. */
#if __CUDA_ARCH__ >= 900
#define HAS_PACKED_DPX true
#else
#define HAS_PACKED_DPX false
#endif

/* Twelve warps per multiprocessor leave each lane 168 registers. */
#define DEFINE_KERNEL(name, body, method, ends, pieces, column_set)                                \
    extern "C" __global__ void __launch_bounds__(GPU_WARP, 12)                                     \
        name(const __grid_constant__ gpu_params params, uint8_t *chunk, const uint32_t *queries,   \
             const uint32_t *targets, const gpu_segment *segments, uint8_t *scratch,               \
             uint32_t *cigars) {                                                                   \
        extern __shared__ word_pair profile[];                                                     \
        const context c = {&params,  chunk,   queries, targets,                                    \
                           segments, scratch, cigars,  &profile->x};                               \
        if constexpr (HAS_PACKED_DPX || !GPU_NEEDS_DPX(method))                                    \
            body(&c,                                                                               \
                 known_variant<method, column_set>{variant_of(method, ends, pieces, column_set)}); \
        else                                                                                       \
            __trap();                                                                              \
    }

GPU_KERNELS(DEFINE_KERNEL)
