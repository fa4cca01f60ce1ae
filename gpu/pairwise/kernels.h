/* The bodies of all kernels. The includer first includes a form of the warp operations. */
#ifndef GPU_PAIRWISE_KERNELS_H
#define GPU_PAIRWISE_KERNELS_H

#include "gpu/pairwise/score/rank.h"
#include "gpu/pairwise/score/score.h"
#include "gpu/pairwise/trace/trace.h"
#include "gpu/pairwise/trace/trace_triage.h"
#include "gpu/pairwise/trace/trace_window.h"

#endif
