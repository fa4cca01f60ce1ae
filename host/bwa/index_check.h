/* Keeping BWA's own code inside a damaged index. */
#ifndef BWA_INDEX_CHECK_H
#define BWA_INDEX_CHECK_H

#include "io/program.h"
#include "stock.h"

#include <alnplug/bwa_seed.h>

alnplug_bwa_index index_describe(const bwt_t *bwt, int threads);

/* For an index that no plugin will register: the ref plugin checks it. */
bool index_check(const bwt_t *bwt, const char *path, int threads, GError **error);

/* From now on, a position that BWA looks up ends the process, with a message, if the walk to it has
 * no end or it lies past the text. No check of reasonable cost finds such damage beforehand. */
void index_guard_positions(const char *path);

#endif
