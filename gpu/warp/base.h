/* What each form of the warp operations starts from. It has defined DEVICE for functions, and
 * GLOBAL and LOCAL for pointers to device memory and to the warp's own. */
#ifndef GPU_WARP_BASE_H
#define GPU_WARP_BASE_H

#include "size.h"

/* A kernel's arguments, which each family defines. It ends with EXCHANGE, which for OpenCL is a
 * word of local memory for each lane. */
typedef struct context context;

DEVICE int imin(int a, int b) {
    return a < b ? a : b;
}
DEVICE int imax(int a, int b) {
    return a > b ? a : b;
}
DEVICE uint32_t umin32(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

#endif
