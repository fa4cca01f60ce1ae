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
    bool has_started, is_starting;
    pthread_t starter;
    alnplug_session *session; /* NULL unless calls go to it */
    alnplug_status status;    /* of the start */
    alnplug_message why_not;  /* if there is no session */
    alnplug_tally tally;
    atomic_flag has_warned;
};

void adapter_say(const alnplug_adapter *a, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Other threads may be at work, so this runs no exit handler and flushes no partial output. */
_Noreturn void adapter_exit(const alnplug_adapter *a, int code);

#define DIE(a, code, ...) (adapter_say(a, __VA_ARGS__), adapter_exit(a, code))

void adapter_take_flags(alnplug_adapter *a, int *argc, char **argv);

#endif
