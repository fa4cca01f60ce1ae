/* The CUDA entry points. */
#include "gpu/warp/warp_cuda.h"

#include "job.h"

GPU_KSW2_KERNELS(DEFINE_KERNEL)
