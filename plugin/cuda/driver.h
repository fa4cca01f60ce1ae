/* The CUDA driver, opened at run time, so that the plugin loads on a machine without one. */
#ifndef CUDA_DRIVER_H
#define CUDA_DRIVER_H

#include <alnplug/plugin.h>
#include <cuda.h>

/* Calls are looked up as they were in this version, whatever cuda.h would rename them to. */
#define DRIVER_API_VERSION 12000

/* X(name, parameters), where the driver's own name is "cu" and ours. */
#define DRIVER_CALLS(X)                                                                            \
    X(GetErrorString, (CUresult, const char **))                                                   \
    X(Init, (unsigned))                                                                            \
    X(DeviceGetCount, (int *))                                                                     \
    X(DeviceGet, (CUdevice *, int))                                                                \
    X(DeviceGetName, (char *, int, CUdevice))                                                      \
    X(DeviceGetAttribute, (int *, CUdevice_attribute, CUdevice))                                   \
    X(DeviceTotalMem, (size_t *, CUdevice))                                                        \
    X(DevicePrimaryCtxRetain, (CUcontext *, CUdevice))                                             \
    X(DevicePrimaryCtxRelease, (CUdevice))                                                         \
    X(CtxPushCurrent, (CUcontext))                                                                 \
    X(CtxPopCurrent, (CUcontext *))                                                                \
    X(ModuleLoadData, (CUmodule *, const void *))                                                  \
    X(ModuleUnload, (CUmodule))                                                                    \
    X(ModuleGetFunction, (CUfunction *, CUmodule, const char *))                                   \
    X(FuncGetAttribute, (int *, CUfunction_attribute, CUfunction))                                 \
    X(OccupancyMaxActiveBlocksPerMultiprocessor, (int *, CUfunction, int, size_t))                 \
    X(LaunchKernel, (CUfunction, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,       \
                     unsigned, CUstream, void **, void **))                                        \
    X(MemAlloc, (CUdeviceptr *, size_t))                                                           \
    X(MemFree, (CUdeviceptr))                                                                      \
    X(MemHostRegister, (void *, size_t, unsigned))                                                 \
    X(MemHostGetDevicePointer, (CUdeviceptr *, void *, unsigned))                                  \
    X(MemHostUnregister, (void *))                                                                 \
    X(MemcpyHtoDAsync, (CUdeviceptr, const void *, size_t, CUstream))                              \
    X(MemcpyDtoHAsync, (void *, CUdeviceptr, size_t, CUstream))                                    \
    X(MemsetD8Async, (CUdeviceptr, unsigned char, size_t, CUstream))                               \
    X(StreamCreate, (CUstream *, unsigned))                                                        \
    X(StreamDestroy, (CUstream))                                                                   \
    X(StreamQuery, (CUstream))                                                                     \
    X(StreamSynchronize, (CUstream))                                                               \
    X(EventCreate, (CUevent *, unsigned))                                                          \
    X(EventDestroy, (CUevent))                                                                     \
    X(EventRecord, (CUevent, CUstream))                                                            \
    X(EventElapsedTime, (float *, CUevent, CUevent))

// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration
#define DRIVER_FIELD(name, parameters) CUresult(*name) parameters;
typedef struct driver {
    DRIVER_CALLS(DRIVER_FIELD)
    int version; /* of CUDA */
} driver;

#define VERSION_PARTS(version) (version) / 1000, (version) % 1000 / 10

/* The library is never closed: the host may use it too. */
alnplug_status driver_open(driver *out, alnplug_message *message);

/* Turns the result of a call into a status. */
alnplug_status driver_status(const driver *cu, CUresult result, const char *call,
                             alnplug_message *message);

#endif
