/* Where results go. A file gets its name only once it is complete. */
#ifndef IO_OUTPUT_H
#define IO_OUTPUT_H

#include "program.h"

typedef struct output output;

/* `path` is NULL or "-" for standard output. With `bam_threads` above 0, SAM text is written as
 * BAM. */
output *output_open(const char *path, int bam_threads, GError **error);

int output_descriptor(const output *o);

/* The header comes first, then whole lines. Both may change the text. */
bool output_header(output *o, GString *text, GError **error);
bool output_write(output *o, GString *text, GError **error);

/* For a process that is about to end: removes the incomplete file, if there is one. */
void output_remove_draft(void);

/* Frees the output. Unless `is_complete`, no file is left, and the result is false. */
bool output_close(output *o, bool is_complete, GError **error);

#endif
