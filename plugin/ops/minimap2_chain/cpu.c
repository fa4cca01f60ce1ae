/* Chaining on the cpu plugin. */
#include "cpu/operation.h"
#include "cpu_kernel.h"
#include "runtime/message.h"

#define PORTION_BASES (1 << 16)
#define READ_BASES 64 /* what a read costs besides its bases */

#define KERNEL_OF(isa, ...) chain_job_##isa,
static chain_kernel *const kernels[] = {ISAS(KERNEL_OF)};

static alnplug_status run_range(workspace *w, task *t, uint64_t begin, uint64_t end,
                                alnplug_message *message) {
    for (uint64_t index = begin; index < end; index++) {
        alnplug_minimap2_chain_job job;
        const alnplug_status refusal = chain_job_read(chain_request_of(t), index, &job, NULL);
        if (refusal != ALNPLUG_OK)
            task_refuse(t, index, refusal);
        else
            TRY(kernels[w->isa->number](w, t, index, &job, message));
    }
    return ALNPLUG_OK;
}

static uint64_t portion(const request *r, uint64_t begin, cpu_threads threads) {
    (void)threads;
    uint64_t end = begin;
    for (uint64_t bases = 0; end < r->job_count && bases < PORTION_BASES; end++)
        bases += (uint64_t)((const alnplug_minimap2_chain_job *)request_job(r, end))->read.length +
                 READ_BASES;
    return end - begin;
}

const cpu_operation minimap2_chain_cpu = {{.spec = &minimap2_chain_spec}, portion, run_range, NULL};
