/* Looking for a read beside its mate, as mem_sam_pe() and mem_matesw() do.
 *
 * A read's anchors are its first -m regions that score within -U of its best. For each anchor in
 * turn, each orientation that has an insert size, and that no region of the mate fits yet, gives a
 * window where the mate could lie. That is cut to the contig of its middle. If that is the
 * anchor's, and the window is at least -k long, the mate is aligned there. A score of at least -k
 * adds a region after those that score as much. From an anchor's first alignment on, BWA removes
 * the mate's redundant regions after each orientation. */
#ifndef BWA_RESCUE_H
#define BWA_RESCUE_H

#include "reference.h"

/* Both reads are in BWA's codes. */
void rescue_mates(const mem_opt_t *o, const reference *r, const mem_pestat_t *sizes,
                  const bseq1_t *reads, mem_alnreg_v *regions);

#endif
