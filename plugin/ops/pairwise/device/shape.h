/* Choosing a job's score kernel, and the shape of the group of lanes that runs it. */
#ifndef PAIRWISE_DEVICE_SHAPE_H
#define PAIRWISE_DEVICE_SHAPE_H

#include "gpu/pairwise/layout.h"
#include "ops/pairwise/job.h"
#include "share.h"

/* A chunk's score launches, by method. The last follows the ranking, and finds the ends that a
 * screen left out. */
enum {
    LAUNCH_SWEEP16 = GPU_SWEEP16,
    LAUNCH_SCREEN = GPU_SCREEN,
    LAUNCH_PACKED = GPU_PACKED,
    LAUNCH_BANDED = GPU_BANDED,
    LAUNCH_WIDE = GPU_WIDE,
    LAUNCH_MULTI_WARP = GPU_MULTI_WARP,
    LAUNCH_ENDS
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

shape shape_choose(const pairwise_request *r, const card *c, const shape_key *key);

gpu_kernel score_kernel(const pairwise_request *r, const card *c, int launch);
gpu_kernel trace_kernel(const pairwise_request *r, uint32_t queue);

/* The bytes between two letters of a profile, and those of a whole one. */
uint32_t profile_stride(const card *c, int launch, int columns);
uint32_t profile_bytes(const pairwise_request *r, const card *c, int launch, int columns);

/* The scratch that a warp needs between stripes. */
int64_t slab_bytes(const pairwise_request *r, const card *c, shape s, int64_t band_rows);

/* The least that can trace any hit of up to so many columns, and rows in a column. */
int64_t least_trace_bytes(const pairwise_request *r, const card *c, int64_t columns, int64_t rows);

#endif
