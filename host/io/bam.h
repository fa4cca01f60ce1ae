/* The records of an unaligned BAM file, as the text that FASTQ would hold. */
#ifndef IO_BAM_H
#define IO_BAM_H

#include "lines.h"

typedef struct bam_source bam_source;

/* It lasts until the next call. Without qualities, that line is empty. */
typedef struct bam_text {
    line name, bases, qualities;
} bam_text;

/* Waits for the first bytes. NULL unless the file is BAM. It must outlast the result.
 */
bam_source *bam_source_new(const lines *file);
void bam_source_free(bam_source *b);

/* False at the end, and on an error, which names no place. */
bool bam_source_next(bam_source *b, bam_text *out, GError **error);

#endif
