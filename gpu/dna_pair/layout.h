/* The data that the host exchanges with the kernels of ksw2 and bwa_align. A warp does one job. The
 * input and the output are pinned host memory, which CUDA uses in place.
 *
 * Two jobs, ACGTA against ACG with a CIGAR, and GG against GGT without, with hits of 56 bytes:
 *
 *     input     0  0 1 2 3 0 . . .    job 0: query = 0      A dot is padding, and is zero.
 *               8  0 1 2 . . . . .           target = 8
 *              16  2 2 . . . . . .    job 1: query = 16
 *              24  2 2 3 . . . . .           target = 24
 *              32  the family's record of job 0, and that of job 1      params.jobs = 32
 *     output    0  the hit of job 0          hit = 0
 *              56  room for 25 CIGAR words   cigar = 56, cigar_room = 3 * 3 + 16
 *             160  the hit of job 1          hit = 160, cigar_room = 0
 *     scratch   0  the directions of job 0, a byte for each cell of its band
 */
#ifndef GPU_DNA_PAIR_LAYOUT_H
#define GPU_DNA_PAIR_LAYOUT_H

#include <alnplug/plugin.h>

#define GPU_DNA_BUFFERS 3 /* input, output and scratch */
#define GPU_DNA_PADDING 8 /* letters come in whole groups of so many */
#define GPU_MATRIX_BYTES 32
#define GPU_IN_SHARED UINT64_MAX

typedef struct gpu_dna_params {
    uint32_t matrix[GPU_MATRIX_BYTES / 4]; /* bytes: target letter * 5 + query letter */
    alnplug_gap gaps[2];                   /* ksw2: the two pieces. BWA: deletion and insertion. */
    uint32_t flags;
    int32_t highest; /* score */
    uint32_t job_count, jobs;
} gpu_dna_params;

/* How each family's record of a job begins. */
typedef struct gpu_dna_job {
    uint64_t state, directions; /* offsets in the scratch; the first may be GPU_IN_SHARED */
    uint32_t query, target;     /* in the input */
    uint32_t hit, cigar; /* in the output; a CIGAR is written from its last word to its first */
    uint32_t cigar_room; /* words */
    uint32_t direction_stride;
    int32_t query_length, target_length;
    uint32_t flags;
    int32_t band;
} gpu_dna_job;

#endif
