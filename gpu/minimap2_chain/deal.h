/* One level of the sort. deal() puts the items in ranges by one byte of their keys, and sorts the
 * ranges that have few. Afterwards RANGE_ENDS says where that of each value ends. */
#ifndef GPU_MINIMAP2_CHAIN_DEAL_H
#define GPU_MINIMAP2_CHAIN_DEAL_H

#include "work.h"

#define FEW_ITEMS 64
#define BYTE_VALUES 256
#define RANGE_ENDS(w) ((LOCAL int *)(w)->own)

DEVICE int range_begin(const work *w, int value) {
    return value > 0 ? RANGE_ENDS(w)[value - 1] : 0;
}

DEVICE int digit_of(item of, int shift) {
    return (int)(of.key >> shift & 255);
}

#if GPU_WARP == 1

DEVICE void sort_few(const work *w, GLOBAL item *items, int count) {
    (void)w;
    for (int i = 1; i < count; i++) {
        const item moving = items[i];
        int to = i;
        for (; to > 0 && items[to - 1].key > moving.key; to--)
            items[to] = items[to - 1];
        items[to] = moving;
    }
}

DEVICE void deal(const work *w, GLOBAL item *items, int count, int shift) {
    LOCAL int *ends = RANGE_ENDS(w), *cursors = ends + BYTE_VALUES;
    for (int v = 0; v < BYTE_VALUES; v++)
        ends[v] = 0;
    for (int i = 0; i < count; i++)
        ends[digit_of(items[i], shift)]++;
    for (int v = 0, end = 0; v < BYTE_VALUES; v++) {
        cursors[v] = end;
        ends[v] = end += ends[v];
    }
    for (int v = 0; v < BYTE_VALUES; v++)
        for (int hole = cursors[v]; hole < ends[v]; hole++) {
            item lifted = items[hole];
            for (int own; (own = digit_of(lifted, shift)) != v;) {
                const item next = items[cursors[own]];
                items[cursors[own]++] = lifted;
                lifted = next;
            }
            items[hole] = lifted;
        }
    for (int v = 0, from = 0; shift > 0 && v < BYTE_VALUES; from = ends[v++])
        if (ends[v] - from <= FEW_ITEMS)
            sort_few(w, items + from, ends[v] - from);
}

#else

/* Where a stable sort puts item i of w->dealt, among those of its range. */
DEVICE int sorted_place(const work *w, int i, int begin, int end) {
    const uint64_t key = w->dealt[i].key;
    int place = begin;
    UNROLL_BY_FOUR
    for (int j = begin; j < end; j++)
        place += w->dealt[j].key < key || (w->dealt[j].key == key && j < i);
    return place;
}

DEVICE void sort_few(const work *w, GLOBAL item *items, int count) {
    EACH_LANE (i, count)
        w->dealt[i] = items[i];
    warp_sync(w->c);
    EACH_LANE (i, count)
        items[sorted_place(w, i, 0, count)] = w->dealt[i];
}

DEVICE void measure_ranges(const work *w, GLOBAL const item *items, int count, int shift) {
    LOCAL int *ends = RANGE_ENDS(w), *cursors = ends + BYTE_VALUES;
    EACH_LANE (v, BYTE_VALUES)
        ends[v] = 0;
    warp_sync(w->c);
    EACH_LANE (i, count)
        count_in_warp(&ends[w->digits[i] = (uint8_t)digit_of(items[i], shift)]);
    warp_sync(w->c);
    int before = 0;
    EACH_LANE (v, BYTE_VALUES) {
        const int end = before + warp_sum_up_to(w->c, ends[v]);
        cursors[v] = end - ends[v];
        ends[v] = end;
        before = warp_read_int(w->c, end, GPU_WARP - 1);
    }
    warp_sync(w->c);
}

/* Each move depends on the one before, so one lane makes them all. With whole items it would wait
 * for memory at every move. So it reads only their digits, of which a cache holds many, and notes
 * the source of each place. */
DEVICE void fill_range(const work *w, int v) {
    LOCAL int *cursors = RANGE_ENDS(w) + BYTE_VALUES;
    GLOBAL const uint8_t *digits = w->digits;
    GLOBAL int *sources = w->sources;
    for (int hole = cursors[v], end = RANGE_ENDS(w)[v]; hole < end; hole++) {
        int lifted = hole;
        for (int own; (own = digits[lifted]) != v;) {
            const int place = cursors[own]++;
            sources[place] = lifted;
            lifted = place;
        }
        sources[hole] = lifted;
    }
}

DEVICE void deal(const work *w, GLOBAL item *items, int count, int shift) {
    LOCAL const int *ends = RANGE_ENDS(w), *cursors = ends + BYTE_VALUES;
    measure_ranges(w, items, count, shift);
    EACH_LANE (v, BYTE_VALUES) {
        uint32_t open = warp_ballot(w->c, cursors[v] < ends[v]);
        for (; IS_LEADER && open != 0; open &= open - 1)
            fill_range(w, v + lowest_bit(open));
        warp_sync(w->c);
    }
    EACH_LANE (i, count)
        w->dealt[i] = items[w->sources[i]];
    warp_sync(w->c);
    EACH_LANE (i, count) {
        const item dealt = w->dealt[i];
        const int begin = range_begin(w, digit_of(dealt, shift)),
                  end = ends[digit_of(dealt, shift)];
        items[shift > 0 && end - begin <= FEW_ITEMS ? sorted_place(w, i, begin, end) : i] = dealt;
    }
    warp_sync(w->c);
}

#endif
#endif
