#include "resident.h"

#include "runtime/message.h"
#include "runtime/util.h"

#include <stdlib.h>

#define PORTION ((int64_t)4 << 20)

typedef struct copies {
    card_set *set;
    device_memory on_card[MAX_DEVICES];
} copies;

static alnplug_status send_portions(resident_image image, device_stream *stream,
                                    const device_memory *staging, const device_memory *copy,
                                    alnplug_message *message) {
    for (size_t offset = 0; offset < image.bytes; offset += PORTION) {
        const size_t bytes = (size_t)min64(PORTION, (int64_t)(image.bytes - offset));
        image.fill(image.source, offset, bytes, staging->host);
        TRY(stream_upload(stream, (device_copy){copy, offset, bytes, staging->host}, message));
        TRY(stream_wait(stream, message));
    }
    return ALNPLUG_OK;
}

static alnplug_status upload(card *c, resident_image image, device_memory *copy,
                             alnplug_message *message) {
    TRY(card_reserve(c, copy, (int64_t)image.bytes, message));
    device_stream *stream = NULL;
    TRY(stream_create(c->device, &stream, message));
    device_memory staging = {0};
    alnplug_status status = card_reserve_pinned(
        c, &staging, min64((int64_t)image.bytes, PORTION) + RESIDENT_SLACK, message);
    if (status == ALNPLUG_OK)
        status = send_portions(image, stream, &staging, copy, message);
    if (status != ALNPLUG_OK)
        (void)stream_wait(stream, NULL);
    stream_destroy(stream);
    card_trim(c, &staging, 0);
    return status;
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

void resident_unload(resident *index) {
    copies *all = index->copy;
    for (int i = 0; i < all->set->count; i++)
        card_trim(&all->set->cards[i], &all->on_card[i], 0);
    free(all);
}

const device_memory *resident_on(const resident *index, const card *c) {
    return &((const copies *)index->copy)->on_card[c->number];
}
