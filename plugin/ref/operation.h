/* What a family gives the ref plugin. */
#ifndef REF_OPERATION_H
#define REF_OPERATION_H

#include "runtime/task.h"

typedef struct ref_operation {
    operation_table base;
    /* Writes the job's hits, or refuses it. A failure is the batch's. */
    alnplug_status (*run_job)(task *t, uint64_t index, alnplug_message *message);
} ref_operation;

#endif
