/* The scheduler for many small batches. An aligner sends them from many threads, and waits for
 * each, so a slot that is free takes all that are pending into one launch. A launch lasts as long
 * as its largest job, so batches queue by that, and each queue has its own slots. A batch that is
 * too large for one launch takes several. */
#ifndef DEVICE_COALESCER_H
#define DEVICE_COALESCER_H

#include "launch.h"

extern const scheduler coalescer;

/* The same with slots of its own, for long launches that an aligner's calls must not wait behind.
 */
extern const scheduler slow_coalescer;

#endif
