/* minimap2's three alignment functions, as calls to the plugin. */
#ifndef MINIMAP2_CALLS_H
#define MINIMAP2_CALLS_H

#include "stock.h"

#include <alnplug/ksw2.h>

/* Set while alignment calls go to a plugin. */
extern alnplug_adapter *calls_adapter;

typedef struct request {
    alnplug_ksw2_params params;
    alnplug_ksw2_job job; /* its acceptors follow its donors */
    alnplug_ksw2_hit hit;
    alnplug_call call;
} request;

/* As alnplug_adapter_call(). */
int request_answer(request *r);

#endif
