/* The key=value options of init. */
#ifndef RUNTIME_OPTIONS_H
#define RUNTIME_OPTIONS_H

#include <alnplug/plugin.h>
#include <stdbool.h>

#define MAX_DEVICES 16

/* One of a plugin's own options. Its value is one of a few words, of which the first is the
 * default. A list ends with a NULL key. */
typedef struct choice {
    const char *key;
    const char *words[8];
} choice;

typedef struct options {
    int threads;
    int64_t memory;
    bool has_memory;  /* it was given, and is not the default */
    int device_count; /* 0 for all */
    int devices[MAX_DEVICES];
    int chosen[4]; /* the index of each choice's word */
} options;

alnplug_status options_parse(const char *text, const choice *choices, options *out,
                             alnplug_message *message);

#endif
