#include "card.h"

#include "runtime/message.h"
#include "runtime/util.h"

#include <stdatomic.h>

#define SMALLEST_BUFFER ((int64_t)64 << 10)

alnplug_status card_open(card *c, device_choice which, alnplug_message *message) {
    c->budget = (budget){.memory = which.options->memory, .is_given = which.options->has_memory};
    return device_open(which, &c->device, &c->info, message);
}

void card_close(card *c) {
    if (c->device != NULL)
        device_close(c->device);
}

void card_trim(card *c, device_memory *memory, int64_t keep) {
    if ((int64_t)memory->bytes <= keep)
        return;
    if (memory->host == NULL)
        c->bytes -= (int64_t)memory->bytes;
    device_free(c->device, memory);
    *memory = (device_memory){0};
}

alnplug_status card_reserve(card *c, device_memory *memory, int64_t bytes,
                            alnplug_message *message) {
    if ((int64_t)memory->bytes >= bytes)
        return ALNPLUG_OK;
    card_trim(c, memory, 0);
    const alnplug_status status = device_allocate(c->device, (size_t)bytes, false, memory, message);
    const int64_t held =
        atomic_fetch_add(&c->bytes, (int64_t)memory->bytes) + (int64_t)memory->bytes;
    int64_t most = c->most_bytes;
    while (most < held && !atomic_compare_exchange_weak(&c->most_bytes, &most, held))
        ;
    return status;
}

alnplug_status card_reserve_pinned(card *c, device_memory *memory, int64_t bytes,
                                   alnplug_message *message) {
    if ((int64_t)memory->bytes >= bytes)
        return ALNPLUG_OK;
    card_trim(c, memory, 0);
    return device_allocate(c->device, (size_t)bytes, true, memory, message);
}

int64_t buffer_size(int64_t least, int64_t wanted, int64_t most) {
    int64_t size = SMALLEST_BUFFER;
    while (size < min64(max64(least, wanted), most))
        size *= 2;
    return round_up(max64(least, min64(size, most)), 256);
}
