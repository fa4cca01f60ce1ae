/* What all the schedulers of a GPU plugin's instance share: the cards, one lock, whether the device
 * is lost, and the end of each task. */
#ifndef DEVICE_CARD_SET_H
#define DEVICE_CARD_SET_H

#include "runtime/instance.h"
#include "timeline.h"

typedef struct card_set {
    alnplug_instance *instance;
    int threads;
    card cards[MAX_DEVICES]; /* the first one's info suits them all */
    int count;

    pthread_mutex_t lock; /* guards the rest, the cards' budgets, and the schedulers */
    task *tasks;          /* accepted, and not complete */
    bool is_lost;
    alnplug_message loss;
} card_set;

/* card_set_close() follows, after a failure too. */
alnplug_status card_set_open(card_set *set, const options *o, const kernel_module *const *modules,
                             alnplug_message *message);
void card_set_close(card_set *set);

/* The lock is held for the rest. */

/* Fails the task, unless the status is ALNPLUG_OK. A lost device fails every task, now and later.
 */
void card_set_report(card_set *set, task *t, alnplug_status status, const alnplug_message *cause);

/* Completes the task's ticket, with the times of its timeline, which it frees. It releases the lock
 * meanwhile. */
void card_set_complete(card_set *set, task *t, moment *timeline);

#endif
