/* The calls that a GPU plugin adds to INSTANCE_CALLS in its table. */
#ifndef DEVICE_BACKEND_H
#define DEVICE_BACKEND_H

#include "runtime/instance.h"

alnplug_status backend_register_pool(alnplug_instance *instance, const alnplug_pool *in,
                                     const char *letters, alnplug_message *message);
alnplug_status backend_drop_pool(alnplug_instance *instance, const alnplug_pool *in,
                                 alnplug_message *message);

#define BACKEND_CALLS                                                                              \
    INSTANCE_CALLS, .register_pool = backend_register_pool, .drop_pool = backend_drop_pool

#endif
