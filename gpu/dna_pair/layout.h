/* The data that the host and the kernels of ksw2.h and bwa.h exchange. A warp does one job. The
 * chunk is pinned host memory, which the device reads and writes in place: it starts with the score
 * matrix, and each job has a gpu_errand, its letters, its hit and room for its CIGAR. */
#ifndef GPU_DNA_PAIR_LAYOUT_H
#define GPU_DNA_PAIR_LAYOUT_H

#include <alnplug/bwa.h>
#include <alnplug/ksw2.h>

#define GPU_MATRIX_BYTES 32
#define GPU_IN_SHARED UINT64_MAX

/* ksw2: a lane computes a block of 8 cells at a time. The state is a ring of blocks, and then the
 * query backwards, at 4 bits a letter and with padding on both sides. */
#define GPU_KSW2_BLOCK 8
#define GPU_KSW2_BLOCK_BYTES 112 /* and 4 for each cell, unless APPROX_MAX */
#define GPU_KSW2_SPARE_BLOCKS 16 /* in the ring, beyond the band's */
#define GPU_KSW2_QUERY_WORDS(length) ((length) / 8 + 10)

/* BWA: the state is the matrix, two words for each column, the best score of each row in ALIGN2,
 * and the letters. */
#define GPU_BWA_COLUMNS(length) (((length) + 15) / 16 * 16 + 4)

typedef struct gpu_errand {
    uint64_t state, directions; /* offsets in the scratch; the first may be GPU_IN_SHARED */
    /* Offsets in the chunk. Letters and splice sites are padded with zeros to whole blocks. The
     * CIGAR is written from its last word to its first. */
    uint32_t query, target, donors, acceptors, hit, cigar;
    uint32_t cigar_room; /* words */
    uint32_t ring_blocks, direction_stride;
    int32_t query_length, target_length;
    uint32_t flags;
    int32_t band, zdrop, end_bonus, initial_score, min_score;
    int32_t ceiling; /* ALIGN2: the score must stay below it */
} gpu_errand;

#endif
