#include "device_index.h"

#include "device/resident.h"
#include "gpu/minimap2_chain/layout.h"
#include "runtime/message.h"
#include "runtime/util.h"

#include <stdlib.h>

typedef struct image {
    const alnplug_minimap2_index *index;
    uint64_t bucket_count;
    uint64_t *begins; /* the first word of each bucket's slots, and then the end */
} image;

static uint64_t head_word(const image *m, uint64_t word) {
    if (word < 2 * m->bucket_count)
        return word % 2 == 0 ? m->begins[word / 2] : m->index->buckets[word / 2].slot_count;
    const alnplug_chain_target *target = &m->index->targets[word - 2 * m->bucket_count];
    return (uint64_t)target->name_rank << 32 | target->length;
}

static uint64_t bucket_word(const alnplug_minimizer_bucket *b, uint64_t word) {
    const uint32_t slot = (uint32_t)(word / 2);
    if (word >= 2 * (uint64_t)b->slot_count)
        return b->places[word - 2 * (uint64_t)b->slot_count];
    const uint64_t held = (word % 2 == 0 ? b->keys : b->values)[slot];
    return held | (slot_state(b, slot) == SLOT_EMPTY ? CHAIN_EMPTY_KEY : 0);
}

static void fill(const void *source, size_t offset, size_t bytes, uint8_t *to) {
    const image *m = source;
    uint64_t *out = (uint64_t *)to, word = offset / 8, bucket = 0;
    const uint64_t end = word + bytes / 8;
    for (; word < end && word < m->begins[0]; word++)
        *out++ = head_word(m, word);
    for (uint64_t stride = m->bucket_count / 2; stride > 0; stride /= 2)
        bucket += m->begins[bucket + stride] <= word ? stride : 0;
    for (; word < end; bucket++) {
        const alnplug_minimizer_bucket b = m->index->buckets[bucket];
        const uint64_t begin = m->begins[bucket],
                       stop = (uint64_t)min64((int64_t)end, (int64_t)m->begins[bucket + 1]);
        for (; word < stop; word++)
            *out++ = bucket_word(&b, word - begin);
    }
}

alnplug_status minimizers_upload(void *set, resident *base, alnplug_message *message) {
    const card_set *cards = set;
    for (int i = 0; i < cards->count; i++)
        if (!cards->cards[i].info.has_doubles)
            return FAIL(message, ALNPLUG_UNSUPPORTED, "the %s lacks double precision",
                        cards->cards[i].info.name);
    image m = {&((const minimizer_index *)base)->given, 0, NULL};
    m.bucket_count = (uint64_t)1 << m.index->bucket_bits;
    if ((m.begins = malloc((m.bucket_count + 1) * sizeof *m.begins)) == NULL)
        return FAIL_MEMORY(message, "an index");
    m.begins[0] = 2 * m.bucket_count + m.index->target_count;
    for (uint64_t i = 0; i < m.bucket_count; i++)
        m.begins[i + 1] = m.begins[i] + 2 * (uint64_t)m.index->buckets[i].slot_count +
                          m.index->buckets[i].place_count;
    const alnplug_status status = resident_upload_index(
        set, base, (resident_image){8 * m.begins[m.bucket_count], fill, &m, m.index->threads},
        message);
    free(m.begins);
    return status;
}
