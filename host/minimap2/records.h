/* What minimap2 writes for a read: SAM, PAF, junctions, or its part of a file of --split-prefix. */
#ifndef MINIMAP2_RECORDS_H
#define MINIMAP2_RECORDS_H

#include "replay.h"

#include <glib.h>

/* Frees the regions. Any thread may call it. */
GString *records_of(const mm_idx_t *index, const mm_mapopt_t *o, const mm_bseq1_t *read,
                    mapped_read mapped);

/* Frees the records. `split_file` is NULL without --split-prefix. A failure ends the process. */
void records_write(GString *records, FILE *split_file);

#endif
