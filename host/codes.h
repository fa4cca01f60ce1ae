/* Both aligners' codes for bases: A, C, G and T, in either case, are 0 to 3, and all else is 4. */
#ifndef HOST_CODES_H
#define HOST_CODES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Bits 1 and 2 of the four letters are 0, 1, 3 and 2. This form compiles to vectors. */
static inline void code_bases(const char *restrict text, size_t length, uint8_t *restrict codes) {
    for (size_t i = 0; i < length; i++) {
        const uint8_t letter = (uint8_t)text[i], lower = letter | 0x20, bits = letter >> 1 & 3;
        const bool is_base = (lower == 'a') | (lower == 'c') | (lower == 'g') | (lower == 't');
        codes[i] = is_base ? bits ^ bits >> 1 : 4;
    }
}

#endif
