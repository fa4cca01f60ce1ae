#include "request.h"

#include "message.h"
#include "operation.h"

static alnplug_status read_arrays(const alnplug_batch *in, request *out, alnplug_message *message) {
    if (in->job_count > 0 && (in->jobs == NULL || in->hits == NULL))
        return FAIL(message, ALNPLUG_INVALID, "the batch's jobs or hits are NULL");
    if (((uintptr_t)in->jobs | (uintptr_t)in->hits) % 8 != 0)
        return FAIL(message, ALNPLUG_INVALID,
                    "the batch's jobs or hits are not aligned to 8 bytes");
    if (in->job_count > (uint64_t)1 << 40)
        return FAIL(message, ALNPLUG_INVALID, "the batch has more than 2^40 jobs");
    out->jobs = in->jobs;
    out->hits = in->hits;
    out->job_count = in->job_count;
    out->job_stride = in->job_stride;
    out->hit_stride = in->hit_stride;
    out->context = in->context;
    return ALNPLUG_OK;
}

alnplug_status request_read(const operation_spec *spec, const alnplug_batch *batch,
                            registry *indexes, request *out, alnplug_message *message) {
    out->spec = spec;
    out->operation = batch->operation;
    TRY(spec->read(batch, indexes, out, message));
    return read_arrays(batch, out, message);
}
