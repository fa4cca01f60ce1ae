/* An open device, its budget, and the count of its memory. */
#ifndef DEVICE_CARD_H
#define DEVICE_CARD_H

#include "budget.h"

typedef struct card {
    device *device;
    device_info info;
    int number; /* in its instance */
    budget budget;
    _Atomic int64_t bytes, most_bytes;
} card;

alnplug_status card_open(card *c, device_choice which, alnplug_message *message);
void card_close(card *c);

/* Makes device or pinned memory at least this large. Its contents are lost if it grows. */
alnplug_status card_reserve(card *c, device_memory *memory, int64_t bytes,
                            alnplug_message *message);
alnplug_status card_reserve_pinned(card *c, device_memory *memory, int64_t bytes,
                                   alnplug_message *message);

/* Frees memory if it is larger than `keep`. */
void card_trim(card *c, device_memory *memory, int64_t keep);

/* A size for a buffer that should hold `wanted` and must hold `least`, within `most` if it can.
 * Sizes come in steps, so that buffers seldom grow. */
int64_t buffer_size(int64_t least, int64_t wanted, int64_t most);

#endif
