/* Seeded calls of an aligner's functions, through its adapter. With --gpu-verify, the adapter
 * compares each with the stock function.
 *
 * usage: PROGRAM ADAPTER-FLAGS SEED CALLS LONGEST */
#ifndef CALLS_DRIVER_H
#define CALLS_DRIVER_H

#include "check/hard_pair.h"

#include <alnplug/adapter.h>

/* Calls with the same `scoring` seed share a batch. The pair is room to work in. */
typedef void call_maker(rng *scoring, rng *random, int longest, hard_pair *pair);

int drive_calls(int argc, char **argv, const char *extension, alnplug_adapter **adapter,
                call_maker *make_call);

#endif
