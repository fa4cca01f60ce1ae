#include "kernels.h"

#include "warp_host.h"

#include "gpu/pairwise/kernels.h"

#define KERNEL_ROW(name, body, ...) {body, __VA_ARGS__},

void kernel_main(const void *argument, uint32_t *shared_memory) {
    static const struct {
        void (*body)(const context *, variant);
        int arithmetic, ends, pieces;
        uint64_t column_set;
    } kernels[] = { GPU_KERNELS(KERNEL_ROW) };
    const kernel_call *call = argument;
    void *const *b = call->buffers;
    const context c = {&call->params, b[0], b[1], b[2], b[3], b[4], b[5], shared_memory, NULL};
    const gpu_kernel k = call->kernel;
    if (k >= GPU_FIRST_MIMIC)
        mimic_main(call, shared_memory);
    else
        kernels[k].body(&c, variant_of(kernels[k].arithmetic, kernels[k].ends, kernels[k].pieces,
                                       kernels[k].column_set));
}
