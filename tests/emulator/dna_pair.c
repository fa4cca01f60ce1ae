#include "kernels.h"

#include "warp_host.h"

#include "gpu/dna_pair/kernels.h"

void mimic_main(const kernel_call *call, uint32_t *shared_memory) {
    const context c = {.params = &call->params,
                       .chunk = call->buffers[GPU_BUFFER_CHUNK],
                       .scratch = call->buffers[GPU_BUFFER_SCRATCH],
                       .profile = shared_memory};
    run_errands(&c, call->kernel);
}
