/* Which chains are worth extending.
 *
 * Those lighter than -W go. The rest are sorted by falling weight with BWA's own sort, which
 * decides among equals, and each then meets the earlier ones that were accepted, in order. One of
 * those shadows it if they overlap in the read by at least -X of the shorter, which is less than -G
 * long, unless only the earlier is on an ALT contig. It is rejected at the first shadow that has
 * both more than 1 / -D times its weight, and 2 * -k more, and meets no further chain. Otherwise it
 * is accepted.
 *
 * The accepted are kept, and so is the first chain that each of them shadowed. Of the kept chains
 * that lie in any shadow, only the first -N - 1 stay. */
#ifndef BWA_CHAIN_FILTER_H
#define BWA_CHAIN_FILTER_H

#include "stock.h"

#include <stddef.h>

typedef struct weighed_chain {
    int weight, number;
    int begin, end; /* in the read */
    bool is_alt;
    bool is_kept, is_shadowed; /* the filter's; false at first */
} weighed_chain;

/* The chains come in the order of the text. Returns how many are kept, which it moves to the front.
 */
size_t chains_filter(const mem_opt_t *o, weighed_chain *chains, size_t count);

#endif
