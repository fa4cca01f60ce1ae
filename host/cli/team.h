/* Threads that take items from a queue, in order. Unlike a GThreadPool's, they all start at once
 * and are gone when it is freed, so none can fail unseen or after the run. The command locks with
 * pthreads throughout, since TSan does not see GLib's locks. */
#ifndef CLI_TEAM_H
#define CLI_TEAM_H

#include <glib.h>
#include <pthread.h>

typedef struct team team;

/* It has as many of these threads as could be started. NULL if none could. */
team *team_start(GFunc work, gpointer context, int threads);

void team_give(team *t, gpointer item);

/* Waits for all items. NULL is ignored. */
void team_finish(team *t);

#endif
