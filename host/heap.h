/* Sparing a program its page faults. */
#ifndef HOST_HEAP_H
#define HOST_HEAP_H

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>

#define HUGE_PAGE ((size_t)2 << 20)

/* For one that frees and allocates megabytes for each batch. */
static inline void keep_freed_memory(void) {
#ifdef M_TOP_PAD
    (void)mallopt(M_MMAP_THRESHOLD, 32 << 20);
    (void)mallopt(M_TRIM_THRESHOLD, 256 << 20);
    (void)mallopt(M_TOP_PAD, 64 << 20);
#endif
}

/* For a large block that is yet to be touched. */
static inline void prefer_huge_pages(void *block, size_t bytes) {
    if (bytes > 4 * HUGE_PAGE)
        (void)madvise((char *)block + (HUGE_PAGE - (uintptr_t)block % HUGE_PAGE), bytes - HUGE_PAGE,
                      MADV_HUGEPAGE);
}

#endif
