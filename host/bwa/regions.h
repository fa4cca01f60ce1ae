/* From a read's chains to its aligned regions, as mem_align1_core() goes.
 *
 * A chain's window is the part of its contig that the read could reach from any of its seeds, with
 * the longest gap that the bases on that side could pay for, but at most twice -w.
 *
 * Chains are taken in order, and their seeds by falling score, the later of equals first. Each seed
 * is extended to a region, unless an earlier region explains it and no extended seed of its chain
 * rivals it.
 *   - A region explains a seed that lies inside it, is not longer than the region's own seed by
 * more than a tenth of the read, and is near the diagonal of either of its ends: nearer than its
 * band, and than the longest gap that the bases between could pay for.
 *   - A rival has at least 95% of its length, lies on another diagonal, and the earlier of the two
 * in the read reaches a quarter of that length past the other's beginning.
 *
 * BWA's own code sifts the seeds of long reads before, and merges the regions after. */
#ifndef BWA_REGIONS_H
#define BWA_REGIONS_H

#include "reference.h"

/* The read is in BWA's codes. The result is from malloc. See extend.h for the shortcuts. */
mem_alnreg_v regions_of(const mem_opt_t *o, const reference *r, uint8_t *read, int length,
                        chain_list chains, bool takes_shortcuts);

#endif
