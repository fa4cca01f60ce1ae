/* Choosing a job's score kernel, and the shape of the group of lanes that runs it. */
#ifndef PAIRWISE_DEVICE_SHAPE_H
#define PAIRWISE_DEVICE_SHAPE_H

#include "gpu/pairwise/layout.h"
#include "ops/pairwise/job.h"
#include "share.h"

/* A chunk's score launches. The first three are also the kernels' arithmetic. */
enum {
    LAUNCH_SWEEP16 = GPU_SWEEP16,
    LAUNCH_PACKED = GPU_PACKED,
    LAUNCH_WIDE = GPU_WIDE,
    LAUNCH_MULTI_WARP
};

/* What a shape depends on, besides the batch. */
typedef struct shape_key {
    int32_t columns;         /* the query's length */
    int32_t rows, band_rows; /* of the target, and of one column */
    int32_t share;  /* the lanes that the pair would get if the card were shared out by cells */
    int32_t launch; /* the narrowest arithmetic that is safe */
} shape_key;

typedef struct shape {
    uint8_t launch, lane_bits, columns;
} shape;

static inline int launch_halves(int launch) {
    return launch < LAUNCH_WIDE ? 2 : 1;
}

/* Minus infinity in 16 bits: as low as it can be, if one step down from it must not wrap. */
int32_t packed_never(const scheme *s);

/* The narrowest arithmetic in which no cell of the job can overflow, against `rows` symbols. */
int safe_launch(const pairwise_request *r, const card *c, const gpu_job *j, int64_t rows);

shape shape_choose(const pairwise_request *r, const card *c, const shape_key *key);

gpu_kernel score_kernel(const pairwise_request *r, int launch);
gpu_kernel trace_kernel(const pairwise_request *r, uint32_t queue);

/* The bytes between two letters of a profile, and those of a whole one. */
uint32_t profile_stride(const card *c, int columns);
uint32_t profile_bytes(const pairwise_request *r, const card *c, int halves, int columns);

/* The scratch that a warp needs between stripes. */
int64_t slab_bytes(const pairwise_request *r, const card *c, shape s, int64_t band_rows);

#endif
