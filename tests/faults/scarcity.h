/* Makes allocations and thread starts fail. scarcity.c stands in front of the C library's. */
#ifndef FAULTS_SCARCITY_H
#define FAULTS_SCARCITY_H

#include <stdbool.h>

/* From now on, requests that come from libalnplug or a plugin count from 1. Number `failing` fails,
 * and with `lasts` so do all after it. */
void scarcity_begin(long failing, bool lasts);

/* Returns whether any failed, and counts the blocks that have not been freed. */
bool scarcity_end(long *leaked);

#endif
