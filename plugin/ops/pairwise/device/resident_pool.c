#include "resident_pool.h"

#include "runtime/message.h"
#include "runtime/util.h"

#include <stdlib.h>
#include <string.h>

#define PORTION ((uint64_t)1 << 23) /* symbols uploaded at a time */

static bool same_data(const pool *a, const pool *b) {
    return a->data == b->data && a->length == b->length && a->encoding == b->encoding;
}

static alnplug_status send_portions(const packer *p, device_stream *stream,
                                    const device_memory *staging, const device_memory *copy,
                                    alnplug_message *message) {
    TRY(stream_zero(stream, (device_copy){copy, 0, PACK_GUARD, NULL}, message));
    size_t at = PACK_GUARD;
    for (uint64_t offset = 0; offset < p->pool->length; offset += PORTION) {
        const uint64_t length = (uint64_t)min64(PORTION, (int64_t)(p->pool->length - offset));
        const size_t bytes = pack_bytes(p, offset, length);
        pack(p, offset, length, staging->host, at);
        TRY(stream_upload(stream, (device_copy){copy, at, bytes, staging->host}, message));
        TRY(stream_wait(stream, message));
        at += bytes;
    }
    TRY(stream_zero(stream, (device_copy){copy, at, PACK_SLACK, NULL}, message));
    return stream_wait(stream, message);
}

static alnplug_status upload(card *c, const pool *source, device_memory *copy,
                             alnplug_message *message) {
    packer p;
    packer_init(&p, source, NULL);
    const int64_t bytes = (int64_t)pack_bytes(&p, 0, source->length);
    TRY(card_reserve(c, copy, PACK_GUARD + bytes + PACK_SLACK, message));
    device_stream *stream = NULL;
    TRY(stream_create(c->device, &stream, message));
    device_memory staging = {0};
    alnplug_status status =
        card_reserve_pinned(c, &staging, min64(bytes, PORTION) + PACK_SLACK, message);
    if (status == ALNPLUG_OK)
        status = send_portions(&p, stream, &staging, copy, message);
    if (status != ALNPLUG_OK)
        (void)stream_wait(stream, NULL);
    stream_destroy(stream);
    card_trim(c, &staging, 0);
    return status;
}

alnplug_status registry_add(registry *r, const alnplug_pool *in, const char *letters,
                            alnplug_message *message) {
    alphabet a;
    pool source;
    TRY(alphabet_read(letters, &a, message));
    TRY(pool_read(in, &a, &source, message));
    resident *made = calloc(1, sizeof *made);
    if (made == NULL)
        return FAIL_MEMORY(message, "a registered pool");
    made->pool = source;
    made->users = 1;
    for (int i = 0; i < r->card_count; i++) {
        const alnplug_status status = upload(&r->cards[i], &source, &made->copies[i], message);
        if (status != ALNPLUG_OK) {
            registry_release(r, made);
            return status;
        }
    }
    pthread_mutex_lock(&r->lock);
    made->next = r->first;
    r->first = made;
    pthread_mutex_unlock(&r->lock);
    return ALNPLUG_OK;
}

alnplug_status registry_drop(registry *r, const alnplug_pool *in, alnplug_message *message) {
    alphabet a;
    pool source;
    TRY(alphabet_read(NULL, &a, message));
    TRY(pool_read(in, &a, &source, message));
    pthread_mutex_lock(&r->lock);
    resident **link = &r->first;
    while (*link != NULL && !same_data(&(*link)->pool, &source))
        link = &(*link)->next;
    resident *found = *link;
    if (found != NULL)
        *link = found->next;
    pthread_mutex_unlock(&r->lock);
    if (found == NULL)
        return FAIL(message, ALNPLUG_INVALID, "the pool is not registered");
    registry_release(r, found);
    return ALNPLUG_OK;
}

void registry_clear(registry *r) {
    while (r->first != NULL) {
        resident *first = r->first;
        r->first = first->next;
        registry_release(r, first);
    }
}

resident *registry_find(registry *r, const pool *p) {
    pthread_mutex_lock(&r->lock);
    resident *found = r->first;
    while (found != NULL &&
           !(same_data(&found->pool, p) && found->pool.is_matrix == p->is_matrix &&
             memcmp(found->pool.letter_of, p->letter_of, sizeof p->letter_of) == 0))
        found = found->next;
    if (found != NULL)
        found->users++;
    pthread_mutex_unlock(&r->lock);
    return found;
}

void registry_release(registry *r, resident *copy) {
    if (copy == NULL)
        return;
    pthread_mutex_lock(&r->lock);
    const bool is_last = --copy->users == 0;
    pthread_mutex_unlock(&r->lock);
    if (!is_last)
        return;
    for (int i = 0; i < r->card_count; i++)
        card_trim(&r->cards[i], &copy->copies[i], 0);
    free(copy);
}
