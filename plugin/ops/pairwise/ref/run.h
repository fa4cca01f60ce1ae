/* Running one job of a batch, from the host's sequences to its hits. */
#ifndef PAIRWISE_REF_RUN_H
#define PAIRWISE_REF_RUN_H

#include "runtime/task.h"

/* A failure is the batch's. A refused job is none. */
alnplug_status run_job(task *t, uint64_t index, alnplug_message *message);

#endif
