/* Reporting a failure to the caller. */
#ifndef LIB_FAIL_H
#define LIB_FAIL_H

#include <alnplug/host.h>

/* The message may be NULL, and may be one of the arguments. */
void explain(alnplug_message *message, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define FAILURE(message, status, ...) (explain(message, __VA_ARGS__), (alnplug_status)(status))
#define NO_MEMORY(message) FAILURE(message, ALNPLUG_OUT_OF_MEMORY, "out of host memory")

#endif
