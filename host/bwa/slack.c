/* BWA has only ever run on allocators whose blocks are larger than asked for, and bwasw writes into
 * that slack. mimalloc leaves none, so a build from source gives BWA's blocks the sizes that glibc
 * would. */
#include "wrapped.h"

#include <stddef.h>
#include <stdint.h>

#define SMALLEST_BLOCK 24
#define PLACE const char *file, unsigned line, const char *function

void *wrap_malloc(size_t bytes, PLACE);
void *wrap_calloc(size_t count, size_t each, PLACE);
void *wrap_realloc(void *block, size_t bytes, PLACE);
WRAPPED(wrap_malloc);
WRAPPED(wrap_calloc);
WRAPPED(wrap_realloc);

/* 8 more than a multiple of 16. */
static size_t padded(size_t bytes) {
    return bytes <= SMALLEST_BLOCK ? SMALLEST_BLOCK
           : bytes > SIZE_MAX / 2  ? bytes
                                   : (bytes + 7) / 16 * 16 + 8;
}

void *our_wrap_malloc(size_t bytes, PLACE) {
    return stock_wrap_malloc(padded(bytes), file, line, function);
}

void *our_wrap_calloc(size_t count, size_t each, PLACE) {
    size_t bytes;
    return stock_wrap_calloc(1,
                             __builtin_mul_overflow(count, each, &bytes) ? SIZE_MAX : padded(bytes),
                             file, line, function);
}

void *our_wrap_realloc(void *block, size_t bytes, PLACE) {
    return stock_wrap_realloc(block, bytes > 0 ? padded(bytes) : 0, file, line, function);
}
