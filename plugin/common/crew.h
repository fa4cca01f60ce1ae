/* The threads that work for an instance: its own workers, or with threads=0 its callers. */
#ifndef COMMON_CREW_H
#define COMMON_CREW_H

#include <alnplug/plugin.h>
#include <pthread.h>
#include <stdbool.h>

typedef enum step_result {
    STEP_WORKED,
    STEP_IDLE,  /* nothing to do until crew_wake() */
    STEP_WATCH, /* nothing to do, but a device is working: ask again soon */
} step_result;

typedef struct crew {
    step_result (*step)(void *state);
    void *state;
    pthread_mutex_t lock; /* also guards whatever the owner's conditions read */
    pthread_cond_t work, news;
    uint64_t wakes, announcements;
    bool has_watcher, has_helper, is_stopping;
    int worker_count;
    pthread_t *workers;
} crew;

void crew_init(crew *c);
alnplug_status crew_start(crew *c, int workers, alnplug_message *message);

/* Joins the workers. Call it once no work is left. */
void crew_stop(crew *c);

/* There may be new work. */
void crew_wake(crew *c);

/* With the lock held: a condition of crew_await() may have come true. */
void crew_announce(crew *c);

typedef bool crew_condition(void *argument);

/* With the lock held, which it releases meanwhile. Waits until the condition holds or the time is
 * up, and returns whether it holds. With no workers, the caller works while it waits. So does one
 * caller at a time that waits for ever, since no step can make it late. */
bool crew_await(crew *c, crew_condition *condition, void *argument, int64_t microseconds);

/* There is a new task. With no workers, this does what can be done without waiting. With a brief
 * task it takes the first few steps. */
void crew_start_work(crew *c, bool is_brief);

#endif
