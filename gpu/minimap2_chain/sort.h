/* The sort of minimap2_chain.h: a radix sort in place, from the highest byte down (McIlroy, Bostic
 * and McIlroy, "Engineering radix sort", 1993). The order in which it leaves equal keys is part of
 * the answer. */
#ifndef GPU_MINIMAP2_CHAIN_SORT_H
#define GPU_MINIMAP2_CHAIN_SORT_H

#include "deal.h"

/* The shift of the highest byte in which keys differ, or -1 if they are in order already. */
DEVICE int byte_to_deal(const work *w, GLOBAL const item *items, int count) {
    uint64_t differing = 0;
    uint32_t falls = 0;
    EACH_LANE (i, count - 1) {
        differing |= items[i].key ^ items[i + 1].key;
        falls |= items[i].key > items[i + 1].key;
    }
    int shift = 0;
    while (differing >> shift >= BYTE_VALUES)
        shift += 8;
    return warp_ballot(w->c, falls != 0) != 0 ? warp_max(w->c, shift) : -1;
}

/* Adds the large ranges of a deal to those that wait, and returns the new height of that stack. */
DEVICE int push_large(const work *w, int height, int begin) {
    EACH_LANE (v, BYTE_VALUES) {
        const int from = range_begin(w, v), count = RANGE_ENDS(w)[v] - from;
        const uint32_t large = warp_ballot(w->c, count > FEW_ITEMS);
        if (count > FEW_ITEMS) {
            const int place = height + 2 * count_bits(large & ((1U << warp_lane()) - 1));
            w->ranges[place] = begin + from;
            w->ranges[place + 1] = count;
        }
        height += 2 * count_bits(large);
    }
    warp_sync(w->c);
    return height;
}

NOT_INLINED void sort_items(const work *w, GLOBAL item *items, int count) {
    if (count <= FEW_ITEMS)
        sort_few(w, items, count);
    for (int begin = 0, height = 0; count > FEW_ITEMS;) {
        const int shift = byte_to_deal(w, items + begin, count);
        if (shift >= 0)
            deal(w, items + begin, count, shift);
        if (shift > 0)
            height = push_large(w, height, begin);
        if (height == 0)
            break;
        count = w->ranges[--height];
        begin = w->ranges[--height];
    }
    warp_sync(w->c);
}

#endif
