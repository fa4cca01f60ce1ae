/* Makes malloc keep what is freed. A program that frees and allocates megabytes for each batch
 * would otherwise spend its time in page faults. */
#ifndef HOST_HEAP_H
#define HOST_HEAP_H

#include <malloc.h>

static inline void keep_freed_memory(void) {
#ifdef M_TOP_PAD
    (void)mallopt(M_MMAP_THRESHOLD, 32 << 20);
    (void)mallopt(M_TRIM_THRESHOLD, 256 << 20);
    (void)mallopt(M_TOP_PAD, 64 << 20);
#endif
}

#endif
