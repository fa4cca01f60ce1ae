/* Substitution matrices: BLOSUM62, and files in NCBI's format. */
#ifndef IO_MATRIX_H
#define IO_MATRIX_H

#include "program.h"

#define MATRIX_LETTERS 32

typedef struct matrix {
    char alphabet[MATRIX_LETTERS + 1];
    int8_t scores[MATRIX_LETTERS * MATRIX_LETTERS]; /* as in alnplug_scoring */
} matrix;

/* `name` is BLOSUM62, in any case, or a path. A file without X gains one, at its lowest score. */
bool matrix_load(const char *name, matrix *out, GError **error);

#endif
