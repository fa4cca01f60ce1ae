/* After a plugin's failure, cpu takes over if it can, and otherwise the aligner's own functions do.
 */
#include "adapter.h"

bool adapter_has_cpu(const alnplug_adapter *a) {
    const alnplug_plugin *cpu;
    const char *options;
    return alnplug_load("cpu", &cpu, &options, NULL) == ALNPLUG_OK && adapter_is_served_by(a, cpu);
}

bool adapter_survive(alnplug_adapter *a, const alnplug_message *cause) {
    pthread_rwlock_wrlock(&a->turn);
    const char *name = alnplug_current(a->session)->name;
    if (a->flags.has_no_fallback)
        DIE(a, EXIT_FAILED, "the %s plugin failed: %s", name, cause->text);
    if (!atomic_flag_test_and_set(&a->has_warned)) {
        if (strcmp(name, "cpu") != 0 && adapter_has_cpu(a) &&
            alnplug_swap(a->session, "cpu", NULL) == ALNPLUG_OK)
            a->failed_plugin = name;
        adapter_say(a, "warning: the %s plugin failed, so %s: %s", name,
                    a->failed_plugin != NULL ? "cpu takes over"
                                             : "the aligner does that work itself",
                    cause->text);
    }
    const bool has_swapped = a->failed_plugin != NULL;
    pthread_rwlock_unlock(&a->turn);
    return has_swapped;
}
