/* What the pipeline needs of a vendor's API. Each GPU plugin links one implementation. Any thread
 * may make any call; a stream is used by one thread at a time. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

#include "gpu/pairwise/layout.h"
#include "runtime/options.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct device device;
typedef struct device_stream device_stream;
typedef struct device_mark device_mark;

typedef struct device_info {
    char name[128];
    int device_count; /* that the driver has */
    bool is_gpu;
    size_t memory_bytes;    /* needed only with device_mimics */
    int lanes;              /* of a warp */
    int warps;              /* of a score kernel that run at once */
    bool has_packed;        /* 16-bit x 2 arithmetic is fast */
    bool has_multi_warp;    /* a warp may wait for one that started earlier */
    uint32_t profile_bytes; /* the shared memory that a warp may use */
} device_info;

/* All zero when there is none. `host` is set for pinned memory only. */
typedef struct device_memory {
    uint64_t handle;
    uint8_t *host;
    size_t bytes;
} device_memory;

typedef struct device_copy {
    const device_memory *memory;
    size_t offset, bytes;
    void *host;
} device_copy;

typedef struct device_launch {
    gpu_kernel kernel;
    uint32_t most_warps; /* the launch has no more than these, nor than can run at once */
    uint32_t shared_bytes;
    const gpu_params *params;
    const device_memory *buffers[GPU_BUFFER_COUNT];
} device_launch;

/* The MIMICS_* that the plugin has. They need kernels that can address pinned memory. */
extern const unsigned device_mimics;

/* The plugin's own options. */
extern const choice device_choices[];

/* If this sets *out, device_close() follows even after a failure. */
alnplug_status device_open(const options *o, int index, device **out, device_info *info,
                           alnplug_message *message);
void device_close(device *d);

alnplug_status device_allocate(device *d, size_t bytes, bool pinned, device_memory *out,
                               alnplug_message *message);
void device_free(device *d, device_memory *memory);

alnplug_status stream_create(device *d, device_stream **out, alnplug_message *message);
void stream_destroy(device_stream *s);

/* These queue work and return. Host memory must stay until the stream is done. A range of zeros
 * is whole words. The work is sure to start only after a query or a wait. */
alnplug_status stream_upload(device_stream *s, device_copy copy, alnplug_message *message);
alnplug_status stream_download(device_stream *s, device_copy copy, alnplug_message *message);
alnplug_status stream_zero(device_stream *s, device_copy range, alnplug_message *message);
alnplug_status stream_launch(device_stream *s, const device_launch *launch,
                             alnplug_message *message);
alnplug_status stream_mark(device_stream *s, device_mark **out, alnplug_message *message);

/* ALNPLUG_PENDING while queued work remains. */
alnplug_status stream_query(device_stream *s, alnplug_message *message);
alnplug_status stream_wait(device_stream *s, alnplug_message *message);

/* Both marks must have been reached. The result may be negative. */
alnplug_status mark_seconds(device *d, device_mark *from, device_mark *to, double *seconds,
                            alnplug_message *message);
void mark_destroy(device *d, device_mark *mark);

#endif
