/* The entry point for the warp emulator. */
#include "emulator/module.h"
#include "emulator/warp_host.h"

#include "job.h"

#define VARIANT(name, variant) variant,

static void run_lane(const kernel_call *call, uint32_t *shared_memory) {
    static const int variants[] = {GPU_BWA_KERNELS(VARIANT)};
    void *const *b = call->buffers;
    run_jobs(&(context){(const gpu_dna_params *)call->params, b[0], b[1], b[2], shared_memory},
             variants[call->kernel]);
}

EMULATE(GPU_BWA_KERNELS, gpu_dna_params, GPU_DNA_BUFFERS, run_lane)
