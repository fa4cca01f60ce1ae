/* The opencl plugin: the shared pipeline, over device.c. */
#include "device/backend.h"

const alnplug_plugin *alnplug_entry(uint32_t host_abi_version) {
    static const alnplug_plugin table = {BACKEND_CALLS, .name = "opencl"};
    (void)host_abi_version;
    return &table;
}
