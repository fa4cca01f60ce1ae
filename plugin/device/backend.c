/* Starting and stopping a pipeline. */
#include "backend.h"

#include "ops/pairwise/device/pipeline.h"
#include "runtime/message.h"
#include "runtime/util.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BRIEF_SYMBOLS (1 << 20)

static alnplug_status open_cards(pipeline *p, const options *o, alnplug_message *message) {
    card *first = &p->cards[0];
    for (int i = 0, count = o->device_count > 0 ? o->device_count : 1; i < count; i++) {
        p->pools.card_count++;
        TRY(card_open(&p->cards[i], o, o->device_count > 0 ? o->devices[i] : i, message));
        if (o->device_count == 0)
            count = (int)min64(first->info.device_count, MAX_DEVICES);
        /* Plans are made for the first card, and must suit them all. */
        first->info.has_packed &= p->cards[i].info.has_packed;
        first->info.has_multi_warp &= p->cards[i].info.has_multi_warp;
        first->info.profile_bytes =
            (uint32_t)min64(first->info.profile_bytes, p->cards[i].info.profile_bytes);
        /* A long job holds its directions while it runs, and it takes many to fill a card. */
        ferry_add_card(&p->ferry, &p->cards[i],
                       o->has_memory ? o->memory : (int64_t)p->cards[i].info.memory_bytes / 4);
        for (int k = 0; k < CHUNKS_PER_CARD; k++)
            p->slots[p->slot_count++].chunk = (chunk){.card = &p->cards[i], .card_index = i};
    }
    return ALNPLUG_OK;
}

static alnplug_status start(alnplug_instance *instance, const options *o, void **state,
                            alnplug_message *message) {
    pipeline *p = calloc(1, sizeof *p);
    if (p == NULL)
        return FAIL_MEMORY(message, "an instance");
    *state = p;
    p->instance = instance;
    p->threads = o->threads;
    p->pools.cards = p->cards;
    pthread_mutex_init(&p->lock, NULL);
    pthread_mutex_init(&p->pools.lock, NULL);
    return open_cards(p, o, message);
}

static void stop(void *state) {
    pipeline *p = state;
    for (int i = 0; i < p->slot_count; i++)
        chunk_free(&p->slots[i].chunk);
    ferry_free(&p->ferry);
    registry_clear(&p->pools);
    for (int i = 0; i < p->pools.card_count; i++)
        card_close(&p->cards[i]);
    free_list_clear(&p->free_list);
    pthread_mutex_destroy(&p->pools.lock);
    pthread_mutex_destroy(&p->lock);
    free(p);
}

static void describe(void *state, alnplug_description *out) {
    const pipeline *p = state;
    out->device_kind = p->cards[0].info.is_gpu ? ALNPLUG_DEVICE_GPU : ALNPLUG_DEVICE_CPU;
    for (int i = 0; i < p->pools.card_count; i++) {
        const size_t used = strlen(out->devices);
        (void)snprintf(out->devices + used, sizeof out->devices - used, "%s%s", i > 0 ? " + " : "",
                       p->cards[i].info.name);
    }
}

static bool is_brief(const request *r) {
    if (r->mimic.operation != 0 || r->is_search || r->job_count > SMALLEST_SLICE)
        return false;
    uint64_t symbols = 0;
    for (uint64_t i = 0; i < r->job_count; i++) {
        const alnplug_align_job *j = (const alnplug_align_job *)(r->jobs + i * r->job_stride);
        symbols += (uint64_t)j->query.length + j->target.length;
    }
    return symbols <= BRIEF_SYMBOLS;
}

backend plugin_backend(void) {
    return (backend){.mimics = device_mimics,
                     .choices = device_choices,
                     .start = start,
                     .stop = stop,
                     .describe = describe,
                     .accept = pipeline_accept,
                     .step = pipeline_step,
                     .is_brief = is_brief};
}

alnplug_status backend_register_pool(alnplug_instance *instance, const alnplug_pool *in,
                                     const char *letters, alnplug_message *message) {
    TRY(instance_check(instance, message));
    return registry_add(&((pipeline *)instance_state(instance))->pools, in, letters, message);
}

alnplug_status backend_drop_pool(alnplug_instance *instance, const alnplug_pool *in,
                                 alnplug_message *message) {
    TRY(instance_check(instance, message));
    return registry_drop(&((pipeline *)instance_state(instance))->pools, in, message);
}
