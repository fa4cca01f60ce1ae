/* An adapter's index, and its batches of whole reads. */
#include "adapter.h"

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
    if (is_declined(status))
        adapter_say(adapter, "the aligner seeds the reads itself: %s", cause.text);
    return FAILURE(message,
                   status == ALNPLUG_OK || status == ALNPLUG_INVALID ? status : ALNPLUG_UNSUPPORTED,
                   "%s", cause.text);
}

static alnplug_status try_batch(alnplug_adapter *a, const alnplug_batch *batch,
                                alnplug_message *cause) {
    alnplug_completion done = {.size = sizeof done};
    alnplug_status status;
    pthread_rwlock_rdlock(&a->turn);
    while ((status = alnplug_run(a->session, batch, &done, cause)) == ALNPLUG_BUSY)
        usleep(BUSY_WAIT);
    if (status == ALNPLUG_OK)
        a->seeded[a->failed_plugin != NULL] += batch->job_count - done.refused_count;
    pthread_rwlock_unlock(&a->turn);
    return status;
}

int alnplug_adapter_seed(alnplug_adapter *adapter, const alnplug_batch *batch) {
    alnplug_message cause = {""};
    adapter->reads += batch->job_count;
    alnplug_status status = try_batch(adapter, batch, &cause);
    if (is_failure(status) && adapter_survive(adapter, &cause))
        status = try_batch(adapter, batch, &cause);
    return status != ALNPLUG_OK      ? ALNPLUG_USE_OWN
           : adapter->flags.verifies ? ALNPLUG_USE_BOTH
                                     : ALNPLUG_USE_HIT;
}

void adapter_report_seeds(const alnplug_adapter *a) {
    const char *last = alnplug_current(a->session)->name,
               *names[] = {a->failed_plugin != NULL ? a->failed_plugin : last, last};
    for (int i = 0; i < 2; i++)
        if (a->seeded[i] > 0)
            adapter_say(a, "%s seeded %.1f%% of %llu reads", names[i],
                        percent(a->seeded[i], a->reads), (unsigned long long)a->reads);
    if (a->reads > 0 && a->seeded[0] + a->seeded[1] == 0)
        adapter_say(a, "the aligner seeded all reads itself");
}
