/* Writing the cause of a failure to the caller's buffer. */
#ifndef RUNTIME_MESSAGE_H
#define RUNTIME_MESSAGE_H

#include <alnplug/plugin.h>

/* The message may be NULL. */
void message_set(alnplug_message *message, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Sets the message, and has the status as its value. */
#define FAIL(message, status, ...) (message_set(message, __VA_ARGS__), (alnplug_status)(status))
#define FAIL_MEMORY(message, what)                                                                 \
    FAIL(message, ALNPLUG_OUT_OF_MEMORY, "out of host memory for %s", what)

/* Returns from the calling function unless the call gives ALNPLUG_OK. */
#define TRY(call)                                                                                  \
    do {                                                                                           \
        const alnplug_status tried_ = (call);                                                      \
        if (tried_ != ALNPLUG_OK)                                                                  \
            return tried_;                                                                         \
    } while (0)

#endif
