/* What the host tells the kernels of bwa.h of a job. A row is a target symbol, and a column a query
 * symbol, both counted from 0: row 0 here is row 1 of bwa.h.
 *
 * The state of an ALIGN2 job with a query of 20 and a target of 50, so with 36 columns:
 *
 *       0  the matrix
 *      32  for each column, the two words that the next row needs
 *     320  the best score of each row, which the other operations do not have
 *     520  the query's letters
 *     556  the target's letters
 *
 * The direction of a cell is byte row * direction_stride + column, where the stride is the band's
 * width. With a band of 2, row 10 has columns 8 to 12, in bytes 58 to 62, and row 11 has 64 to 68.
 */
#ifndef GPU_BWA_ALIGN_LAYOUT_H
#define GPU_BWA_ALIGN_LAYOUT_H

#include "gpu/dna_pair/layout.h"

#include <alnplug/bwa.h>

/* X(name, operation) for each kernel, in the order of the operations. */
#define GPU_BWA_KERNELS(X)                                                                         \
    X(bwa_extend2, BWA_EXTEND2) X(bwa_global2, BWA_GLOBAL2) X(bwa_align2, BWA_ALIGN2)

#define GPU_BWA_COLUMNS(length) (((length) + 15) / 16 * 16 + 4)
#define GPU_BWA_STATE_BYTES(query, target, is_local)                                               \
    (GPU_MATRIX_BYTES + 9 * GPU_BWA_COLUMNS(query) + ((is_local) ? 5 : 1) * ((target) + 4))

typedef struct gpu_bwa_job {
    gpu_dna_job pair;
    int32_t zdrop, initial_score, min_score;
    int32_t ceiling; /* ALIGN2: the score must stay below it */
} gpu_bwa_job;

#endif
