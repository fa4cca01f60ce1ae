#include "loader.h"

#include "runtime/message.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

#define MOST_LISTED 32

#define LOADER_ENTRY(name) {"cl" #name, offsetof(loader, name)},

alnplug_status loader_open(loader *out, alnplug_message *message) {
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {LOADER_CALLS(LOADER_ENTRY)};

    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library == NULL)
        return FAIL(message, ALNPLUG_NO_DEVICE, "no OpenCL loader: %s", dlerror());
    const char *missing = NULL;
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        void *address = dlsym(library, entries[i].name);
        missing = address == NULL ? entries[i].name : missing;
        memcpy((char *)out + entries[i].offset, &address, sizeof address);
    }
    dlclose(library);
    return missing == NULL ? ALNPLUG_OK
                           : FAIL(message, ALNPLUG_NO_DEVICE,
                                  "the OpenCL loader has no %s; version 1.2 is needed", missing);
}

int loader_find(const loader *cl, cl_device_type type, int index, cl_device_id *found) {
    cl_platform_id platforms[MOST_LISTED];
    cl_uint platform_count = 0;
    if (cl->GetPlatformIDs(MOST_LISTED, platforms, &platform_count) != CL_SUCCESS)
        platform_count = 0;
    int count = 0;
    for (cl_uint p = 0; p < platform_count && p < MOST_LISTED; p++) {
        cl_device_id devices[MOST_LISTED];
        cl_uint device_count = 0;
        if (cl->GetDeviceIDs(platforms[p], type, MOST_LISTED, devices, &device_count) != CL_SUCCESS)
            continue;
        for (cl_uint i = 0; i < device_count && i < MOST_LISTED; i++)
            if (count++ == index)
                *found = devices[i];
    }
    return count;
}

alnplug_status loader_status(cl_int result, const char *call, alnplug_message *message) {
    if (result == CL_SUCCESS)
        return ALNPLUG_OK;
    if (result == CL_MEM_OBJECT_ALLOCATION_FAILURE || result == CL_OUT_OF_HOST_MEMORY ||
        result == CL_INVALID_BUFFER_SIZE)
        return FAIL(message, ALNPLUG_OUT_OF_MEMORY,
                    "cl%s: out of memory (OpenCL error %d); try a lower memory=", call, result);
    return FAIL(message, ALNPLUG_DEVICE_LOST, "cl%s: OpenCL error %d", call, result);
}
