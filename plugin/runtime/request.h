/* A checked copy of a batch, apart from its jobs. */
#ifndef RUNTIME_REQUEST_H
#define RUNTIME_REQUEST_H

#include "registry.h"

/* What every operation has. A family's own request begins with it. */
typedef struct request {
    const operation_spec *spec;
    uint32_t operation;
    const uint8_t *jobs;
    uint8_t *hits;
    uint64_t job_count;
    uint32_t job_stride, hit_stride;
    void *context;
    /* Set by the spec, if the batch has them: */
    const char *block_contents; /* what hits keep in blocks from `allocate`, for messages */
    resident *index;            /* from registry_find(); the runtime releases it */
} request;

/* `out` is zeroed, and as large as the spec asks. */
alnplug_status request_read(const operation_spec *spec, const alnplug_batch *batch,
                            registry *indexes, request *out, alnplug_message *message);

static inline const void *request_job(const request *r, uint64_t index) {
    return r->jobs + index * r->job_stride;
}

/* For an operation with one hit for each job. */
static inline void *request_hit(const request *r, uint64_t index) {
    return r->hits + index * r->hit_stride;
}

#endif
