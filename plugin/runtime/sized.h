/* Structs whose size differs between an older and a newer ABI. */
#ifndef RUNTIME_SIZED_H
#define RUNTIME_SIZED_H

#include <alnplug/plugin.h>
#include <stdbool.h>
#include <stddef.h>

typedef struct layout {
    const char *name;
    size_t least, known; /* the part that is not optional, and this build's size */
} layout;

#define LAYOUT(type, first_optional) ((layout){#type, offsetof(type, first_optional), sizeof(type)})
/* For a struct of which version 1.0 has no optional part. */
#define LAYOUT_THROUGH(type, last)                                                                 \
    ((layout){#type, offsetof(type, last) + sizeof(((type *)0)->last), sizeof(type)})

alnplug_status sized_check(layout form, size_t size, alnplug_message *message);

/* Copies `size` bytes of input to a struct of this build. False if an unknown byte is not zero. */
bool sized_copy_in(void *ours, size_t known, const void *theirs, size_t size);

void sized_copy_out(void *theirs, size_t size, const void *ours, size_t known);

/* Checks and copies an input that starts with its size. */
alnplug_status sized_read(layout form, void *ours, const void *theirs, alnplug_message *message);

#endif
