/* The device interface over the CUDA driver API. The host may use CUDA too, so this retains the
 * primary context, makes it current only during a call, and works in streams of its own. */
#include "device/device.h"

#include "driver.h"
#include "gpu/warp/size.h"
#include "runtime/message.h"
#include "runtime/util.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define WARPS_PER_MULTIPROCESSOR 12 /* with 168 registers a lane */
#define OLDEST_CAPABILITY 75
#define SHARED_BYTES (25 * 1024)

typedef struct loaded_module {
    const kernel_module *source;
    CUmodule handle;
    _Atomic(CUfunction) kernels[MODULE_KERNELS]; /* each is loaded when it is first used */
    /* Of each kernel's last launch: its shared bytes, above how many blocks fit a multiprocessor.
     */
    _Atomic uint64_t occupancies[MODULE_KERNELS];
} loaded_module;

struct device {
    driver cu;
    CUdevice ordinal;
    CUcontext context;
    int multiprocessors;
    loaded_module modules[DEVICE_MODULES];
};

struct device_stream {
    device *device;
    CUstream handle;
};

const bool device_has_flat_memory = true;
const choice device_choices[] = {{"arithmetic", {"auto", "32", "half"}}, {NULL, {NULL}}};
enum { CHOSE_AUTO, CHOSE_32, CHOSE_HALF };

static CUresult pop_context(const device *d, CUresult result) {
    CUcontext popped;
    const CUresult popping = d->cu.CtxPopCurrent(&popped);
    const bool has_failed = result != CUDA_SUCCESS && result != CUDA_ERROR_NOT_READY;
    return has_failed || popping == CUDA_SUCCESS ? result : popping;
}

#define CALL(d, name, ...) driver_status(&(d)->cu, (d)->cu.name(__VA_ARGS__), #name, message)

/* The result of a call that needs the context, and then its status. */
#define IN_CONTEXT(d, name, ...)                                                                   \
    ((d)->cu.CtxPushCurrent((d)->context) == CUDA_SUCCESS                                          \
         ? pop_context(d, (d)->cu.name(__VA_ARGS__))                                               \
         : CUDA_ERROR_INVALID_CONTEXT)
#define CALL_IN_CONTEXT(d, name, ...)                                                              \
    driver_status(&(d)->cu, IN_CONTEXT(d, name, __VA_ARGS__), #name, message)

/* Gives something back, even if the context cannot be made current. Nothing can follow a failure.
 */
#define RELEASE(d, name, what)                                                                     \
    ((d)->cu.CtxPushCurrent((d)->context) == CUDA_SUCCESS                                          \
         ? (void)pop_context(d, (d)->cu.name(what))                                                \
         : (void)(d)->cu.name(what))

static loaded_module *find_module(device *d, const kernel_module *module) {
    loaded_module *m = d->modules;
    while (m->source != module)
        m++;
    return m;
}

static alnplug_status find_kernel(device *d, const kernel_module *module, int number,
                                  CUfunction *kernel, alnplug_message *message) {
    loaded_module *m = find_module(d, module);
    if ((*kernel = m->kernels[number]) == NULL) {
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a plugin has at least one module
        TRY(CALL_IN_CONTEXT(d, ModuleGetFunction, kernel, m->handle, module->names[number]));
        m->kernels[number] = *kernel;
    }
    return ALNPLUG_OK;
}

static alnplug_status explain_mismatch(device *d, const char *name, CUresult error,
                                       alnplug_message *message) {
    int major = 0, minor = 0;
    TRY(CALL(d, DeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
             d->ordinal));
    TRY(CALL(d, DeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
             d->ordinal));
    const bool is_driver_old =
        d->cu.version / 1000 < CUDA_VERSION / 1000 ||
        (d->cu.version < CUDA_VERSION && error != CUDA_ERROR_NO_BINARY_FOR_GPU);
    return FAIL(message, ALNPLUG_NO_DEVICE,
                "kernels built with CUDA %d.%d do not load on the %s, of compute capability %d.%d, "
                "whose driver is for CUDA %d.%d; %s",
                VERSION_PARTS(CUDA_VERSION), name, major, minor, VERSION_PARTS(d->cu.version),
                10 * major + minor < OLDEST_CAPABILITY ? "they need 7.5, so use the opencl plugin"
                : is_driver_old ? "update the driver, or build with a toolkit no newer than it"
                                : "configure with --with-cuda-arch=all");
}

static alnplug_status open_card(device *d, device_choice which, device_info *info,
                                alnplug_message *message) {
    const int index = which.index;
    TRY(driver_open(&d->cu, message));
    TRY(CALL(d, Init, 0));
    TRY(CALL(d, DeviceGetCount, &info->device_count));
    if (index >= info->device_count)
        return FAIL(message, ALNPLUG_NO_DEVICE, "there is no CUDA device %d; the driver has %d",
                    index, info->device_count);
    TRY(CALL(d, DeviceGet, &d->ordinal, index));
    TRY(CALL(d, DeviceGetName, info->name, sizeof info->name, d->ordinal));
    TRY(CALL(d, DeviceGetAttribute, &d->multiprocessors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT,
             d->ordinal));
    TRY(CALL(d, DeviceTotalMem, &info->memory_bytes, d->ordinal));
    TRY(CALL(d, DevicePrimaryCtxRetain, &d->context, d->ordinal));
    for (int i = 0; which.modules[i] != NULL; i++) {
        d->modules[i].source = which.modules[i];
        const CUresult loaded =
            IN_CONTEXT(d, ModuleLoadData, &d->modules[i].handle, which.modules[i]->code);
        if (loaded == CUDA_ERROR_NO_BINARY_FOR_GPU || loaded == CUDA_ERROR_INVALID_IMAGE ||
            loaded == CUDA_ERROR_INVALID_PTX || loaded == CUDA_ERROR_UNSUPPORTED_PTX_VERSION)
            return explain_mismatch(d, info->name, loaded, message);
        TRY(driver_status(&d->cu, loaded, "ModuleLoadData", message));
    }
    info->lanes = GPU_WARP;
    info->is_gpu = info->has_multi_warp = info->has_doubles = true;
    info->largest_buffer = SIZE_MAX / DEVICE_PARTS;
    info->warps = d->multiprocessors * WARPS_PER_MULTIPROCESSOR;
    info->shared_bytes = SHARED_BYTES;

    /* What counts is the architecture that the loaded code was compiled for, not the card's. Thor,
     * which is 101 to CUDA 12 and 110 later, has no packed DPX instructions. */
    CUfunction any = NULL;
    int architecture = 0;
    TRY(find_kernel(d, which.modules[0], 0, &any, message));
    TRY(CALL_IN_CONTEXT(d, FuncGetAttribute, &architecture, CU_FUNC_ATTRIBUTE_PTX_VERSION, any));
    const bool has_dpx = architecture >= 90 && architecture != 101 && architecture != 110;
    const int chosen = which.options->chosen[0];
    info->packing = chosen == CHOSE_32                ? PACKS_NOTHING
                    : chosen == CHOSE_AUTO && has_dpx ? PACKS_DPX
                                                      : PACKS_HALF;
    return ALNPLUG_OK;
}

alnplug_status device_open(device_choice which, device **out, device_info *info,
                           alnplug_message *message) {
    *out = calloc(1, sizeof **out);
    if (*out == NULL)
        return FAIL_MEMORY(message, "a device");
    const alnplug_status status = open_card(*out, which, info, message);
    return status == ALNPLUG_DEVICE_LOST ? ALNPLUG_NO_DEVICE : status;
}

void device_close(device *d) {
    for (int i = 0; i < DEVICE_MODULES; i++)
        if (d->modules[i].handle != NULL)
            RELEASE(d, ModuleUnload, d->modules[i].handle);
    if (d->context != NULL)
        (void)d->cu.DevicePrimaryCtxRelease(d->ordinal);
    free(d);
}

/* The driver's own pinned memory has small pages, which take four times as long to come by, and all
 * other calls wait meanwhile. A child of fork must not share these, or the parent's would move. */
static alnplug_status pin(device *d, size_t bytes, device_memory *out, alnplug_message *message) {
    void *host = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (host == MAP_FAILED)
        return ALNPLUG_OUT_OF_MEMORY;
    (void)madvise(host, bytes, MADV_HUGEPAGE);
    (void)madvise(host, bytes, MADV_DONTFORK);
    memset(host, 0, bytes);
    alnplug_status status =
        CALL_IN_CONTEXT(d, MemHostRegister, host, bytes, CU_MEMHOSTREGISTER_DEVICEMAP);
    CUdeviceptr address = 0;
    if (status == ALNPLUG_OK)
        status = CALL_IN_CONTEXT(d, MemHostGetDevicePointer, &address, host, 0);
    *out = (device_memory){address, host, bytes};
    if (status != ALNPLUG_OK) {
        device_free(d, out);
        *out = (device_memory){0};
    }
    return status;
}

alnplug_status device_allocate(device *d, size_t bytes, bool pinned, device_memory *out,
                               alnplug_message *message) {
    CUdeviceptr address = 0;
    const alnplug_status status =
        pinned ? pin(d, bytes, out, message) : CALL_IN_CONTEXT(d, MemAlloc, &address, bytes);
    if (address != 0)
        *out = (device_memory){address, NULL, bytes};
    if (status == ALNPLUG_OUT_OF_MEMORY)
        return FAIL(message, status, "out of %s memory for %zu bytes; try a lower memory=",
                    pinned ? "pinned host" : "device", bytes);
    return status;
}

void device_free(device *d, device_memory *memory) {
    if (memory->host == NULL) {
        RELEASE(d, MemFree, memory->handle);
        return;
    }
    RELEASE(d, MemHostUnregister, memory->host);
    (void)munmap(memory->host, memory->bytes);
}

alnplug_status stream_create(device *d, device_stream **out, alnplug_message *message) {
    device_stream *s = calloc(1, sizeof *s);
    if (s == NULL)
        return FAIL_MEMORY(message, "a stream");
    s->device = d;
    const alnplug_status status =
        CALL_IN_CONTEXT(d, StreamCreate, &s->handle, CU_STREAM_NON_BLOCKING);
    if (status == ALNPLUG_OK)
        *out = s;
    else
        stream_destroy(s);
    return status;
}

void stream_destroy(device_stream *s) {
    if (s->handle != NULL)
        RELEASE(s->device, StreamDestroy, s->handle);
    free(s);
}

alnplug_status stream_upload(device_stream *s, device_copy copy, alnplug_message *message) {
    return CALL_IN_CONTEXT(s->device, MemcpyHtoDAsync, copy.memory->handle + copy.offset, copy.host,
                           copy.bytes, s->handle);
}

alnplug_status stream_download(device_stream *s, device_copy copy, alnplug_message *message) {
    return CALL_IN_CONTEXT(s->device, MemcpyDtoHAsync, copy.host, copy.memory->handle + copy.offset,
                           copy.bytes, s->handle);
}

alnplug_status stream_zero(device_stream *s, device_copy range, alnplug_message *message) {
    return CALL_IN_CONTEXT(s->device, MemsetD8Async, range.memory->handle + range.offset, 0,
                           range.bytes, s->handle);
}

alnplug_status stream_launch(device_stream *s, const device_launch *launch,
                             alnplug_message *message) {
    device *d = s->device;
    CUfunction kernel = NULL;
    TRY(find_kernel(d, launch->module, launch->kernel, &kernel, message));
    _Atomic uint64_t *occupancy = &find_module(d, launch->module)->occupancies[launch->kernel];
    const uint64_t known = *occupancy;
    int each = known >> 32 == launch->shared_bytes ? (int)(uint32_t)known : 0;
    if (each == 0) {
        TRY(CALL_IN_CONTEXT(d, OccupancyMaxActiveBlocksPerMultiprocessor, &each, kernel, GPU_WARP,
                            launch->shared_bytes));
        *occupancy = (uint64_t)launch->shared_bytes << 32 | (uint32_t)each;
    }
    const unsigned warps = (unsigned)min64(launch->most_warps, (int64_t)each * d->multiprocessors);
    CUdeviceptr buffers[KERNEL_BUFFERS];
    void *arguments[1 + KERNEL_BUFFERS] = {(void *)launch->params};
    for (int i = 0; i < launch->module->buffer_count; i++) {
        buffers[i] = launch->buffers[i]->handle;
        arguments[1 + i] = &buffers[i];
    }
    return CALL_IN_CONTEXT(d, LaunchKernel, kernel, warps, 1, 1, GPU_WARP, 1, 1,
                           launch->shared_bytes, s->handle, arguments, NULL);
}

alnplug_status stream_mark(device_stream *s, device_mark **out, alnplug_message *message) {
    CUevent event = NULL;
    const alnplug_status status = CALL_IN_CONTEXT(s->device, EventCreate, &event, CU_EVENT_DEFAULT);
    *out = (device_mark *)event;
    return status != ALNPLUG_OK ? status
                                : CALL_IN_CONTEXT(s->device, EventRecord, event, s->handle);
}

alnplug_status stream_query(device_stream *s, alnplug_message *message) {
    const CUresult result = IN_CONTEXT(s->device, StreamQuery, s->handle);
    return result == CUDA_ERROR_NOT_READY
               ? ALNPLUG_PENDING
               : driver_status(&s->device->cu, result, "StreamQuery", message);
}

alnplug_status stream_wait(device_stream *s, alnplug_message *message) {
    return CALL_IN_CONTEXT(s->device, StreamSynchronize, s->handle);
}

alnplug_status mark_seconds(device *d, device_mark *from, device_mark *to, double *seconds,
                            alnplug_message *message) {
    float milliseconds = 0;
    TRY(CALL_IN_CONTEXT(d, EventElapsedTime, &milliseconds, (CUevent)from, (CUevent)to));
    *seconds = 1e-3 * milliseconds;
    return ALNPLUG_OK;
}

void mark_destroy(device *d, device_mark *mark) {
    RELEASE(d, EventDestroy, (CUevent)mark);
}
