/* An adapter for a tool's own function on one pair. */
#include "adapter.h"

void alnplug_adapter_align(alnplug_adapter *adapter, const alnplug_params *params,
                           const char *query, uint32_t query_length, const char *target,
                           uint32_t target_length, alnplug_own_function *own, void *context,
                           alnplug_hit *hit) {
    const alnplug_align_job job = {.query.length = query_length, .target.length = target_length};
    alnplug_hit theirs;
    const alnplug_call call = {sizeof call, ALNPLUG_ALIGN, params,     query,         target, NULL,
                               &job,        &theirs,       sizeof job, sizeof theirs, 0};
    const int use = alnplug_adapter_call(adapter, &call);
    *hit = use == ALNPLUG_USE_HIT ? theirs : (alnplug_hit){0};
    if (use != ALNPLUG_USE_HIT)
        own(context, query, query_length, target, target_length, hit);
    if (use == ALNPLUG_USE_BOTH)
        alnplug_adapter_compare(adapter, &call, "the tool's own function", hit);
}
