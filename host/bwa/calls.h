/* Alignments that BWA would make one after another, sent to the plugin together. */
#ifndef BWA_CALLS_H
#define BWA_CALLS_H

#include "stock.h"

#include <alnplug/bwa.h>

typedef struct pair_job {
    const uint8_t *query, *target;
    alnplug_bwa_job job; /* its sequences have only their lengths */
    alnplug_bwa_hit hit;
} pair_job;

/* Sets each hit, for ALNPLUG_BWA_EXTEND2 or ALNPLUG_BWA_ALIGN2. BWA's functions do what the plugin
 * does not. */
void calls_run_all(const mem_opt_t *o, uint32_t operation, pair_job *jobs, size_t count);

#endif
