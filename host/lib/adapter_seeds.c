/* An adapter's index, and its batches of whole reads. */
#include "adapter.h"

#include <alnplug/minimap2_chain.h>
#include <unistd.h>

#define BUSY_WAIT 200 /* microseconds */

static bool is_failure(alnplug_status status) {
    return status != ALNPLUG_OK && !is_declined(status);
}

alnplug_status alnplug_adapter_register(alnplug_adapter *adapter, const char *extension,
                                        const void *index, alnplug_message *message) {
    if (!alnplug_adapter_is_on(adapter))
        return FAILURE(message, ALNPLUG_UNSUPPORTED, "%s", adapter->why_not.text);
    alnplug_message cause = {""};
    alnplug_status status = alnplug_register_index(adapter->session, extension, index, &cause);
    if (is_failure(status) && status != ALNPLUG_INVALID && adapter_survive(adapter, &cause))
        status = alnplug_register_index(adapter->session, extension, index, &cause);
    adapter->chains = strcmp(extension, ALNPLUG_MINIMAP2_CHAIN_NAME) == 0;
    if (is_declined(status))
        adapter_say(adapter, "the aligner %s the reads itself: %s",
                    adapter->chains ? "chains" : "seeds", cause.text);
    if (status == ALNPLUG_OK && adapter->beside != NULL)
        (void)alnplug_register_index(adapter->beside, extension, index, NULL);
    return FAILURE(message,
                   status == ALNPLUG_OK || status == ALNPLUG_INVALID ? status : ALNPLUG_UNSUPPORTED,
                   "%s", cause.text);
}

void alnplug_adapter_drop(alnplug_adapter *adapter, const char *extension, const void *index) {
    (void)alnplug_drop_index(adapter->session, extension, index, NULL);
    if (adapter->beside != NULL)
        (void)alnplug_drop_index(adapter->beside, extension, index, NULL);
}

static alnplug_status try_batch(alnplug_adapter *a, alnplug_session *session,
                                const alnplug_batch *batch, alnplug_message *cause) {
    alnplug_completion done = {.size = sizeof done};
    alnplug_status status;
    pthread_rwlock_rdlock(&a->turn);
    while ((status = alnplug_run(session, batch, &done, cause)) == ALNPLUG_BUSY)
        usleep(BUSY_WAIT);
    if (status == ALNPLUG_OK)
        a->seeded[a->failed_plugin != NULL || session == a->beside] +=
            batch->job_count - done.refused_count;
    pthread_rwlock_unlock(&a->turn);
    return status;
}

static int use_of(const alnplug_adapter *a, alnplug_status status) {
    return status != ALNPLUG_OK ? ALNPLUG_USE_OWN
           : a->flags.verifies  ? ALNPLUG_USE_BOTH
                                : ALNPLUG_USE_HIT;
}

int alnplug_adapter_seed(alnplug_adapter *adapter, const alnplug_batch *batch) {
    alnplug_message cause = {""};
    adapter->reads += batch->job_count;
    alnplug_status status = try_batch(adapter, adapter->session, batch, &cause);
    if (is_failure(status) && adapter_survive(adapter, &cause))
        status = try_batch(adapter, adapter->session, batch, &cause);
    return use_of(adapter, status);
}

int alnplug_adapter_reseed(alnplug_adapter *adapter, const alnplug_batch *batch) {
    return use_of(adapter, adapter->beside != NULL
                               ? try_batch(adapter, adapter->beside, batch, NULL)
                               : ALNPLUG_UNSUPPORTED);
}

void adapter_report_seeds(const alnplug_adapter *a) {
    const char *verb = a->chains ? "chained" : "seeded",
               *names[] = {a->failed_plugin != NULL ? a->failed_plugin
                                                    : alnplug_current(a->session)->name,
                           "cpu"};
    for (int i = 0; i < 2; i++)
        if (a->seeded[i] > 0)
            adapter_say(a, "%s %s %.1f%% of %llu reads", names[i], verb,
                        percent(a->seeded[i], a->reads), (unsigned long long)a->reads);
    if (a->reads > 0 && a->seeded[0] + a->seeded[1] == 0)
        adapter_say(a, "the aligner %s all reads itself", verb);
}
