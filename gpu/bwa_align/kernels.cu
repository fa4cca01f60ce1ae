/* The CUDA entry points. */
#include "gpu/warp/warp_cuda.h"

#include "job.h"

GPU_BWA_KERNELS(DEFINE_KERNEL)
