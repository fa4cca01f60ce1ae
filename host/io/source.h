/* An input's text, read and inflated ahead by a thread of its own.
 *
 * That also keeps pipes flowing. One writer may feed two of them, and block on one while we wait
 * for the other. So each source takes in megabytes more than has been asked for, and passes on
 * whatever it has without waiting for more. */
#ifndef IO_SOURCE_H
#define IO_SOURCE_H

#include "decoder.h"

typedef struct source source;

typedef struct source_options {
    int threads; /* with 0, the caller does all reading */
    bool as_bwa; /* as in input_open() */
    bool forgives_end;
} source_options;

/* It waits for no writer. */
source *source_open(const char *path, source_options options, GError **error);
void source_close(source *s);

/* 0 unless it is a regular file, by its own name, and not compressed. Such a file is read from its
 * descriptor, with pread(). */
guint64 source_plain_size(const source *s);
int source_descriptor(const source *s);

/* Waits for the first bytes. If they are BAM, this gives its blocks, and else NULL. */
BGZF *source_bam(source *s);

/* As input_read(). */
ssize_t source_read(source *s, char *to, size_t most, GError **error);

/* While this is set, there is no limit to what the source takes in. */
void source_take_all(source *s, bool takes_all);

#endif
