/* The bodies of all kernels. The includer first includes a form of the warp operations. */
#ifndef GPU_KERNELS_H
#define GPU_KERNELS_H

#include "band.h"
#include "filter.h"
#include "rank.h"
#include "score.h"
#include "trace.h"

#endif
