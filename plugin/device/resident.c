#include "resident.h"

#include "runtime/message.h"
#include "runtime/threads.h"
#include "runtime/util.h"

#include <stdlib.h>

#define PORTION ((int64_t)4 << 20)
#define THREAD_PORTIONS 16 /* fewer do not pay for a stream */

typedef struct copies {
    card_set *set;
    device_memory on_card[MAX_DEVICES][DEVICE_PARTS];
} copies;

typedef struct transfer {
    card *card;
    resident_image image;
    const device_memory *copy;
} transfer;

size_t resident_part_bytes(const card *c) {
    return c->info.largest_buffer / PORTION * PORTION;
}

static alnplug_status send_portion(const transfer *t, size_t offset, device_stream *stream,
                                   const device_memory *staging, alnplug_message *message) {
    const size_t bytes = (size_t)min64(PORTION, (int64_t)(t->image.bytes - offset));
    t->image.fill(t->image.source, offset, bytes, staging->host);
    const size_t each = resident_part_bytes(t->card);
    TRY(stream_upload(stream,
                      (device_copy){t->copy + offset / each, offset % each, bytes, staging->host},
                      message));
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

static alnplug_status upload(card *c, resident_image image, int most_parts, device_memory *copy,
                             alnplug_message *message) {
    const size_t each = resident_part_bytes(c);
    if (image.bytes > each * (size_t)most_parts)
        return FAIL(message, ALNPLUG_OUT_OF_MEMORY,
                    "the data is larger than the device's largest buffer");
    for (size_t done = 0; done < image.bytes; done += each)
        TRY(card_reserve(c, copy + done / each, min64((int64_t)(image.bytes - done), (int64_t)each),
                         message));
    return threads_run(image.threads, (uint64_t)divide_up((int64_t)image.bytes, PORTION),
                       THREAD_PORTIONS, send_portions, &(transfer){c, image, copy}, message);
}

static alnplug_status upload_all(card_set *set, resident *index, resident_image image,
                                 int most_parts, alnplug_message *message) {
    copies *made = index->copy = calloc(1, sizeof *made);
    if (made == NULL)
        return FAIL_MEMORY(message, "registered data");
    made->set = set;
    for (int i = 0; i < set->count; i++)
        TRY(upload(&set->cards[i], image, most_parts, made->on_card[i], message));
    return ALNPLUG_OK;
}

alnplug_status resident_upload(card_set *set, resident *index, resident_image image,
                               alnplug_message *message) {
    return upload_all(set, index, image, 1, message);
}

alnplug_status resident_upload_index(card_set *set, resident *index, resident_image image,
                                     alnplug_message *message) {
    const alnplug_status status = upload_all(set, index, image, DEVICE_PARTS, message);
    if (status == ALNPLUG_OUT_OF_MEMORY)
        message_set(message, "the index, of %zu MiB, does not fit the device",
                    (image.bytes >> 20) + 1);
    return status;
}

void resident_unload(resident *index) {
    copies *all = index->copy;
    if (all == NULL)
        return;
    for (int i = 0; i < all->set->count; i++)
        for (int part = 0; part < DEVICE_PARTS; part++)
            card_trim(&all->set->cards[i], &all->on_card[i][part], 0);
    free(all);
}

const device_memory *resident_on(const resident *index, const card *c) {
    return ((const copies *)index->copy)->on_card[c->number];
}
