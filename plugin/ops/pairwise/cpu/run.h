/* Running some jobs of a batch, from the host's sequences to its hits. */
#ifndef PAIRWISE_CPU_RUN_H
#define PAIRWISE_CPU_RUN_H

#include "cpu/workspace.h"
#include "runtime/task.h"

alnplug_status run_range(workspace *w, task *t, uint64_t begin, uint64_t end,
                         alnplug_message *message);

#endif
