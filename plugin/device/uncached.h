/* Stores that pass the cache. A large batch's pinned buffers are read only by the device, and an
 * ordinary store would first fetch each line from memory. */
#ifndef DEVICE_UNCACHED_H
#define DEVICE_UNCACHED_H

#include <stdbool.h>
#include <stddef.h>
#include <string.h>

#define CACHE_LINE 64

#if defined(__x86_64__)
#include <emmintrin.h>
#endif

/* `to` and `bytes` are multiples of 8. */
static inline void store_words(void *to, const void *from, size_t bytes, bool is_uncached) {
#if defined(__x86_64__)
    for (size_t i = 0; is_uncached && i < bytes / 8; i++) {
        long long word;
        memcpy(&word, (const char *)from + 8 * i, 8);
        _mm_stream_si64((long long *)to + i, word);
    }
    if (is_uncached)
        return;
#endif
    (void)is_uncached;
    memcpy(to, from, bytes);
}

/* Comes before another thread, or the device, is told of the data. */
static inline void uncached_finish(void) {
#if defined(__x86_64__)
    _mm_sfence();
#endif
}

#endif
