/* The letters that sequences are read as: nucleotides, or those of a matrix. */
#ifndef RUNTIME_ALPHABET_H
#define RUNTIME_ALPHABET_H

#include <alnplug/plugin.h>
#include <stdbool.h>

#define MAX_LETTERS 32
#define LETTER_N 4 /* after A, C, G and T, so that letter ^ 3 is a base's complement */

typedef struct alphabet {
    bool is_matrix;
    int letters;
    uint8_t letter_of[256]; /* by character */
} alphabet;

/* `letters` is a matrix's alphabet, or NULL for nucleotides. */
alnplug_status alphabet_read(const char *letters, alphabet *out, alnplug_message *message);

#endif
