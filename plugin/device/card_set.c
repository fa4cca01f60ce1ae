#include "card_set.h"

#include "runtime/message.h"
#include "runtime/util.h"

alnplug_status card_set_open(card_set *set, const options *o, const kernel_module *const *modules,
                             alnplug_message *message) {
    pthread_mutex_init(&set->lock, NULL);
    set->threads = o->threads;
    device_info *all = &set->cards[0].info;
    for (int i = 0, count = o->device_count > 0 ? o->device_count : 1; i < count; i++) {
        card *c = &set->cards[set->count++];
        c->number = i;
        TRY(card_open(c, (device_choice){o, o->device_count > 0 ? o->devices[i] : i, modules},
                      message));
        if (o->device_count == 0)
            count = (int)min64(all->device_count, MAX_DEVICES);
        all->packing = c->info.packing < all->packing ? c->info.packing : all->packing;
        all->has_multi_warp &= c->info.has_multi_warp;
        all->shared_bytes = (uint32_t)min64(all->shared_bytes, c->info.shared_bytes);
    }
    return ALNPLUG_OK;
}

void card_set_close(card_set *set) {
    for (int i = 0; i < set->count; i++)
        card_close(&set->cards[i]);
    pthread_mutex_destroy(&set->lock);
}

void card_set_report(card_set *set, task *t, alnplug_status status, const alnplug_message *cause) {
    if (status != ALNPLUG_OK)
        task_fail(t, status, cause);
    if (status != ALNPLUG_DEVICE_LOST || set->is_lost)
        return;
    set->is_lost = true;
    set->loss = *cause;
    for (task *other = set->tasks; other != NULL; other = other->next_in_backend)
        task_fail(other, status, cause);
}

void card_set_complete(card_set *set, task *t, moment *timeline) {
    task **link = &set->tasks;
    while (*link != t)
        link = &(*link)->next_in_backend;
    *link = t->next_in_backend;
    pthread_mutex_unlock(&set->lock);
    alnplug_message cause;
    const alnplug_status status = t->status == ALNPLUG_OK && timeline != NULL
                                      ? timeline_read(timeline, &t->times, &cause)
                                      : ALNPLUG_OK;
    timeline_free(&timeline);
    if (status != ALNPLUG_OK) {
        pthread_mutex_lock(&set->lock);
        card_set_report(set, t, status, &cause);
        pthread_mutex_unlock(&set->lock);
    }
    instance_finish(set->instance, t);
    pthread_mutex_lock(&set->lock);
}
