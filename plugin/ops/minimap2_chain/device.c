/* Chaining on a GPU plugin. The reads are copied to the scratch, since a lane reads them a byte at
 * a time. */
#include "device/coalescer.h"
#include "device/resident.h"
#include "device_index.h"
#include "runtime/message.h"
#include "runtime/util.h"
#include "spec.h"

#include <string.h>

#define LONGEST_READ (1 << 18) /* whose sketch alone takes a lane about a tenth of a second */
#define MOST_STEPS (1 << 18)   /* about as long, so that no read holds up the launch */
/* Bytes, at a guess. All reads of a launch share the room. */
#define ARENA_PER_READ 8192
#define ARENA_PER_BASE 96
#define OUTPUT_PER_MINIMIZER 40
#define MOST_PINNED ((int64_t)256 << 20) /* it takes thousands of long reads to fill a card */
#define ALIGNMENT 256

typedef struct planned {
    planned_job base;
    alnplug_sequence read;
    gpu_chain_job device;
} planned;

static bool can_merge(const request *a, const request *b) {
    /* NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): floats that differ in bits stay apart
     */
    return memcmp(&((const chain_request *)a)->rules, &((const chain_request *)b)->rules,
                  sizeof(chain_rules)) == 0;
}

/* The scratch has the counters, the input and then the arena. */
static alnplug_status plan(planned_job *base, room *used) {
    planned *p = (planned *)base;
    alnplug_minimap2_chain_job job;
    TRY(chain_job_read(chain_request_of(base->task), base->index, &job, NULL));
    const int64_t length = job.read.length;
    if (length > LONGEST_READ)
        return ALNPLUG_TOO_LARGE;
    if (used->scratch == 0) {
        used->scratch = 4L * ALIGNMENT;
        used->output = 2L * CHAIN_LINE_BYTES;
    }
    p->read = job.read;
    p->device = (gpu_chain_job){(uint32_t)room_take(&used->input, length, 1), (int32_t)length,
                                job.name_rank, 0};
    used->scratch +=
        (int64_t)sizeof(gpu_chain_job) + ARENA_PER_READ + (1 + ARENA_PER_BASE) * length;
    const int64_t minimizers = 2 * length / (chain_request_of(base->task)->rules.w + 1);
    used->output +=
        (int64_t)sizeof(chain_result) + CHAIN_LINE_BYTES + OUTPUT_PER_MINIMIZER * minimizers;
    return ALNPLUG_OK;
}

static void pack(const planned_job *base, uint8_t *input, void *record) {
    const planned *p = (const planned *)base;
    pool_letters(&chain_request_of(base->task)->reads, p->read, input + p->device.letters);
    *(gpu_chain_job *)record = p->device;
}

static int64_t first_line(const launch *l) {
    return divide_up((int64_t)(sizeof(gpu_chain_counters) + l->count * sizeof(chain_result)),
                     CHAIN_LINE_BYTES);
}

static alnplug_status enqueue(launch *l, alnplug_message *message) {
    const chain_request *r = (const chain_request *)launch_request(l);
    const int64_t count = (int64_t)l->count,
                  input_bytes = launch_records(l) + count * (int64_t)sizeof(gpu_chain_job);
    int64_t used = sizeof(gpu_chain_counters);
    gpu_chain_params p = {.rules = r->rules,
                          .input = (uint64_t)room_take(&used, input_bytes, ALIGNMENT),
                          .part_bytes = resident_part_bytes(l->card),
                          .most_steps = MOST_STEPS,
                          .job_count = (uint32_t)count,
                          .first_line = (uint32_t)first_line(l),
                          .output_lines = (uint32_t)(launch_output_bytes(l) / CHAIN_LINE_BYTES)};
    p.jobs = p.input + (uint64_t)launch_records(l);
    p.arena = (uint64_t)used;
    p.arena_lines = (uint32_t)min64(((int64_t)l->scratch.bytes - used) / CHAIN_LINE_BYTES, 1 << 30);
    const device_copy counters = {&l->scratch, 0, sizeof(gpu_chain_counters), l->output.host};
    TRY(stream_zero(l->stream, counters, message));
    TRY(stream_upload(l->stream,
                      (device_copy){&l->scratch, p.input, (size_t)input_bytes, l->input.host},
                      message));
    /* The warps leave room on the card for the short kernels that an aligner waits for. */
    const device_launch kernel = {
        .module = l->operation->kernels,
        .most_warps = (uint32_t)min64(count, divide_up(l->card->info.warps, 2)),
        .shared_bytes = CHAIN_LOCAL_BYTES,
        .params = &p,
        .buffers = {resident_on(r->base.index, l->card), &l->scratch, launch_output(l)}};
    TRY(stream_launch(l->stream, &kernel, message));
    TRY(launch_return_output(l, message));
    return stream_download(l->stream, counters, message);
}

static int64_t output_wanted(const launch *l) {
    return (first_line(l) + ((const gpu_chain_counters *)l->output.host)->output_lines) *
           CHAIN_LINE_BYTES;
}

static alnplug_status deliver(const launch *l, const planned_job *base, alnplug_message *message) {
    const chain_result *results =
        (const chain_result *)(l->output.host + sizeof(gpu_chain_counters));
    const chain_result result = results[(const planned *)base - (const planned *)l->jobs];
    uint64_t *words;
    TRY(chain_answer(base->task, base->index, result, &words, message));
    if (words != NULL)
        memcpy(words, l->output.host + (size_t)result.line * CHAIN_LINE_BYTES,
               8 * CHAIN_ANSWER_WORDS(result));
    return ALNPLUG_OK;
}

#define KERNEL_NAME(name, ...) #name,
extern const unsigned char minimap2_chain_code[];
static const char *const names[] = {GPU_CHAIN_KERNELS(KERNEL_NAME)};
static const kernel_module kernels = {
    minimap2_chain_code, names, sizeof names / sizeof *names, sizeof(gpu_chain_params),
    GPU_CHAIN_BUFFERS,   true};

static const launch_steps steps = {.planned_bytes = sizeof(planned),
                                   .record_bytes = sizeof(gpu_chain_job),
                                   .most_pinned = MOST_PINNED,
                                   .can_merge = can_merge,
                                   .plan = plan,
                                   .pack = pack,
                                   .enqueue = enqueue,
                                   .output_wanted = output_wanted,
                                   .deliver = deliver};

const device_operation minimap2_chain_device = {.base = {.spec = &minimap2_chain_spec,
                                                         .load_index = minimizers_upload,
                                                         .unload_index = resident_unload},
                                                .kernels = &kernels,
                                                .scheduler = &slow_coalescer,
                                                .steps = &steps};
