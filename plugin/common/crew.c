#include "crew.h"

#include "message.h"
#include "util.h"

#include <math.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>

/* A watcher yields at first, so that small batches return at once. Then it sleeps for a share of
 * the time that it has waited. */
#define SPIN_SECONDS 300e-6
#define NAP_SHARE 0.05
#define LONGEST_NAP 1e-3

#define BRIEF_STEPS 4 /* begin, plan, pack, launch */

void crew_init(crew *c) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_mutex_init(&c->lock, NULL);
    pthread_cond_init(&c->work, &monotonic);
    pthread_cond_init(&c->news, &monotonic);
    pthread_condattr_destroy(&monotonic);
}

static void wait_until(crew *c, pthread_cond_t *signal, double deadline) {
    if (isinf(deadline)) {
        pthread_cond_wait(signal, &c->lock);
        return;
    }
    const time_t whole = (time_t)deadline;
    const struct timespec time = {whole, (long)((deadline - (double)whole) * 999999999)};
    pthread_cond_timedwait(signal, &c->lock, &time);
}

static void nap(crew *c, pthread_cond_t *signal, double idle_since, double deadline) {
    const double now = seconds_now(), share = (now - idle_since) * NAP_SHARE;
    if (now - idle_since < SPIN_SECONDS) {
        pthread_mutex_unlock(&c->lock);
        sched_yield();
        pthread_mutex_lock(&c->lock);
        return;
    }
    const double end = now + (share < LONGEST_NAP ? share : LONGEST_NAP);
    wait_until(c, signal, end < deadline ? end : deadline);
}

/* With the lock held: one step, or if there is none to take, one wait. */
static step_result work_or_wait(crew *c, pthread_cond_t *signal, double *idle_since,
                                double deadline) {
    const uint64_t wakes = c->wakes, announcements = c->announcements;
    pthread_mutex_unlock(&c->lock);
    const step_result result = c->step(c->state);
    pthread_mutex_lock(&c->lock);
    if (deadline <= *idle_since)
        return result;
    if (result == STEP_WORKED || wakes != c->wakes ||
        (signal == &c->news && announcements != c->announcements)) {
        *idle_since = seconds_now();
    } else if (result == STEP_WATCH && signal == &c->news) {
        nap(c, signal, *idle_since, deadline);
    } else if (result == STEP_WATCH && !c->has_watcher) {
        c->has_watcher = true;
        nap(c, signal, *idle_since, deadline);
        c->has_watcher = false;
    } else {
        wait_until(c, signal, deadline);
    }
    return result;
}

static void *work(void *argument) {
    crew *c = argument;
    double idle_since = seconds_now();
    pthread_mutex_lock(&c->lock);
    while (!c->is_stopping)
        work_or_wait(c, &c->work, &idle_since, INFINITY);
    pthread_mutex_unlock(&c->lock);
    return NULL;
}

alnplug_status crew_start(crew *c, int workers, alnplug_message *message) {
    c->workers = calloc((size_t)workers + 1, sizeof *c->workers);
    if (c->workers == NULL)
        return FAIL_MEMORY(message, "threads");
    /* The host's signals are not for our threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    pthread_mutex_lock(&c->lock);
    while (c->worker_count < workers &&
           pthread_create(&c->workers[c->worker_count], NULL, work, c) == 0)
        c->worker_count++;
    pthread_mutex_unlock(&c->lock);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (c->worker_count < workers)
        return FAIL(message, ALNPLUG_OUT_OF_MEMORY, "could start only %d of %d threads",
                    c->worker_count, workers);
    return ALNPLUG_OK;
}

void crew_stop(crew *c) {
    pthread_mutex_lock(&c->lock);
    c->is_stopping = true;
    pthread_mutex_unlock(&c->lock);
    crew_wake(c);
    for (int i = 0; i < c->worker_count; i++)
        pthread_join(c->workers[i], NULL);
    free(c->workers);
    pthread_cond_destroy(&c->work);
    pthread_cond_destroy(&c->news);
    pthread_mutex_destroy(&c->lock);
}

void crew_wake(crew *c) {
    pthread_mutex_lock(&c->lock);
    c->wakes++;
    pthread_cond_broadcast(&c->work);
    if (c->has_helper || c->worker_count == 0)
        pthread_cond_broadcast(&c->news);
    pthread_mutex_unlock(&c->lock);
}

void crew_announce(crew *c) {
    c->announcements++;
    pthread_cond_broadcast(&c->news);
}

bool crew_await(crew *c, crew_condition *condition, void *argument, int64_t microseconds) {
    if (condition(argument))
        return true;
    double idle_since = seconds_now();
    const double deadline = microseconds < 0 ? INFINITY : idle_since + 1e-6 * (double)microseconds;
    const bool helps = c->worker_count > 0 && microseconds < 0 && !c->has_helper;
    c->has_helper |= helps;
    step_result last = STEP_IDLE;
    bool holds;
    do {
        if (c->worker_count == 0 || helps)
            last = work_or_wait(c, &c->news, &idle_since, deadline);
        else if (microseconds != 0)
            wait_until(c, &c->news, deadline);
        holds = condition(argument);
    } while (!holds && seconds_now() < deadline);
    c->has_helper &= !helps;
    /* Another thread must take the step that follows from this one's last, or watch the device. */
    if (helps && last != STEP_IDLE) {
        c->wakes++;
        pthread_cond_signal(&c->work);
    } else if (last == STEP_WORKED) {
        crew_announce(c);
    }
    return holds;
}

void crew_start_work(crew *c, bool is_brief) {
    if (c->worker_count == 0 || !is_brief) {
        crew_wake(c);
        while (c->worker_count == 0 && c->step(c->state) == STEP_WORKED)
            ;
        return;
    }
    for (int step = 0; step < BRIEF_STEPS && c->step(c->state) == STEP_WORKED; step++)
        ;
    pthread_mutex_lock(&c->lock);
    c->wakes++;
    pthread_cond_signal(&c->work);
    pthread_mutex_unlock(&c->lock);
}
