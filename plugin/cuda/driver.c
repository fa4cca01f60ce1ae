#include "driver.h"

#include "runtime/message.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

typedef CUresult look_up(const char *name, void **address, int version, cuuint64_t flags,
                         CUdriverProcAddressQueryResult *found);

#define DRIVER_ENTRY(name, parameters) {"cu" #name, offsetof(driver, name)},

alnplug_status driver_open(driver *out, alnplug_message *message) {
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {DRIVER_CALLS(DRIVER_ENTRY)};

    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library == NULL)
        return FAIL(message, ALNPLUG_NO_DEVICE, "no NVIDIA driver: %s", dlerror());
    void *symbol = dlsym(library, "cuGetProcAddress_v2");
    dlclose(library);
    if (symbol == NULL)
        return FAIL(message, ALNPLUG_NO_DEVICE, "the NVIDIA driver is older than CUDA 12");
    look_up *find;
    memcpy(&find, &symbol, sizeof find);
    for (size_t i = 0; i < sizeof entries / sizeof *entries; i++) {
        void *address = NULL;
        if (find(entries[i].name, &address, DRIVER_API_VERSION, CU_GET_PROC_ADDRESS_LEGACY_STREAM,
                 NULL) != CUDA_SUCCESS ||
            address == NULL)
            return FAIL(message, ALNPLUG_NO_DEVICE, "the NVIDIA driver has no %s", entries[i].name);
        memcpy((char *)out + entries[i].offset, &address, sizeof address);
    }
    return ALNPLUG_OK;
}

/* After any fault but a lack of memory, nothing that the context does can be trusted. */
alnplug_status driver_status(const driver *cu, CUresult result, const char *call,
                             alnplug_message *message) {
    if (result == CUDA_SUCCESS)
        return ALNPLUG_OK;
    const char *text = NULL;
    if (cu->GetErrorString(result, &text) != CUDA_SUCCESS || text == NULL)
        text = "unknown error";
    return FAIL(message,
                result == CUDA_ERROR_OUT_OF_MEMORY ? ALNPLUG_OUT_OF_MEMORY : ALNPLUG_DEVICE_LOST,
                "cu%s: %s (CUDA error %d)", call, text, (int)result);
}
