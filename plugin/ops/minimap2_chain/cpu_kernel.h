/* Chaining, for one instruction set. */
#ifndef MINIMAP2_CHAIN_CPU_KERNEL_H
#define MINIMAP2_CHAIN_CPU_KERNEL_H

#include "cpu/workspace.h"
#include "spec.h"

/* Writes the job's hit, or refuses it. A failure is the batch's. */
typedef alnplug_status chain_kernel(workspace *w, task *t, uint64_t index,
                                    const alnplug_minimap2_chain_job *job,
                                    alnplug_message *message);

#define DECLARE_CHAIN_KERNEL(isa, ...) chain_kernel chain_job_##isa;
ISAS(DECLARE_CHAIN_KERNEL)

#endif
