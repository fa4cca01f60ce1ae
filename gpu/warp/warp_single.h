/* A warp of one lane, for kernels that the cpu plugin shares. It must be included first. */
#ifndef GPU_WARP_WARP_SINGLE_H
#define GPU_WARP_WARP_SINGLE_H

#define GPU_WARP 1

#include "plain_c.h"

#define warp_lane() 0
#define warp_sync(c) ((void)(c))
#define warp_ballot(c, vote) ((void)(c), (uint32_t)(vote))
#define warp_read(c, value, lane) ((void)(c), (void)(lane), (value))
#define warp_max(c, value) ((void)(c), (value))

#endif
