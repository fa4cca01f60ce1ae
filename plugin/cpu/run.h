/* Running some jobs of a batch, from the host's sequences to its hits. */
#ifndef CPU_RUN_H
#define CPU_RUN_H

#include "common/task.h"
#include "workspace.h"

alnplug_status run_range(workspace *w, task *t, uint64_t begin, uint64_t end,
                         alnplug_message *message);

#endif
