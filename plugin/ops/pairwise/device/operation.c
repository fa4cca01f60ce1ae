/* The core operations on a GPU plugin. */
#include "ops/pairwise/spec.h"
#include "pipeline.h"
#include "resident_pool.h"

#define BRIEF_SYMBOLS (1 << 20)

static bool is_brief(const request *r) {
    if (r->operation == ALNPLUG_SEARCH || r->job_count > SMALLEST_SLICE)
        return false;
    uint64_t symbols = 0;
    for (uint64_t i = 0; i < r->job_count; i++) {
        const alnplug_align_job *j = request_job(r, i);
        symbols += (uint64_t)j->query.length + j->target.length;
    }
    return symbols <= BRIEF_SYMBOLS;
}

#define KERNEL_NAME(name, ...) #name,
extern const unsigned char pairwise_code[];
static const char *const names[] = {GPU_KERNELS(KERNEL_NAME)};
static const kernel_module kernels = {pairwise_code,    names, GPU_KERNEL_COUNT, sizeof(gpu_params),
                                      GPU_BUFFER_COUNT, false};

const device_operation pairwise_device = {.base = {.spec = &pairwise_spec,
                                                   .load_index = resident_pool_load,
                                                   .unload_index = resident_unload},
                                          .kernels = &kernels,
                                          .scheduler = &pairwise_pipeline,
                                          .is_brief = is_brief};
