/* The device interface over OpenCL 1.2. A stream is an in-order queue. */
#include "device/device.h"

#include "gpu/warp/size.h"
#include "loader.h"
#include "runtime/message.h"
#include "runtime/util.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define GPU_WARPS_PER_UNIT 12
#define SHARED_BYTES (25 * 1024) /* every device has 32 KiB of local memory */

/* A kernel's arguments are state. Each has its own lock, so several can be compiled at once. */
typedef struct built_kernel {
    pthread_mutex_t lock;
    cl_kernel kernel;
} built_kernel;

struct device {
    loader cl;
    cl_device_id id;
    cl_context context;
    cl_command_queue mapping; /* for pinned memory */
    bool is_gpu;
    int warps, lanes;
    const kernel_module *modules[DEVICE_MODULES];
    built_kernel kernels[DEVICE_MODULES][MODULE_KERNELS];
};

struct device_stream {
    device *device;
    cl_command_queue queue;
    cl_event last; /* of the last command, or NULL */
};

enum { TYPE_AUTO, TYPE_GPU, TYPE_CPU };
const bool device_has_flat_memory = false;
const choice device_choices[] = {{"type", {"auto", "gpu", "cpu"}}, {NULL, {NULL}}};

#define CALL(d, name, ...) loader_status((d)->cl.name(__VA_ARGS__), #name, message)

static cl_mem buffer_of(const device_memory *memory) {
    cl_mem buffer;
    memcpy(&buffer, &memory->handle, sizeof(cl_mem));
    return buffer;
}

static alnplug_status open_card(device *d, int type, int index, device_info *info,
                                alnplug_message *message) {
    TRY(loader_open(&d->cl, message));
    if (type != TYPE_CPU)
        info->device_count = loader_find(&d->cl, CL_DEVICE_TYPE_GPU, index, &d->id);
    d->is_gpu = info->is_gpu = info->device_count > 0;
    if (type != TYPE_GPU && !d->is_gpu)
        info->device_count = loader_find(&d->cl, CL_DEVICE_TYPE_CPU, index, &d->id);
    if (info->device_count == 0)
        return FAIL(message, ALNPLUG_NO_DEVICE, "OpenCL has no %s",
                    type == TYPE_GPU   ? "GPU"
                    : type == TYPE_CPU ? "CPU device"
                                       : "device");
    if (index >= info->device_count)
        return FAIL(message, ALNPLUG_NO_DEVICE, "there is no OpenCL device %d; there are %d", index,
                    info->device_count);

    char name[1024];
    cl_uint units = 0;
    cl_ulong memory_bytes = 0, largest_buffer = 0;
    cl_device_fp_config doubles = 0;
    cl_bool is_little_endian = CL_FALSE;
    TRY(CALL(d, GetDeviceInfo, d->id, CL_DEVICE_NAME, sizeof name, name, NULL));
    TRY(CALL(d, GetDeviceInfo, d->id, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    TRY(CALL(d, GetDeviceInfo, d->id, CL_DEVICE_ENDIAN_LITTLE, sizeof is_little_endian,
             &is_little_endian, NULL));
    TRY(CALL(d, GetDeviceInfo, d->id, CL_DEVICE_GLOBAL_MEM_SIZE, sizeof memory_bytes, &memory_bytes,
             NULL));
    TRY(CALL(d, GetDeviceInfo, d->id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, sizeof largest_buffer,
             &largest_buffer, NULL));
    TRY(CALL(d, GetDeviceInfo, d->id, CL_DEVICE_DOUBLE_FP_CONFIG, sizeof doubles, &doubles, NULL));
    info->memory_bytes = memory_bytes;
    info->largest_buffer = largest_buffer;
    info->has_doubles = doubles != 0;
    (void)snprintf(info->name, sizeof info->name, "%.100s", name);
    if (!is_little_endian)
        return FAIL(message, ALNPLUG_NO_DEVICE, "the %s is big-endian", info->name);
    d->warps = info->warps = (int)units * (d->is_gpu ? GPU_WARPS_PER_UNIT : 1);
    d->lanes = info->lanes = d->is_gpu ? GPU_WARP : 1;
    info->shared_bytes = SHARED_BYTES;

    cl_int result;
    d->context = d->cl.CreateContext(NULL, 1, &d->id, NULL, NULL, &result);
    TRY(loader_status(result, "CreateContext", message));
    d->mapping = d->cl.CreateCommandQueue(d->context, d->id, 0, &result);
    return loader_status(result, "CreateCommandQueue", message);
}

alnplug_status device_open(device_choice which, device **out, device_info *info,
                           alnplug_message *message) {
    *out = calloc(1, sizeof **out);
    if (*out == NULL)
        return FAIL_MEMORY(message, "a device");
    for (int m = 0; m < DEVICE_MODULES; m++)
        for (int k = 0; k < MODULE_KERNELS; k++)
            pthread_mutex_init(&(*out)->kernels[m][k].lock, NULL);
    for (int i = 0; which.modules[i] != NULL; i++)
        (*out)->modules[i] = which.modules[i];
    const alnplug_status status =
        open_card(*out, which.options->chosen[0], which.index, info, message);
    return status == ALNPLUG_DEVICE_LOST ? ALNPLUG_NO_DEVICE : status;
}

void device_close(device *d) {
    for (int m = 0; m < DEVICE_MODULES; m++)
        for (built_kernel *k = d->kernels[m]; k < d->kernels[m] + MODULE_KERNELS; k++) {
            if (k->kernel != NULL)
                d->cl.ReleaseKernel(k->kernel);
            pthread_mutex_destroy(&k->lock);
        }
    if (d->mapping != NULL)
        d->cl.ReleaseCommandQueue(d->mapping);
    if (d->context != NULL)
        d->cl.ReleaseContext(d->context);
    free(d);
}

alnplug_status device_allocate(device *d, size_t bytes, bool pinned, device_memory *out,
                               alnplug_message *message) {
    cl_int result;
    cl_mem buffer = d->cl.CreateBuffer(
        d->context, CL_MEM_READ_WRITE | (pinned ? CL_MEM_ALLOC_HOST_PTR : 0), bytes, NULL, &result);
    TRY(loader_status(result, "CreateBuffer", message));
    void *host =
        pinned ? d->cl.EnqueueMapBuffer(d->mapping, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                        bytes, 0, NULL, NULL, &result)
               : NULL;
    if (result == CL_SUCCESS)
        *out = (device_memory){(uintptr_t)buffer, host, bytes};
    else
        d->cl.ReleaseMemObject(buffer);
    return loader_status(result, "EnqueueMapBuffer", message);
}

void device_free(device *d, device_memory *memory) {
    if (memory->host != NULL &&
        d->cl.EnqueueUnmapMemObject(d->mapping, buffer_of(memory), memory->host, 0, NULL, NULL) ==
            CL_SUCCESS)
        d->cl.Finish(d->mapping);
    d->cl.ReleaseMemObject(buffer_of(memory));
}

/* Profiling is a property of a queue, so it is there whether or not it will be read. */
alnplug_status stream_create(device *d, device_stream **out, alnplug_message *message) {
    device_stream *s = calloc(1, sizeof *s);
    if (s == NULL)
        return FAIL_MEMORY(message, "a stream");
    cl_int result;
    s->device = d;
    s->queue = d->cl.CreateCommandQueue(d->context, d->id, CL_QUEUE_PROFILING_ENABLE, &result);
    if (result == CL_SUCCESS)
        *out = s;
    else
        free(s);
    return loader_status(result, "CreateCommandQueue", message);
}

/* Where the next command leaves its event. */
static cl_event *next_event(device_stream *s) {
    if (s->last != NULL)
        s->device->cl.ReleaseEvent(s->last);
    s->last = NULL;
    return &s->last;
}

void stream_destroy(device_stream *s) {
    next_event(s);
    s->device->cl.ReleaseCommandQueue(s->queue);
    free(s);
}

alnplug_status stream_upload(device_stream *s, device_copy copy, alnplug_message *message) {
    return CALL(s->device, EnqueueWriteBuffer, s->queue, buffer_of(copy.memory), CL_FALSE,
                copy.offset, copy.bytes, copy.host, 0, NULL, next_event(s));
}

alnplug_status stream_download(device_stream *s, device_copy copy, alnplug_message *message) {
    return CALL(s->device, EnqueueReadBuffer, s->queue, buffer_of(copy.memory), CL_FALSE,
                copy.offset, copy.bytes, copy.host, 0, NULL, next_event(s));
}

alnplug_status stream_zero(device_stream *s, device_copy range, alnplug_message *message) {
    const cl_uint zero = 0;
    return CALL(s->device, EnqueueFillBuffer, s->queue, buffer_of(range.memory), &zero, sizeof zero,
                range.offset, range.bytes, 0, NULL, next_event(s));
}

static alnplug_status build_failed(device *d, cl_program program, alnplug_message *message) {
    size_t size = 0;
    d->cl.GetProgramBuildInfo(program, d->id, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = calloc(1, size + 1);
    if (log != NULL)
        d->cl.GetProgramBuildInfo(program, d->id, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    message_set(message, "the OpenCL driver cannot build a kernel: %s", log != NULL ? log : "");
    free(log);
    return ALNPLUG_DEVICE_LOST;
}

/* A module's source has one entry point, `run`, and KERNEL says which of its kernels that is. */
static alnplug_status build_kernel(device *d, const device_launch *launch, cl_kernel *kernel,
                                   alnplug_message *message) {
    char flags[80];
    (void)snprintf(flags, sizeof flags, "-cl-std=CL1.2 -w -DKERNEL=%d%s", launch->kernel,
                   d->is_gpu ? "" : " -DGPU_WARP=1");
    cl_int result;
    const char *source = (const char *)launch->module->code;
    cl_program program = d->cl.CreateProgramWithSource(d->context, 1, &source, NULL, &result);
    TRY(loader_status(result, "CreateProgramWithSource", message));
    result = d->cl.BuildProgram(program, 1, &d->id, flags, NULL, NULL);
    if (result == CL_SUCCESS)
        *kernel = d->cl.CreateKernel(program, "run", &result);
    const alnplug_status status = result == CL_BUILD_PROGRAM_FAILURE
                                      ? build_failed(d, program, message)
                                      : loader_status(result, "BuildProgram", message);
    d->cl.ReleaseProgram(program);
    return status;
}

/* OpenCL does not say how many groups run at once. Those beyond it find no work left. */
static alnplug_status launch_locked(device_stream *s, const device_launch *launch, cl_kernel *built,
                                    alnplug_message *message) {
    device *d = s->device;
    if (*built == NULL)
        TRY(build_kernel(d, launch, built, message));
    cl_kernel kernel = *built;
    const cl_uint own = (cl_uint)launch->module->buffer_count,
                  buffers = own + (launch->module->has_index ? DEVICE_PARTS - 1 : 0);
    TRY(CALL(d, SetKernelArg, kernel, 0, launch->module->params_bytes, launch->params));
    for (cl_uint i = 0; i < buffers; i++) {
        cl_mem buffer =
            buffer_of(i < own ? launch->buffers[i] : launch->buffers[0] + 1 + (i - own));
        TRY(CALL(d, SetKernelArg, kernel, 1 + i, sizeof(cl_mem), &buffer));
    }
    TRY(CALL(d, SetKernelArg, kernel, 1 + buffers, (size_t)max64(launch->shared_bytes, 4), NULL));
    const size_t lanes = (size_t)d->lanes,
                 all = lanes * (size_t)min64(launch->most_warps, 2 * (int64_t)d->warps);
    return CALL(d, EnqueueNDRangeKernel, s->queue, kernel, 1, NULL, &all, &lanes, 0, NULL,
                next_event(s));
}

alnplug_status stream_launch(device_stream *s, const device_launch *launch,
                             alnplug_message *message) {
    int module = 0;
    while (s->device->modules[module] != launch->module)
        module++;
    built_kernel *built = &s->device->kernels[module][launch->kernel];
    pthread_mutex_lock(&built->lock);
    const alnplug_status status = launch_locked(s, launch, &built->kernel, message);
    pthread_mutex_unlock(&built->lock);
    return status;
}

alnplug_status stream_mark(device_stream *s, device_mark **out, alnplug_message *message) {
    cl_event event = NULL;
    TRY(CALL(s->device, EnqueueMarkerWithWaitList, s->queue, 0, NULL, &event));
    *out = (device_mark *)event;
    /* The stream is done only once its marks are. */
    return CALL(s->device, EnqueueMarkerWithWaitList, s->queue, 0, NULL, next_event(s));
}

alnplug_status stream_query(device_stream *s, alnplug_message *message) {
    cl_int state = CL_COMPLETE;
    TRY(CALL(s->device, Flush, s->queue));
    if (s->last != NULL)
        TRY(CALL(s->device, GetEventInfo, s->last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state,
                 &state, NULL));
    return state > CL_COMPLETE ? ALNPLUG_PENDING : loader_status(state, "GetEventInfo", message);
}

alnplug_status stream_wait(device_stream *s, alnplug_message *message) {
    return CALL(s->device, Finish, s->queue);
}

alnplug_status mark_seconds(device *d, device_mark *from, device_mark *to, double *seconds,
                            alnplug_message *message) {
    cl_ulong begin = 0, end = 0;
    TRY(CALL(d, GetEventProfilingInfo, (cl_event)from, CL_PROFILING_COMMAND_END, sizeof begin,
             &begin, NULL));
    TRY(CALL(d, GetEventProfilingInfo, (cl_event)to, CL_PROFILING_COMMAND_END, sizeof end, &end,
             NULL));
    *seconds = 1e-9 * (double)(int64_t)(end - begin);
    return ALNPLUG_OK;
}

void mark_destroy(device *d, device_mark *mark) {
    d->cl.ReleaseEvent((cl_event)mark);
}
