/* A GPU plugin whose only family is that of occurrences.h. */
#include "device/coalescer.h"
#include "device/resident.h"
#include "layout.h"
#include "occurrences.h"
#include "runtime/message.h"
#include "runtime/sized.h"

#include <string.h>

/* ---- The spec ---- */

typedef struct resident_text {
    resident base;
    occurrences_text text;
} resident_text;

static const operation_spec spec;

static const occurrences_text *text_of(const resident *index) {
    return &((const resident_text *)index)->text;
}

static alnplug_status read_index(const void *description, resident *out, alnplug_message *message) {
    return sized_read(LAYOUT_THROUGH(occurrences_text, bytes), &((resident_text *)out)->text,
                      description, message);
}

static alnplug_status check_index(const resident *index, alnplug_message *message) {
    if (memchr(text_of(index)->bytes, 0, text_of(index)->length) != NULL)
        return FAIL(message, ALNPLUG_INVALID, "the text has a zero byte");
    return ALNPLUG_OK;
}

static bool is_same(const resident *candidate, const void *key) {
    return text_of(candidate)->bytes == text_of(key)->bytes;
}

static alnplug_status read_batch(const alnplug_batch *batch, registry *indexes, request *out,
                                 alnplug_message *message) {
    resident_text wanted;
    TRY(read_index(batch->params, &wanted.base, message));
    out->block_contents = "positions";
    out->index = registry_find(indexes, &spec, is_same, &wanted);
    return out->index != NULL ? ALNPLUG_OK
                              : FAIL(message, ALNPLUG_INVALID, "the text is not registered");
}

static void explain(const request *r, uint64_t job, alnplug_message *message) {
    message_set(message, "%llu is no byte", *(const unsigned long long *)request_job(r, job));
}

static int64_t job_cost(const request *r, uint64_t job) {
    (void)job;
    return text_of(r->index)->length;
}

static alnplug_status add_text(alnplug_instance *instance, const occurrences_text *text,
                               alnplug_message *message) {
    return instance_register(instance, &spec, text, message);
}

static alnplug_status drop_text(alnplug_instance *instance, const occurrences_text *text,
                                alnplug_message *message) {
    return instance_drop(instance, &spec, text, message);
}

static const occurrences_table table = {{sizeof table, 1}, add_text, drop_text};
static const index_spec text_spec = {"text", sizeof(resident_text), read_index, check_index,
                                     is_same};
static const operation_spec spec = {.first_operation = OCCURRENCES_FIND,
                                    .last_operation = OCCURRENCES_FIND,
                                    .extension = OCCURRENCES_NAME,
                                    .table = &table.head,
                                    .request_bytes = sizeof(request),
                                    .read = read_batch,
                                    .explain = explain,
                                    .job_cost = job_cost,
                                    .index = &text_spec};

/* ---- The device ---- */

typedef struct planned {
    planned_job base;
    uint8_t byte;
    int64_t place; /* of its two words in the output */
} planned;

static void fill(const void *bytes, size_t offset, size_t count, uint8_t *out) {
    memcpy(out, (const char *)bytes + offset, count);
}

static alnplug_status load_index(void *set, resident *index, alnplug_message *message) {
    return resident_upload(set, index,
                           (resident_image){text_of(index)->length, fill, text_of(index)->bytes, 1},
                           message);
}

static bool can_merge(const request *a, const request *b) {
    return a->operation == b->operation;
}

/* It plans no room for positions, so that a first launch often overflows. */
static alnplug_status plan(planned_job *base, room *used) {
    planned *p = (planned *)base;
    const uint64_t job = *(const uint64_t *)request_job(base->task->request, base->index);
    if (job > UINT8_MAX)
        return ALNPLUG_INVALID;
    if (used->output == 0)
        room_take(&used->output, 4, 4);
    p->byte = (uint8_t)job;
    p->place = room_take(&used->output, 8, 4) / 4;
    return ALNPLUG_OK;
}

static void pack(const planned_job *job, uint8_t *input, void *record) {
    (void)input;
    *(uint8_t *)record = ((const planned *)job)->byte;
}

static alnplug_status enqueue(launch *l, alnplug_message *message) {
    const resident *index = launch_request(l)->index;
    const occurrences_params params = {(uint32_t)l->count, text_of(index)->length,
                                       (uint32_t)(l->output.bytes / 4)};
    *(uint32_t *)l->output.host = (uint32_t)(l->used.output / 4);
    device_launch kernel = {.module = l->operation->kernels,
                            .most_warps = params.job_count,
                            .params = &params,
                            .buffers = {&l->input, resident_on(index, l->card), &l->output}};
    for (; kernel.kernel < kernel.module->kernel_count; kernel.kernel++)
        TRY(stream_launch(l->stream, &kernel, message));
    return ALNPLUG_OK;
}

static int64_t output_wanted(const launch *l) {
    return 4L * *(const uint32_t *)l->output.host;
}

static alnplug_status deliver(const launch *l, const planned_job *job, alnplug_message *message) {
    const uint32_t *output = (const uint32_t *)l->output.host,
                   *place = output + ((const planned *)job)->place;
    if (4 * ((size_t)place[0] + place[1]) > l->output.bytes) {
        task_refuse(job->task, job->index, ALNPLUG_TOO_LARGE);
        return ALNPLUG_OK;
    }
    occurrences_hit hit = {ALNPLUG_OK, place[1], output + place[0]};
    TRY(task_keep(job->task, &hit.positions, hit.count, message));
    const request *r = job->task->request;
    sized_copy_out(request_hit(r, job->index), r->hit_stride, &hit, sizeof hit);
    return ALNPLUG_OK;
}

#define KERNEL_NAME(name) #name,
static const char *const names[] = {OCCURRENCES_KERNELS(KERNEL_NAME)};
static const uint64_t fatbin_magic = 0xba55ed50; /* all that the stand-in reads */
static const kernel_module kernels = {(const unsigned char *)&fatbin_magic, names,   2,
                                      sizeof(occurrences_params),           BUFFERS, false};
static const launch_steps steps = {sizeof(planned), 1,       can_merge, plan, pack, enqueue,
                                   output_wanted,   deliver, 0};
static const device_operation occurrences = {
    .base = {.spec = &spec, .load_index = load_index, .unload_index = resident_unload},
    .kernels = &kernels,
    .scheduler = &coalescer,
    .steps = &steps};

const operation_table *const plugin_operations[] = {&occurrences.base, NULL};

const alnplug_plugin *alnplug_entry(uint32_t host_abi_version) {
    static const alnplug_plugin plugin = {INSTANCE_CALLS, .name = "occurrences"};
    (void)host_abi_version;
    return &plugin;
}
