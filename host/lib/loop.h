/* The part of loop.c that an adapter shares. */
#ifndef LIB_LOOP_H
#define LIB_LOOP_H

#include <alnplug/fibers.h>

/* Checks a host's loop, and copies it to this build's struct. */
alnplug_status loop_copy(const alnplug_loop *in, alnplug_loop *out, alnplug_message *message);

void tally_add(alnplug_tally *sum, const alnplug_tally *part);

#endif
