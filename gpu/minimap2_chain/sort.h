/* The sort of minimap2_chain.h: a radix sort in place, from the highest byte down (McIlroy, Bostic
 * and McIlroy, "Engineering radix sort", 1993). The order in which it leaves equal keys is part of
 * the answer, so one lane deals the items. The small ranges that result are sorted side by side. */
#ifndef GPU_MINIMAP2_CHAIN_SORT_H
#define GPU_MINIMAP2_CHAIN_SORT_H

#include "work.h"

#define FEW_ITEMS 64
#define BYTE_VALUES 256

DEVICE void sort_few(GLOBAL item *items, int count) {
    for (int i = 1; i < count; i++) {
        const item moving = items[i];
        int to = i;
        for (; to > 0 && items[to - 1].key > moving.key; to--)
            items[to] = items[to - 1];
        items[to] = moving;
    }
}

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

/* Afterwards ends[v] is where the range of the value v ends. */
DEVICE void deal(GLOBAL item *items, int count, int shift, LOCAL int *ends) {
    LOCAL int *cursors = ends + BYTE_VALUES;
    for (int v = 0; v < BYTE_VALUES; v++)
        ends[v] = 0;
    for (int i = 0; i < count; i++)
        ends[items[i].key >> shift & 255]++;
    for (int v = 0, end = 0; v < BYTE_VALUES; v++) {
        cursors[v] = end;
        ends[v] = end += ends[v];
    }
    for (int v = 0; v < BYTE_VALUES; v++)
        for (int hole = cursors[v]; hole < ends[v]; hole++) {
            item lifted = items[hole];
            for (int own; (own = (int)(lifted.key >> shift & 255)) != v;) {
                const item next = items[cursors[own]];
                items[cursors[own]++] = lifted;
                lifted = next;
            }
            items[hole] = lifted;
        }
}

/* Adds the large ranges of a deal to those that wait, and returns the new height of that stack. */
DEVICE int push_large(const work *w, int height, int begin, LOCAL const int *ends) {
    for (int v = 0, from = 0; v < BYTE_VALUES; from = ends[v++])
        if (ends[v] - from > FEW_ITEMS) {
            w->ranges[height++] = begin + from;
            w->ranges[height++] = ends[v] - from;
        }
    return height;
}

NOT_INLINED void sort_items(const work *w, GLOBAL item *items, int count) {
    LOCAL int *ends = (LOCAL int *)w->own;
    if (count <= FEW_ITEMS && IS_LEADER)
        sort_few(items, count);
    for (int begin = 0, height = 0; count > FEW_ITEMS;) {
        const int shift = byte_to_deal(w, items + begin, count);
        if (shift >= 0) {
            if (IS_LEADER) {
                deal(items + begin, count, shift, ends);
                height = shift > 0 ? push_large(w, height, begin, ends) : height;
            }
            height = from_leader(w, height);
            EACH_LANE (v, shift > 0 ? BYTE_VALUES : 0) {
                const int from = v > 0 ? ends[v - 1] : 0;
                if (ends[v] - from <= FEW_ITEMS)
                    sort_few(items + begin + from, ends[v] - from);
            }
            warp_sync(w->c);
        }
        if (height == 0)
            break;
        count = w->ranges[--height];
        begin = w->ranges[--height];
    }
    warp_sync(w->c);
}

#endif
