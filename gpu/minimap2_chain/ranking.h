/* A cluster's anchors in the order of their read positions, for the range pass. An anchor's rank is
 * its place in that order, so a range of read positions is a range of ranks.
 *
 * A tree finds the highest priority in such a range. Its leaves are the priorities by rank, and
 * each node above has the highest of FAN below it. With a FAN of 2, and - for none:
 *
 *     level 2    9
 *     level 1    7       9
 *     level 0    7  3    -  9
 */
#ifndef GPU_MINIMAP2_CHAIN_RANKING_H
#define GPU_MINIMAP2_CHAIN_RANKING_H

#include "sort.h"

#define FAN_BITS 3
#define FAN (1 << FAN_BITS)
#define NO_PRIORITY (-1e300)

typedef struct ranking {
    int begin, count;      /* of the cluster; no count means that it is not ranked yet */
    GLOBAL item *sorted;   /* by rank; a key is read_position << 32 | anchor */
    GLOBAL double *tree;   /* level after level */
    GLOBAL int *rank;      /* by anchor, from `begin` */
    GLOBAL uint32_t *near; /* a bit for each rank */
} ranking;

DEVICE int nodes_above(int count) {
    return count > 1 ? (count + FAN - 1) >> FAN_BITS : 0;
}

/* All but `sorted` fits where the chains will be. */
DEVICE void rank_cluster(const work *w, ranking *r, int begin, int count) {
    int nodes = 0;
    for (int level = count; level > 0; level = nodes_above(level))
        nodes += level;
    r->begin = begin;
    r->count = count;
    r->sorted = w->spare;
    r->tree = (GLOBAL double *)w->chains;
    r->rank = (GLOBAL int *)(r->tree + nodes);
    r->near = (GLOBAL uint32_t *)(r->rank + count);
    EACH_LANE (i, count) {
        const item keyed = {w->anchors[begin + i].value << 32 | (uint32_t)(begin + i), 0};
        r->sorted[i] = keyed;
    }
    EACH_LANE (i, nodes)
        r->tree[i] = NO_PRIORITY;
    EACH_LANE (i, count / 32 + 1)
        r->near[i] = 0;
    warp_sync(w->c);
    sort_items(w, r->sorted, count);
    EACH_LANE (i, count)
        r->rank[(int)(uint32_t)r->sorted[i].key - begin] = i;
    warp_sync(w->c);
}

DEVICE int anchor_of_rank(const ranking *r, int rank) {
    return (int)(uint32_t)r->sorted[rank].key;
}

/* The first rank with this read position or a higher one. It is at most `known`, and seldom far. */
DEVICE int first_rank_from(const ranking *r, int position, int known) {
    if (position <= 0)
        return 0;
    const uint64_t key = (uint64_t)position << 32;
    int stride = 1;
    for (; known >= stride && r->sorted[known - stride].key >= key; stride *= 2)
        known -= stride;
    for (stride /= 2; stride > 0; stride /= 2)
        known -= known >= stride && r->sorted[known - stride].key >= key ? stride : 0;
    return known;
}

DEVICE double highest_of(GLOBAL const double *nodes, int begin, int end, double highest) {
    for (int i = begin; i < end; i++)
        highest = nodes[i] > highest ? nodes[i] : highest;
    return highest;
}

DEVICE void tree_add(const ranking *r, int rank, double priority) {
    GLOBAL double *level = r->tree;
    for (int count = r->count; count > 0 && level[rank] < priority; rank >>= FAN_BITS) {
        level[rank] = priority;
        level += count;
        count = nodes_above(count);
    }
}

DEVICE void tree_remove(const ranking *r, int rank) {
    GLOBAL double *level = r->tree;
    level[rank] = NO_PRIORITY;
    for (int count = r->count; count > 1; level += count, count = nodes_above(count)) {
        rank >>= FAN_BITS;
        level[count + rank] =
            highest_of(level, rank * FAN, imin(rank * FAN + FAN, count), NO_PRIORITY);
    }
}

/* Takes the ragged ends of the range from each level, and what is between from the next. */
DEVICE double tree_highest(const ranking *r, int begin, int end) {
    double highest = NO_PRIORITY;
    GLOBAL const double *level = r->tree;
    for (int count = r->count; end - begin > 2 * FAN; level += count, count = nodes_above(count)) {
        const int inner_begin = (begin + FAN - 1) >> FAN_BITS, inner_end = end >> FAN_BITS;
        highest = highest_of(level, begin, inner_begin * FAN, highest);
        highest = highest_of(level, inner_end * FAN, end, highest);
        begin = inner_begin;
        end = inner_end;
    }
    return highest_of(level, begin, end, highest);
}

/* The last rank in the range with at least this priority, or -1. It climbs past nodes that are too
 * low, and descends into the first that is not. */
DEVICE int tree_find(const ranking *r, int begin, int end, double priority) {
    GLOBAL const double *level = r->tree;
    const int last = r->count - 1; /* a level has (last >> shift) + 1 nodes */
    for (int node = end - 1, shift = 0; (int64_t)(node + 1) << shift > begin;) {
        if (level[node] < priority) {
            const bool climbs = node % FAN == 0 && node > 0;
            level += climbs ? (last >> shift) + 1 : 0;
            shift += climbs ? FAN_BITS : 0;
            node = (climbs ? node / FAN : node) - 1;
        } else if (shift > 0) {
            shift -= FAN_BITS;
            level -= (last >> shift) + 1;
            node = node * FAN + FAN - 1;
        } else {
            return node;
        }
    }
    return -1;
}

#endif
