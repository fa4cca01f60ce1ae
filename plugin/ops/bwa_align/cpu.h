/* Running the jobs of bwa.h, sorted into groups that fill a vector's lanes. */
#ifndef BWA_ALIGN_CPU_H
#define BWA_ALIGN_CPU_H

#include "cpu/workspace.h"
#include "runtime/task.h"

/* Whether the matrix has only a match, a mismatch and a score for N. */
bool bwa_suits(const mimic *m);

/* A failure is the batch's. */
alnplug_status bwa_run_range(workspace *w, task *t, uint64_t begin, uint64_t end,
                             alnplug_message *message);

#endif
