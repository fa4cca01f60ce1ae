/* The OpenCL loader library, opened at run time, and the devices that it finds. */
#ifndef OPENCL_LOADER_H
#define OPENCL_LOADER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <alnplug/plugin.h>

/* clang-format off */
#define LOADER_CALLS(X) \
    X(GetPlatformIDs) X(GetDeviceIDs) X(GetDeviceInfo) \
    X(CreateContext) X(ReleaseContext) X(CreateProgramWithSource) \
    X(BuildProgram) X(GetProgramBuildInfo) X(ReleaseProgram) \
    X(CreateKernel) X(SetKernelArg) X(ReleaseKernel) \
    X(CreateBuffer) X(ReleaseMemObject) X(CreateCommandQueue) \
    X(ReleaseCommandQueue) X(Flush) X(Finish) \
    X(EnqueueMapBuffer) X(EnqueueUnmapMemObject) X(EnqueueWriteBuffer) \
    X(EnqueueReadBuffer) X(EnqueueFillBuffer) X(EnqueueNDRangeKernel) \
    X(EnqueueMarkerWithWaitList) X(GetEventInfo) X(GetEventProfilingInfo) \
    X(ReleaseEvent)
/* clang-format on */

// NOLINTNEXTLINE(bugprone-macro-parentheses): a declaration
#define LOADER_FIELD(name) __typeof__(cl##name) *name;
typedef struct loader {
    LOADER_CALLS(LOADER_FIELD)
} loader;

/* The library is never closed: the host may use it too. */
alnplug_status loader_open(loader *out, alnplug_message *message);

/* Counts the devices of a type on all platforms, and sets *found if there is one at `index`. */
int loader_find(const loader *cl, cl_device_type type, int index, cl_device_id *found);

/* Turns the result of a call into a status. */
alnplug_status loader_status(cl_int result, const char *call, alnplug_message *message);

#endif
