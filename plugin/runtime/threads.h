/* A few threads for one long piece of work outside any batch, such as checking an index. */
#ifndef RUNTIME_THREADS_H
#define RUNTIME_THREADS_H

#include <alnplug/plugin.h>

typedef alnplug_status thread_work(void *context, uint64_t begin, uint64_t end,
                                   alnplug_message *message);

/* Divides [0, count) evenly among at most so many threads, with at least `least` for each. The
 * caller does a part, and those of threads that cannot start. Returns the failure of the earliest
 * part. */
alnplug_status threads_run(uint32_t threads, uint64_t count, uint64_t least, thread_work *work,
                           void *context, alnplug_message *message);

#endif
