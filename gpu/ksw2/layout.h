/* What the host tells the ksw2 kernels of a job. A lane computes a block of 8 neighbouring cells of
 * an anti-diagonal at a time.
 *
 * A job's state has, in this order:
 *   - a ring: for each of the arrays that block.h names, 16 bytes for each of ring_blocks blocks;
 *   - the query backwards, at 4 bits a letter, with padding on both sides;
 *   - unless APPROX_MAX, a second ring, with a 32-bit score for each cell.
 * With 32 ring blocks, the cell of target symbol 300 is cell 300 % 8 = 4 of block 300 / 8 = 37,
 * which has place 37 % 32 = 5 in each array. Along an anti-diagonal the query runs against the
 * target: on number 9, target symbols 3 4 5 meet query symbols 6 5 4, which backwards lie in order.
 *
 * The donors and the acceptors have a byte for each target symbol. In ACGTxxAGC, an intron GTxxAG
 * gains donors[1], of the C before it, and acceptors[7], of its last G.
 *
 * The directions have a row of direction_stride bytes for each anti-diagonal. A row begins at the
 * first cell of the band, rounded down to 16, and each 8 bytes hold cells 0 4 1 5 2 6 3 7. If
 * anti-diagonal 700 has cells 290 to 340, cell 300 is byte 700 * direction_stride + 8 + 1. */
#ifndef GPU_KSW2_LAYOUT_H
#define GPU_KSW2_LAYOUT_H

#include "gpu/dna_pair/layout.h"

#include <alnplug/ksw2.h>

/* X(name, states) for each kernel, in the order of the operations. */
#define GPU_KSW2_KERNELS(X)                                                                        \
    X(ksw2_extz2, KSW2_DELETION2) X(ksw2_extd2, KSW2_STATES) X(ksw2_exts2, KSW2_INSERTION2)

#define GPU_KSW2_BLOCK GPU_DNA_PADDING
#define GPU_KSW2_VECTOR 16       /* cells that ksw2 computes at once */
#define GPU_KSW2_BLOCK_BYTES 112 /* of the first ring */
#define GPU_KSW2_SPARE_BLOCKS 16 /* in the ring, beyond the band's */
#define GPU_KSW2_QUERY_WORDS(length) ((length) / 8 + 10)
#define GPU_KSW2_NO_SITES UINT32_MAX

typedef struct gpu_ksw2_job {
    gpu_dna_job pair;
    uint32_t donors, acceptors; /* in the input, padded as letters are; or GPU_KSW2_NO_SITES */
    uint32_t ring_blocks;       /* a power of two */
    int32_t zdrop, end_bonus;
} gpu_ksw2_job;

#endif
