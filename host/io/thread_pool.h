/* Threads that take items from a queue, in order. Unlike a GThreadPool's, they all start at once
 * and are gone when it is freed, so none can fail unseen or after the run. The command locks with
 * pthreads throughout, since TSan does not see GLib's locks. */
#ifndef IO_THREAD_POOL_H
#define IO_THREAD_POOL_H

#include <glib.h>
#include <pthread.h>

typedef struct thread_pool thread_pool;

/* It has as many of these threads as could be started. NULL if none could. */
thread_pool *thread_pool_start(GFunc work, gpointer context, int threads);

void thread_pool_push(thread_pool *t, gpointer item);

/* Waits for all items. NULL is ignored. */
void thread_pool_finish(thread_pool *t);

#endif
