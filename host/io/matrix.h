/* Substitution matrices: BLOSUM62, and files in NCBI's format. */
#ifndef IO_MATRIX_H
#define IO_MATRIX_H

#include "program.h"
#include "search/matrices.h"

/* `name` is BLOSUM62, in any case, or a path. A file without X gains one, at its lowest score. */
bool matrix_load(const char *name, matrix *out, GError **error);

#endif
