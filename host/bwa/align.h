/* A chunk's way from reads to SAM, in four steps. Each step takes the chunks in order, but
 * different steps may work on different chunks at once. Only one at a time uses all the threads. */
#ifndef BWA_ALIGN_H
#define BWA_ALIGN_H

#include "chunk.h"

typedef struct aligner aligner;

/* The arguments must outlast it. */
aligner *aligner_new(const mem_options *o, const bwaidx_t *index, alnplug_adapter *adapter);
void aligner_free(aligner *a);

/* On a GPU, this finds the first seeds. The first call waits for the plugin, and registers the
 * index. */
bool chunk_seed(aligner *a, chunk *c, GError **error);

/* Finds each read's regions. */
bool chunk_extend(aligner *a, chunk *c, GError **error);

/* Estimates the insert sizes, on one thread. */
void chunk_measure(const aligner *a, chunk *c);

/* Pairs the reads, and gives each its `sam`. */
void chunk_finish(aligner *a, chunk *c);

#endif
