#include "driver.h"

#include "runtime/message.h"

#include <dlfcn.h>
#include <stddef.h>
#include <string.h>

typedef CUresult look_up(const char *name, void **address, int version, cuuint64_t flags,
                         CUdriverProcAddressQueryResult *found);

#define DRIVER_ENTRY(name, parameters) {"cu" #name, offsetof(driver, name)},

static CUresult ask_version(void *library, int *version) {
    void *symbol = dlsym(library, "cuDriverGetVersion");
    CUresult (*ask)(int *);
    memcpy(&ask, &symbol, sizeof ask);
    return ask != NULL ? ask(version) : CUDA_ERROR_NOT_FOUND;
}

alnplug_status driver_open(driver *out, alnplug_message *message) {
    static const struct {
        const char *name;
        size_t offset;
    } entries[] = {DRIVER_CALLS(DRIVER_ENTRY)};

    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (library == NULL)
        return FAIL(message, ALNPLUG_NO_DEVICE, "no NVIDIA driver: %s", dlerror());
    void *symbol = dlsym(library, "cuGetProcAddress_v2");
    const CUresult asked = ask_version(library, &out->version);
    dlclose(library);
    if (asked == CUDA_ERROR_STUB_LIBRARY)
        return FAIL(message, ALNPLUG_NO_DEVICE,
                    "libcuda.so.1 is the toolkit's stub, not a driver; take its folder, `stubs`, "
                    "off LD_LIBRARY_PATH");
    if (symbol == NULL || out->version < DRIVER_API_VERSION)
        return FAIL(message, ALNPLUG_NO_DEVICE,
                    "the NVIDIA driver is for CUDA %d.%d, and 12.0 is needed; update it, or use "
                    "the opencl plugin",
                    VERSION_PARTS(out->version));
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
