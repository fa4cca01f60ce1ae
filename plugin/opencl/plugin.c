/* The opencl plugin: its operations, which run over device.c. */
#include "device/operation.h"
#include "ops/pairwise/device/resident_pool.h"

#define KERNEL_SUFFIX ".opencl"
#define FAMILIES(X) X(pairwise) X(ksw2) X(bwa_align) X(bwa_seed) X(minimap2_chain)
DEVICE_OPERATIONS(FAMILIES);

const alnplug_plugin *alnplug_entry(uint32_t host_abi_version) {
    static const alnplug_plugin table = {INSTANCE_CALLS, POOL_CALLS, .name = "opencl"};
    (void)host_abi_version;
    return &table;
}
