/* Registered pools: packed copies that stay on every card, so that jobs send only coordinates. */
#ifndef PAIRWISE_DEVICE_RESIDENT_POOL_H
#define PAIRWISE_DEVICE_RESIDENT_POOL_H

#include "device/pack.h"
#include "device/resident.h"
#include "gpu/pairwise/layout.h"

/* The place of a resident pool's first symbol. */
#define RESIDENT_FIRST(log) ((uint64_t)PACK_GUARD * 8 >> (log))

/* A sequence's start for the device, given the place of its first symbol in the pool's order. */
static inline uint64_t stream_start(uint64_t place, uint32_t length, uint32_t flags) {
    const uint64_t complement = flags & ALNPLUG_COMPLEMENTED ? GPU_COMPLEMENTED : 0;
    return (flags & ALNPLUG_REVERSED && length > 0 ? (place + length - 1) | GPU_REVERSED : place) |
           complement;
}

/* The operation's load_index. */
alnplug_status resident_pool_load(void *set, resident *index, alnplug_message *message);

/* The copy of a pool that has the same letters, or NULL. It stays until resident_release(). */
resident *resident_pool_find(const card_set *set, const pool *p);

/* For a plugin's table. */
alnplug_status resident_pool_register(alnplug_instance *instance, const alnplug_pool *in,
                                      const char *letters, alnplug_message *message);
alnplug_status resident_pool_drop(alnplug_instance *instance, const alnplug_pool *in,
                                  alnplug_message *message);

#define POOL_CALLS .register_pool = resident_pool_register, .drop_pool = resident_pool_drop

#endif
