/* Copies of a registered index or pool, which stay on every card, outside the budget. */
#ifndef DEVICE_RESIDENT_H
#define DEVICE_RESIDENT_H

#include "card_set.h"

/* A filler may spoil so many bytes after those that it is asked for. */
#define RESIDENT_SLACK 64

/* The data as the kernels read it. It is sent in portions, each a multiple of 64 bytes but for the
 * last, so it need never exist whole on the host. */
typedef struct resident_image {
    size_t bytes;
    void (*fill)(const void *source, size_t offset, size_t bytes, uint8_t *out);
    const void *source;
    uint32_t threads; /* that may fill and send portions at once */
} resident_image;

/* For an operation's load_index and unload_index. */
alnplug_status resident_upload(card_set *set, resident *index, resident_image image,
                               alnplug_message *message);
/* The same for a kernel_module that has_index. If it does not fit, the message gives its size. */
alnplug_status resident_upload_index(card_set *set, resident *index, resident_image image,
                                     alnplug_message *message);
void resident_unload(resident *index);

const device_memory *resident_on(const resident *index, const card *c);
size_t resident_part_bytes(const card *c);

#endif
