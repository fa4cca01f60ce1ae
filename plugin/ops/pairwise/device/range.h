/* Which jobs' scores fit 16 bits. */
#ifndef PAIRWISE_DEVICE_RANGE_H
#define PAIRWISE_DEVICE_RANGE_H

#include "shape.h"

int32_t packed_never(const scheme *s, const card *c);

/* Whether the local form of sweep16.h can serve the batch. */
bool is_sweep16_local(const pairwise_request *r, const card *c);

/* The narrowest arithmetic in which no cell of the job can overflow, against `rows` symbols. With
 * `may_screen`, the job's ends can wait for the ranking. */
int safe_launch(const pairwise_request *r, const card *c, const gpu_job *j, int64_t rows,
                bool may_screen);

#endif
