#include "resident.h"

#include "runtime/message.h"
#include "runtime/team.h"
#include "runtime/util.h"

#include <stdlib.h>

#define PORTION ((int64_t)4 << 20)
#define THREAD_PORTIONS 16 /* fewer do not pay for a stream */

typedef struct copies {
    card_set *set;
    device_memory on_card[MAX_DEVICES];
} copies;

typedef struct transfer {
    card *card;
    resident_image image;
    const device_memory *copy;
} transfer;

static alnplug_status send_portion(const transfer *t, size_t offset, device_stream *stream,
                                   const device_memory *staging, alnplug_message *message) {
    const size_t bytes = (size_t)min64(PORTION, (int64_t)(t->image.bytes - offset));
    t->image.fill(t->image.source, offset, bytes, staging->host);
    TRY(stream_upload(stream, (device_copy){t->copy, offset, bytes, staging->host}, message));
    return stream_wait(stream, message);
}

static alnplug_status send_portions(void *context, uint64_t begin, uint64_t end,
                                    alnplug_message *message) {
    const transfer *t = context;
    device_stream *stream = NULL;
    TRY(stream_create(t->card->device, &stream, message));
    device_memory staging = {0};
    alnplug_status status = card_reserve_pinned(
        t->card, &staging, min64((int64_t)t->image.bytes, PORTION) + RESIDENT_SLACK, message);
    for (uint64_t i = begin; i < end && status == ALNPLUG_OK; i++)
        status = send_portion(t, i * PORTION, stream, &staging, message);
    if (status != ALNPLUG_OK)
        (void)stream_wait(stream, NULL);
    stream_destroy(stream);
    card_trim(t->card, &staging, 0);
    return status;
}

static alnplug_status upload(card *c, resident_image image, device_memory *copy,
                             alnplug_message *message) {
    TRY(card_reserve(c, copy, (int64_t)image.bytes, message));
    return team_run(image.threads, (uint64_t)divide_up((int64_t)image.bytes, PORTION),
                    THREAD_PORTIONS, send_portions, &(transfer){c, image, copy}, message);
}

alnplug_status resident_upload(card_set *set, resident *index, resident_image image,
                               alnplug_message *message) {
    copies *made = index->copy = calloc(1, sizeof *made);
    if (made == NULL)
        return FAIL_MEMORY(message, "registered data");
    made->set = set;
    for (int i = 0; i < set->count; i++)
        TRY(upload(&set->cards[i], image, &made->on_card[i], message));
    return ALNPLUG_OK;
}

alnplug_status resident_upload_index(card_set *set, resident *index, resident_image image,
                                     alnplug_message *message) {
    const alnplug_status status = resident_upload(set, index, image, message);
    if (status == ALNPLUG_OUT_OF_MEMORY)
        message_set(message, "the index, of %zu MiB, does not fit the device",
                    (image.bytes >> 20) + 1);
    return status;
}

void resident_unload(resident *index) {
    copies *all = index->copy;
    for (int i = 0; i < all->set->count; i++)
        card_trim(&all->set->cards[i], &all->on_card[i], 0);
    free(all);
}

const device_memory *resident_on(const resident *index, const card *c) {
    return &((const copies *)index->copy)->on_card[c->number];
}
