/* What a GPU plugin needs of a vendor's API. Each GPU plugin links one implementation. Any thread
 * may make any call; a stream is used by one thread at a time. */
#ifndef DEVICE_DEVICE_H
#define DEVICE_DEVICE_H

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
    size_t memory_bytes, largest_buffer;
    int lanes; /* of a warp */
    int warps; /* that run at once, if each lane has many registers */
    /* The best arithmetic for two scores in a word. A device with one has those before it too. */
    enum { PACKS_NOTHING, PACKS_HALF, PACKS_DPX } packing;
    bool has_doubles;
    bool has_multi_warp;   /* a warp may wait for one that started earlier */
    uint32_t shared_bytes; /* the shared memory that a warp may use */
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

#define DEVICE_MODULES 16
#define MODULE_KERNELS 48
#define KERNEL_BUFFERS 8
#define DEVICE_PARTS 4

/* A family's kernels. Each takes the family's params by value, and then its buffers. */
typedef struct kernel_module {
    const unsigned char *code; /* a fatbin or OpenCL source, whichever the plugin embeds */
    const char *const *names;  /* the first should be small: a driver may load it to ask about it */
    int kernel_count;          /* at most MODULE_KERNELS */
    size_t params_bytes;
    int buffer_count;
    bool has_index; /* its first buffer is the first of DEVICE_PARTS; see gpu/warp/resident.h */
} kernel_module;

typedef struct device_launch {
    const kernel_module *module;
    int kernel;
    uint32_t most_warps; /* the launch has no more than these, nor than can run at once */
    uint32_t shared_bytes;
    const void *params;
    const device_memory *buffers[KERNEL_BUFFERS];
} device_launch;

/* Whether kernels can use pinned memory in place, one pointer can lead to shared or to device
 * memory, and one buffer can fill the device. */
extern const bool device_has_flat_memory;

/* The plugin's own options. */
extern const choice device_choices[];

typedef struct device_choice {
    const options *options;
    int index;
    const kernel_module *const
        *modules; /* all that it may launch, at most DEVICE_MODULES, then NULL */
} device_choice;

/* If this sets *out, device_close() follows even after a failure. */
alnplug_status device_open(device_choice which, device **out, device_info *info,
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
