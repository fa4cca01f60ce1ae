/* The inside of an adapter. */
#ifndef LIB_ADAPTER_H
#define LIB_ADAPTER_H

#include "helpers.h"

#include <alnplug/adapter.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

enum { EXIT_FAILED = 1, EXIT_WRONG_CALL = 2 };

typedef struct adapter_flags {
    const char *plugin;
    bool verifies, is_always, has_no_fallback;
    uint32_t fibers, round_calls;
} adapter_flags;

struct alnplug_adapter {
    alnplug_adapter_config config;
    adapter_flags flags;
    bool wants_cpu, has_started, is_starting;
    pthread_t starter;
    alnplug_session *session; /* NULL unless calls go to it */
    alnplug_status status;    /* of the start */
    alnplug_message why_not;  /* if there is no session */
    alnplug_session *beside;  /* cpu, or NULL */
    pthread_mutex_t tally_lock;
    alnplug_tally tally;
    atomic_flag has_warned;

    /* Each batch of seeds reads this lock, and handing over to cpu writes it. */
    pthread_rwlock_t turn;
    const char *failed_plugin;         /* NULL until cpu has taken over from it */
    _Atomic uint64_t reads, seeded[2]; /* by the first plugin, and beside or after that by cpu */
    _Atomic bool chains;               /* its batches go on from seeds to chains */
};

void adapter_say(const alnplug_adapter *a, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Other threads may be at work, so this runs no exit handler and flushes no partial output. */
_Noreturn void adapter_exit(const alnplug_adapter *a, int code);

#define DIE(a, code, ...) (adapter_say(a, __VA_ARGS__), adapter_exit(a, code))

/* Rounded down, so that 100% means all. */
static inline double percent(uint64_t part, uint64_t whole) {
    return whole == 0 ? 0 : (double)(uint64_t)(1000.0L * part / whole) / 10;
}

static inline bool is_declined(alnplug_status status) {
    return status == ALNPLUG_UNSUPPORTED || status == ALNPLUG_TOO_LARGE;
}

static inline bool adapter_is_served_by(const alnplug_adapter *a, const alnplug_plugin *table) {
    return a->config.extension == NULL ||
           extension_in(table, a->config.extension, a->config.extension_version) != NULL;
}

/* Whether there is a cpu plugin with the adapter's extension. */
bool adapter_has_cpu(const alnplug_adapter *a);

/* Says once that the plugin has failed. Returns whether cpu has taken over, now or earlier. */
bool adapter_survive(alnplug_adapter *a, const alnplug_message *cause);

void adapter_report_seeds(const alnplug_adapter *a);

void adapter_take_flags(alnplug_adapter *a, int *argc, char **argv);

#endif
