/* From a read's seeds to the chains that are worth extending, as mem_chain() and mem_chain_flt()
 * go.
 *
 * Seeds are taken in their order, each at each of its positions, unless it would leave the contig
 * there. It meets the chain that begins nearest before it in the text, or at the same place. In
 * that chain's contig, it is dropped if it lies inside the chain, in the read and in the text. It
 * joins the chain if it is on the same strand, begins no earlier in the text than the chain's last
 * seed, lies within -w diagonals of that one, and begins less than -G after its end. Otherwise it
 * starts a chain.
 *
 * A chain's weight is the number of bases that its seeds cover, in the read or in the text,
 * whichever is less. chain_filter.h says which chains are kept. */
#ifndef BWA_CHAINS_H
#define BWA_CHAINS_H

#include "reference.h"

#include <alnplug/bwa_seed.h>

/* Heaviest first. One block holds the chains and their seeds, so free only `chains`. False if a
 * position lies past the text, which means that the index is damaged. */
bool chains_of(const mem_opt_t *o, const reference *r, const alnplug_bwa_seed_hit *hit,
               int read_length, chain_list *out);

#endif
