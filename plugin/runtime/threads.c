#include "threads.h"

#include "message.h"
#include "util.h"

#include <pthread.h>
#include <signal.h>
#include <stdbool.h>

#define MOST_THREADS 8 /* more would only wait for memory */

typedef struct part {
    thread_work *work;
    void *context;
    uint64_t begin, end;
    pthread_t thread;
    bool has_thread;
    alnplug_status status;
    alnplug_message message;
} part;

static void *run_part(void *argument) {
    part *p = argument;
    p->status = p->work(p->context, p->begin, p->end, &p->message);
    return NULL;
}

alnplug_status threads_run(uint32_t threads, uint64_t count, uint64_t least, thread_work *work,
                           void *context, alnplug_message *message) {
    const uint64_t size =
        (uint64_t)clamp64(min64(threads, (int64_t)(count / least)), 1, MOST_THREADS);
    part parts[MOST_THREADS];
    sigset_t all, before; /* the host's signals are not for our threads */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    for (uint64_t i = 0; i < size; i++) {
        part *p = &parts[i];
        *p = (part){work, context, count * i / size, count * (i + 1) / size, .has_thread = false};
        p->has_thread = i > 0 && pthread_create(&p->thread, NULL, run_part, p) == 0;
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    alnplug_status status = ALNPLUG_OK;
    for (part *p = parts; p < parts + size; p++) {
        if (p->has_thread)
            pthread_join(p->thread, NULL);
        else
            run_part(p);
        if (status == ALNPLUG_OK && p->status != ALNPLUG_OK)
            status = FAIL(message, p->status, "%s", p->message.text);
    }
    return status;
}
