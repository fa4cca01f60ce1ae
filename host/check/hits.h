/* Comparing hits, and scoring a CIGAR again without any plugin's code. */
#ifndef CHECK_HITS_H
#define CHECK_HITS_H

#include "random_batch.h"

/* Every field, and the CIGAR's words in place of its address. */
bool hits_equal(const alnplug_hit *a, const alnplug_hit *b);

/* For a message. The caller frees it. */
char *hit_describe(const alnplug_hit *hit);

/* The score of query position i against target position j, from 0, and the cost of a gap. */
int rescored_substitution(const random_batch *t, const alnplug_align_job *pair, uint32_t i,
                          uint32_t j);
int64_t rescored_gap(const random_batch *t, uint32_t operation, int64_t length);

/* Whether the CIGAR is well formed, joins the hit's coordinates, keeps in the band and earns the
 * hit's score. */
bool hit_rescores(const random_batch *t, size_t job, const alnplug_hit *hit);

#endif
