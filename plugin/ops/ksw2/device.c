/* The operations of ksw2.h on a GPU plugin. */
#include "gpu/ksw2/layout.h"
#include "ops/dna_pair_device.h"
#include "runtime/message.h"
#include "spec.h"

#include <string.h>

typedef struct planned {
    planned_job base;
    alnplug_ksw2_job job;
    gpu_ksw2_job device;
} planned;

/* The kernels look a score up by the two letters' difference in bits. */
static alnplug_status admit(const request *r, alnplug_message *message) {
    const int8_t *matrix = ((const dna_request *)r)->scoring.matrix;
    for (int t = 0; t < DNA_LETTERS; t++)
        for (int q = 0; q < DNA_LETTERS; q++)
            if (matrix[t * DNA_LETTERS + q] != matrix[max64(t, q) < LETTER_N ? t ^ q : LETTER_N])
                return DECLINE(
                    message,
                    "the matrix has more than a match, three kinds of mismatch and a score for N");
    return ALNPLUG_OK;
}

static alnplug_status plan(planned_job *base, room *used) {
    planned *p = (planned *)base;
    const alnplug_ksw2_job *j = &p->job;
    TRY(ksw2_job_read(dna_request_of(base->task), base->index, &p->job, NULL));
    const int64_t width = ksw2_width(j), m = j->query.length, n = j->target.length,
                  stride = round_up(width + GPU_KSW2_VECTOR - 1, GPU_KSW2_VECTOR),
                  diagonals = min64(m + n, 2 * min64(m, n) + j->band),
                  score_bytes = j->flags & ALNPLUG_KSW2_APPROX_MAX ? 0 : 4 * GPU_KSW2_BLOCK;
    uint32_t ring_blocks = GPU_KSW2_SPARE_BLOCKS;
    while (ring_blocks < width / GPU_KSW2_BLOCK + GPU_KSW2_SPARE_BLOCKS)
        ring_blocks *= 2;
    const dna_needs needs = {ring_blocks * (GPU_KSW2_BLOCK_BYTES + score_bytes) +
                                 4 * GPU_KSW2_QUERY_WORDS(m),
                             j->flags & ALNPLUG_KSW2_SCORE_ONLY ? 0 : stride * diagonals};
    p->device = (gpu_ksw2_job){.pair = dna_plan(base, (const dna_job *)j, needs, used),
                               .ring_blocks = ring_blocks,
                               .zdrop = j->zdrop,
                               .end_bonus = j->end_bonus};
    p->device.pair.direction_stride = (uint32_t)stride;
    p->device.donors = j->donors != NULL ? dna_take_input(used, n) : GPU_KSW2_NO_SITES;
    p->device.acceptors = j->acceptors != NULL ? dna_take_input(used, n) : GPU_KSW2_NO_SITES;
    return ALNPLUG_OK;
}

static void pack(const planned_job *base, uint8_t *input, void *record) {
    const planned *p = (const planned *)base;
    const int32_t length = p->device.pair.target_length;
    dna_pack(base, (const dna_job *)&p->job, &p->device.pair, input);
    if (p->job.donors != NULL)
        memcpy(dna_padded(input, p->device.donors, length), p->job.donors, (size_t)length);
    if (p->job.acceptors != NULL)
        memcpy(dna_padded(input, p->device.acceptors, length), p->job.acceptors, (size_t)length);
    *(gpu_ksw2_job *)record = p->device;
}

static alnplug_status deliver(const launch *l, const planned_job *base, alnplug_message *message) {
    const planned *p = (const planned *)base;
    return dna_deliver(l, base, &p->device.pair, p->job.flags & ALNPLUG_KSW2_REVERSE_CIGAR,
                       message);
}

#define KERNEL_NAME(name, ...) #name,
extern const unsigned char ksw2_code[];
static const char *const names[] = {GPU_KSW2_KERNELS(KERNEL_NAME)};
static const kernel_module kernels = {
    ksw2_code, names, sizeof names / sizeof *names, sizeof(gpu_dna_params), GPU_DNA_BUFFERS, false};

static const launch_steps steps = {.planned_bytes = sizeof(planned),
                                   .record_bytes = sizeof(gpu_ksw2_job),
                                   .can_merge = dna_can_merge,
                                   .plan = plan,
                                   .pack = pack,
                                   .enqueue = dna_enqueue,
                                   .deliver = deliver};

const device_operation ksw2_device = {.base = {.spec = &ksw2_spec, .admit = admit},
                                      .kernels = &kernels,
                                      .scheduler = &coalescer,
                                      .steps = &steps};
