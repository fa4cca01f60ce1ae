/* The loop over jobs of the kernels of ksw2 and bwa_align. */
#ifndef GPU_DNA_PAIR_JOBS_H
#define GPU_DNA_PAIR_JOBS_H

#include "context.h"
#include "gpu/warp/warp.h"

DEVICE GLOBAL uint8_t *state_of(const context *c, const gpu_dna_job *e) {
    return e->state == GPU_IN_SHARED ? (GLOBAL uint8_t *)c->shared : c->scratch + e->state;
}

/* Defines run_jobs(), over the family's records. It has two copies of the call, so that the
 * compiler knows which memory each one's state is in. */
#define DEFINE_RUN_JOBS(job_type, run_job)                                                         \
    DEVICE void run_jobs(const context *c, int variant) {                                          \
        for (uint32_t index = warp_index(); index < c->params->job_count; index += warp_count()) { \
            const job_type e = ((GLOBAL const job_type *)(c->input + c->params->jobs))[index];     \
            if (e.pair.state == GPU_IN_SHARED)                                                     \
                run_job(c, &e, variant);                                                           \
            else                                                                                   \
                run_job(c, &e, variant);                                                           \
            warp_sync(c);                                                                          \
        }                                                                                          \
    }

/* A CUDA entry point. */
#define DEFINE_KERNEL(name, variant)                                                               \
    extern "C" __global__ void __launch_bounds__(GPU_WARP, 16)                                     \
        name(const __grid_constant__ gpu_dna_params params, const uint8_t *input, uint8_t *output, \
             uint8_t *scratch) {                                                                   \
        extern __shared__ four_words state[];                                                      \
        const context c = {&params, input, output, scratch, state->w};                             \
        run_jobs(&c, variant);                                                                     \
    }

#endif
