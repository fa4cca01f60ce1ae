/* Reading the three large files of an index, on several threads and into aligned huge pages. A
 * processor seeds several times faster from those. */
#ifndef BWA_INDEX_FILES_H
#define BWA_INDEX_FILES_H

#include "io/program.h"
#include "stock.h"

/* It checks the files' sizes. Call index_files_unmap() before bwa_idx_destroy(). */
bwaidx_t *index_files_read(const char *path, int threads, GError **error);
void index_files_unmap(bwaidx_t *index);

#endif
