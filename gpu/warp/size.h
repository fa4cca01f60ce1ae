/* What the host, too, must know of a warp. */
#ifndef GPU_WARP_SIZE_H
#define GPU_WARP_SIZE_H

#ifndef __OPENCL_VERSION__
#include <stdint.h>
#endif

#ifndef GPU_WARP
#define GPU_WARP 32 /* lanes; a processor under OpenCL has 1 */
#endif

#endif
