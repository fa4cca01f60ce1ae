/* Passes OpenCL's calls on to the real loader, counts what they make, and fails one. Every argument
 * of these calls is a word, so one signature serves all. */
#include "opencl.h"

#include <dlfcn.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define WORDS                                                                                      \
    intptr_t a, intptr_t b, intptr_t c, intptr_t d, intptr_t e, intptr_t f, intptr_t g,            \
        intptr_t h, intptr_t i, intptr_t j
#define NONE (-1)

typedef enum kind { ASKS, MAKES, MAPS, RELEASES } kind;

relay_controls relay;

/* `out` is the argument that takes the error if the call returns a pointer, or else the event. */
static intptr_t pass(const char *name, kind k, int out, const intptr_t *w) {
    void *place = NULL;
    if (out != NONE)
        memcpy(&place, &w[out], sizeof place);
    if (k != RELEASES && ++relay.calls == relay.failing_call) {
        if (k != ASKS)
            *(int32_t *)place = relay.failure;
        return k == ASKS ? relay.failure : 0;
    }
    intptr_t (*real)(WORDS);
    *(void **)&real = dlsym(relay.loader, name);
    const intptr_t result = real(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9]);
    const bool has_made =
        k == MAKES ? result != 0 : k == ASKS && place != NULL && (int32_t)result == 0;
    relay.held += has_made - (k == RELEASES);
    return result;
}

#define RELAY_AS(name, real_name, k, out)                                                          \
    intptr_t cl##name(WORDS);                                                                      \
    intptr_t cl##name(WORDS) {                                                                     \
        return pass("cl" #real_name, k, out, (const intptr_t[]){a, b, c, d, e, f, g, h, i, j});    \
    }
#define RELAY(name, k, out) RELAY_AS(name, name, k, out)

RELAY(GetPlatformIDs, ASKS, NONE)
RELAY(GetDeviceIDs, ASKS, NONE)
RELAY(GetDeviceInfo, ASKS, NONE)
RELAY(CreateContext, MAKES, 5)
RELAY(ReleaseContext, RELEASES, NONE)
RELAY(CreateProgramWithSource, MAKES, 4)
RELAY(BuildProgram, ASKS, NONE)
RELAY(GetProgramBuildInfo, ASKS, NONE)
RELAY(ReleaseProgram, RELEASES, NONE)
RELAY(CreateKernel, MAKES, 2)
RELAY(SetKernelArg, ASKS, NONE)
RELAY(ReleaseKernel, RELEASES, NONE)
RELAY(CreateBuffer, MAKES, 4)
RELAY(ReleaseMemObject, RELEASES, NONE)
RELAY(CreateCommandQueue, MAKES, 3)
RELAY(ReleaseCommandQueue, RELEASES, NONE)
RELAY_AS(Flush, Finish, ASKS, NONE) /* so that each run makes the same calls */
RELAY(Finish, ASKS, NONE)
RELAY(EnqueueMapBuffer, MAPS, 9)
RELAY(EnqueueUnmapMemObject, ASKS, 5)
RELAY(EnqueueWriteBuffer, ASKS, 8)
RELAY(EnqueueReadBuffer, ASKS, 8)
RELAY(EnqueueFillBuffer, ASKS, 8)
RELAY(EnqueueNDRangeKernel, ASKS, 8)
RELAY(EnqueueMarkerWithWaitList, ASKS, 3)
RELAY(GetEventInfo, ASKS, NONE)
RELAY(GetEventProfilingInfo, ASKS, NONE)
RELAY(ReleaseEvent, RELEASES, NONE)
