/* The limits that every bundled plugin states in its description. */
#ifndef RUNTIME_DESCRIPTION_H
#define RUNTIME_DESCRIPTION_H

#include <stdint.h>

#define MAX_QUERY_LENGTH ((uint32_t)1 << 24)
#define MAX_TARGET_LENGTH (((uint32_t)1 << 30) - 1)
#define MAX_CELLS ((int64_t)1 << 44)
#define MAX_TRACED_CELLS (((int64_t)1 << 38) - 1) /* keeps each CIGAR length within 28 bits */
#define MAX_TOP 65536

#endif
