/* The entry point for the warp emulator. */
#include "emulator/module.h"
#include "emulator/warp_host.h"

#include "reads.h"

#define BODY(name, body) body,

static void run_lane(const kernel_call *call, uint32_t *shared_memory) {
    static void (*const bodies[])(const context *c) = {GPU_SEED_KERNELS(BODY)};
    (void)shared_memory;
    void *const *b = call->buffers;
    bodies[call->kernel](&(context){(const gpu_seed_params *)call->params, b[GPU_SEED_INDEX],
                                    b[GPU_SEED_SCRATCH], b[GPU_SEED_OUTPUT]});
}

EMULATE(GPU_SEED_KERNELS, gpu_seed_params, GPU_SEED_BUFFERS, run_lane)
