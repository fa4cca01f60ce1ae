/* Sparing a program its page faults. */
#ifndef HEAP_H
#define HEAP_H

#include <malloc.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

#define HUGE_PAGE ((size_t)2 << 20)

/* Each of glibc's arenas reserves 64 MiB of address space. Under a limit, threads share fewer. */
static inline void spare_address_space(void) {
#ifdef M_ARENA_MAX
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0 && space.rlim_cur != RLIM_INFINITY)
        (void)mallopt(M_ARENA_MAX, (int)(space.rlim_cur >> 30 & 0xffff) + 1);
#endif
}

/* For one that frees and allocates megabytes for each batch, unless its address space is limited.
 */
static inline void keep_freed_memory(void) {
#ifdef M_TOP_PAD
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) != 0 || space.rlim_cur != RLIM_INFINITY)
        return;
    (void)mallopt(M_MMAP_THRESHOLD, 32 << 20);
    (void)mallopt(M_TRIM_THRESHOLD, 256 << 20);
    (void)mallopt(M_TOP_PAD, 64 << 20);
#endif
}

/* For a large block that is yet to be touched. */
static inline void prefer_huge_pages(void *block, size_t bytes) {
    if (bytes > 2 * HUGE_PAGE)
        (void)madvise((char *)block + (HUGE_PAGE - (uintptr_t)block % HUGE_PAGE), bytes - HUGE_PAGE,
                      MADV_HUGEPAGE);
}

#endif
