/* The budget extension, for a host that has another plugin to turn to. A job of ALIGN or SEARCH
 * needs some least memory. If that exceeds `memory=`, a plugin takes it all the same, unless it has
 * been asked to decline. */
#ifndef ALNPLUG_BUDGET_H
#define ALNPLUG_BUDGET_H

#include <alnplug/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

#define ALNPLUG_BUDGET_NAME "alnplug.budget"
#define ALNPLUG_BUDGET_VERSION 1

typedef struct alnplug_budget {
    alnplug_extension head;
    /* In batches that are submitted from now on, the plugin may give such jobs ALNPLUG_TOO_LARGE.
     * Any thread may call it. */
    alnplug_status (*enforce)(alnplug_instance *instance, alnplug_message *message);
} alnplug_budget;

#ifdef __cplusplus
}
#endif
#endif
