#include "resident_pool.h"

#include "ops/pairwise/spec.h"

#include <string.h>

_Static_assert(PACK_SLACK <= RESIDENT_SLACK, "packing stays within the staging buffer");

/* The image is one stream: its guard, the whole pool, and its slack. */
static void fill(const void *source, size_t offset, size_t bytes, uint8_t *out) {
    const packer *p = source;
    const size_t guard = offset == 0 ? PACK_GUARD : 0;
    const int64_t first = (int64_t)((offset + guard - PACK_GUARD) * 8 >> p->log);
    const uint64_t length = (uint64_t)clamp64((int64_t)p->pool->length - first, 0,
                                              (int64_t)((bytes - guard) * 8 >> p->log));
    const size_t used = guard + pack_bytes(p, (uint64_t)first, length);
    memset(out, 0, guard);
    pack(p, (uint64_t)first, length, out + guard, 0);
    memset(out + used, 0, bytes - used);
}

alnplug_status resident_pool_load(void *set, resident *index, alnplug_message *message) {
    packer p;
    packer_init(&p, &((const resident_pool *)index)->pool, 0);
    const size_t bytes = PACK_GUARD + pack_bytes(&p, 0, p.pool->length) + PACK_SLACK;
    return resident_upload(set, index, (resident_image){bytes, fill, &p, 1}, message);
}

static bool has_same_letters(const resident *candidate, const void *key) {
    const pool *a = &((const resident_pool *)candidate)->pool, *b = key;
    return pool_has_same_data(a, b) && a->is_matrix == b->is_matrix &&
           memcmp(a->letter_of, b->letter_of, sizeof a->letter_of) == 0;
}

resident *resident_pool_find(const card_set *set, const pool *p) {
    return registry_find(instance_registry(set->instance), &pairwise_spec, has_same_letters, p);
}

alnplug_status resident_pool_register(alnplug_instance *instance, const alnplug_pool *in,
                                      const char *letters, alnplug_message *message) {
    return instance_register(instance, &pairwise_spec, &(pool_description){in, letters}, message);
}

alnplug_status resident_pool_drop(alnplug_instance *instance, const alnplug_pool *in,
                                  alnplug_message *message) {
    return instance_drop(instance, &pairwise_spec, &(pool_description){in, NULL}, message);
}
