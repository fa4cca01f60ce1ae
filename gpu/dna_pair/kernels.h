/* The body of the kernels of ksw2.h and bwa.h. The includer first includes the warp operations. */
#ifndef GPU_DNA_PAIR_KERNELS_H
#define GPU_DNA_PAIR_KERNELS_H

#include "gpu/bwa_align/job.h"
#include "gpu/ksw2/job.h"

DEVICE void run_errand(const context *c, const gpu_errand *e, gpu_kernel kernel) {
    if (kernel >= GPU_KERNEL_bwa_extend2)
        bwa_errand(c, e, (int)kernel - GPU_KERNEL_bwa_extend2);
    else
        ksw2_errand(c, e,
                    kernel == GPU_KERNEL_ksw2_extz2   ? KSW2_DELETION2
                    : kernel == GPU_KERNEL_ksw2_exts2 ? KSW2_INSERTION2
                                                      : KSW2_STATES);
}

DEVICE void run_errands(const context *c, gpu_kernel kernel) {
    for (uint32_t index = warp_index(); index < c->params->job_count; index += warp_count()) {
        const gpu_errand e = CHUNK_ARRAY(c, const gpu_errand, jobs)[index];
        /* Two copies, so that the compiler knows which memory each one's state is in. */
        if (e.state == GPU_IN_SHARED) // NOLINT(bugprone-branch-clone)
            run_errand(c, &e, kernel);
        else
            run_errand(c, &e, kernel);
        warp_sync(c);
    }
}

#endif
