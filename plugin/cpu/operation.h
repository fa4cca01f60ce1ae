/* What a family gives the cpu plugin. */
#ifndef CPU_OPERATION_H
#define CPU_OPERATION_H

#include "runtime/task.h"
#include "workspace.h"

/* Who shares a batch. */
typedef struct cpu_threads {
    const isa *isa;
    int count;
} cpu_threads;

/* For load_index, from its `state`. */
const isa *cpu_isa(const void *state);

typedef struct cpu_operation {
    operation_table base;
    /* How many of the jobs from `begin` on one thread takes: at least 1, and at most all. */
    uint64_t (*portion)(const request *r, uint64_t begin, cpu_threads threads);
    /* Writes the hits of jobs [begin, end), or refuses them. A failure is the batch's. */
    alnplug_status (*run_range)(workspace *w, task *t, uint64_t begin, uint64_t end,
                                alnplug_message *message);
    /* NULL, or whether the batch is one portion that takes less time than waking a thread. */
    bool (*is_tiny)(const request *r);
} cpu_operation;

#endif
