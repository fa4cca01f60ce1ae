/* Running some jobs of a batch, from the host's sequences to its hits. */
#ifndef PAIRWISE_CPU_RUN_H
#define PAIRWISE_CPU_RUN_H

#include "work.h"

alnplug_status pairwise_run_range(workspace *memory, task *t, uint64_t begin, uint64_t end,
                                  alnplug_message *message);

#endif
