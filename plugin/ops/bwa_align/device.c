/* The operations of bwa.h on a GPU plugin. */
#include "gpu/bwa_align/layout.h"
#include "ops/dna_pair_device.h"
#include "runtime/message.h"
#include "spec.h"

typedef struct planned {
    planned_job base;
    alnplug_bwa_job job;
    gpu_bwa_job device;
} planned;

static alnplug_status plan(planned_job *base, room *used) {
    planned *p = (planned *)base;
    const dna_request *r = dna_request_of(base->task);
    const alnplug_bwa_job *j = &p->job;
    TRY(bwa_align_job_read(r, base->index, &p->job, NULL));
    const int64_t width = bwa_align_width(j), m = j->query.length, n = j->target.length;
    const dna_needs needs = {GPU_BWA_STATE_BYTES(m, n, r->base.operation == ALNPLUG_BWA_ALIGN2),
                             j->flags & ALNPLUG_BWA_CIGAR ? width * n + m : 0};
    p->device = (gpu_bwa_job){.pair = dna_plan(base, (const dna_job *)j, needs, used),
                              .zdrop = j->zdrop,
                              .initial_score = j->initial_score,
                              .min_score = j->min_score,
                              .ceiling = align2_ceiling(&r->scoring, j->flags)};
    p->device.pair.direction_stride = (uint32_t)width;
    return ALNPLUG_OK;
}

static void pack(const planned_job *base, uint8_t *input, void *record) {
    const planned *p = (const planned *)base;
    dna_pack(base, (const dna_job *)&p->job, &p->device.pair, input);
    *(gpu_bwa_job *)record = p->device;
}

static alnplug_status deliver(const launch *l, const planned_job *base, alnplug_message *message) {
    return dna_deliver(l, base, &((const planned *)base)->device.pair, false, message);
}

#define KERNEL_NAME(name, ...) #name,
extern const unsigned char bwa_align_code[];
static const char *const names[] = {GPU_BWA_KERNELS(KERNEL_NAME)};
static const kernel_module kernels = {
    bwa_align_code,         names,           sizeof names / sizeof *names,
    sizeof(gpu_dna_params), GPU_DNA_BUFFERS, false};

static const launch_steps steps = {.planned_bytes = sizeof(planned),
                                   .record_bytes = sizeof(gpu_bwa_job),
                                   .can_merge = dna_can_merge,
                                   .plan = plan,
                                   .pack = pack,
                                   .enqueue = dna_enqueue,
                                   .deliver = deliver};

const device_operation bwa_align_device = {.base = {.spec = &bwa_align_spec},
                                           .kernels = &kernels,
                                           .scheduler = &coalescer,
                                           .steps = &steps};
