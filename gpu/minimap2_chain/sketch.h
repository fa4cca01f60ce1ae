/* A read's minimizers (Roberts and others, 2004): of each w neighbouring k-mers, that with the
 * lowest hash. Two sequences that share w + k - 1 bases then share a minimizer. */
#ifndef GPU_MINIMAP2_CHAIN_SKETCH_H
#define GPU_MINIMAP2_CHAIN_SKETCH_H

#include "sort.h"

#define NO_KEY (~(uint64_t)0)
#define RING_ENTRIES 256 /* more than any w */
#define RING_LETTERS 32  /* more than any k */
#define UNKNOWN_LETTER 4

DEVICE uint64_t hash_of(uint64_t h, uint64_t kmer_bits) {
    h = ((h << 21) - h - 1) & kmer_bits;
    h = (h ^ h >> 24) * 265 & kmer_bits;
    h = (h ^ h >> 14) * 21 & kmer_bits;
    h ^= h >> 28;
    return (h + (h << 31)) & kmer_bits;
}

/* The minimizers are counted even when they no longer fit. */
typedef struct sketcher {
    LOCAL item *ring; /* entry number n is at n % RING_ENTRIES */
    GLOBAL item *out;
    int count, room;
    int least; /* its number */
    uint64_t least_key;
} sketcher;

DEVICE void emit(sketcher *s, int entry) {
    if (s->count < s->room)
        s->out[s->count] = s->ring[entry & (RING_ENTRIES - 1)];
    s->count += s->least_key != NO_KEY;
}

/* Those from `first` on that have the least's key. The least itself is the last, and is left. */
DEVICE void emit_equals(sketcher *s, int first) {
    for (int n = first; n < s->least; n++)
        if (s->ring[n & (RING_ENTRIES - 1)].key == s->least_key)
            emit(s, n);
}

/* Returns whether several have the lowest key. */
DEVICE bool find_least(sketcher *s, int first, int last) {
    bool has_equals = false;
    s->least_key = NO_KEY;
    for (int n = first; n <= last; n++) {
        const uint64_t key = s->ring[n & (RING_ENTRIES - 1)].key;
        has_equals |= key == s->least_key;
        s->least = key <= s->least_key ? n : s->least;
        s->least_key = key <= s->least_key ? key : s->least_key;
    }
    return has_equals;
}

/* `excess` is the entry's depth less w + k. */
DEVICE void add_entry(sketcher *s, item entry, int number, int w, int excess) {
    s->ring[number & (RING_ENTRIES - 1)] = entry;
    if (excess == -1)
        emit_equals(s, number - w + 1);
    if (entry.key > s->least_key && s->least > number - w)
        return;
    if (excess >= 0)
        emit(s, s->least);
    if (entry.key <= s->least_key) {
        s->least = number;
        s->least_key = entry.key;
    } else if (find_least(s, number - w + 1, number) && excess >= 0) {
        emit_equals(s, number - w + 1);
    }
}

/* Returns how many there are, of which at most `room` are written. */
DEVICE int sketch_serially(const work *w, int room) {
    const int k = w->rules->k, window = w->rules->w, length = w->length;
    const bool is_compressed = w->rules->is_compressed != 0;
    const uint64_t kmer_bits = ((uint64_t)1 << 2 * k) - 1;
    GLOBAL const uint8_t *letters = w->letters;
    sketcher s = {(LOCAL item *)w->own, w->minimizers, 0, room, 0, NO_KEY};
    LOCAL int *starts = (LOCAL int *)(s.ring + RING_ENTRIES); /* of the last letters */
    uint64_t forward = 0, reverse = 0;
    for (int at = 0, known = 0, depth = 0, number = 0; at < length; at++) {
        const uint64_t letter = letters[at];
        item entry = {NO_KEY, 0};
        if (letter < UNKNOWN_LETTER) {
            starts[known++ & (RING_LETTERS - 1)] = at;
            while (is_compressed && at + 1 < length && letters[at + 1] == letter)
                at++;
            forward = (forward << 2 | letter) & kmer_bits;
            reverse = reverse >> 2 | (3 - letter) << 2 * (k - 1);
            if (forward == reverse)
                continue;
            const int span = ++depth >= k ? at + 1 - starts[(known - k) & (RING_LETTERS - 1)] : 256;
            if (span < 256)
                entry.key =
                    hash_of(reverse < forward ? reverse : forward, kmer_bits) << 8 | (uint64_t)span;
            entry.value = (uint64_t)at << 1 | (reverse < forward);
        } else {
            depth = 0;
        }
        add_entry(&s, entry, number++, window, depth - window - k);
    }
    if (s.least_key != NO_KEY)
        emit(&s, s.least);
    return s.count;
}

/* Random bases give 2 / (w + 1) minimizers each. A read that has more is sketched again. */
DEVICE bool sketch(work *w) {
    const int guess = (int)((uint64_t)w->length * 5 / (2 * (uint64_t)w->rules->w + 2));
    for (int room = guess + 64;; room = w->minimizer_count) {
        const uint64_t bytes = sizeof(item) + sizeof(seed) + sizeof *w->stayed;
        w->minimizers = (GLOBAL item *)take_block(w->c, BLOCK_MINIMIZERS, (uint64_t)room * bytes);
        if (w->minimizers == 0)
            return fails(w, CHAIN_TOO_LARGE);
        w->seeds = (GLOBAL seed *)(w->minimizers + room);
        w->stayed = (GLOBAL uint64_t *)(w->seeds + room);
        w->minimizer_count = from_leader(w, IS_LEADER ? sketch_serially(w, room) : 0);
        if (w->minimizer_count <= room)
            return true;
    }
}

DEVICE bool is_frequent(const work *w, int count) {
    return (uint32_t)count > w->rules->max_count &&
           (float)count > (float)w->minimizer_count * w->rules->max_share;
}

/* Counts by one byte of the hash. In most reads that alone shows that no key is frequent. */
DEVICE bool may_have_frequent(const work *w) {
    LOCAL int *counts = (LOCAL int *)w->own;
    int most = 0;
    for (int v = 0; v < BYTE_VALUES; v++)
        counts[v] = 0;
    for (int i = 0; i < w->minimizer_count; i++)
        most = imax(most, ++counts[w->minimizers[i].key >> 8 & 255]);
    return is_frequent(w, most);
}

/* `sorted` has each key with its minimizer's index. Returns how many are left. */
DEVICE int remove_frequent(const work *w, GLOBAL const item *sorted) {
    const int count = w->minimizer_count;
    for (int begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && sorted[end].key == sorted[begin].key)
            end++;
        for (int i = begin; i < end && is_frequent(w, end - begin); i++)
            w->minimizers[sorted[i].value].key = NO_KEY;
    }
    int left = 0;
    for (int i = 0; i < count; i++)
        if (w->minimizers[i].key != NO_KEY)
            w->minimizers[left++] = w->minimizers[i];
    return left;
}

DEVICE bool leave_out_frequent(work *w) {
    if (w->rules->max_count == 0 || w->rules->max_share == 0 ||
        !is_frequent(w, w->minimizer_count) || !from_leader(w, IS_LEADER && may_have_frequent(w)))
        return true;
    if (!reserve_anchors(w, w->minimizer_count))
        return false;
    EACH_LANE (i, w->minimizer_count) {
        const item numbered = {w->minimizers[i].key, (uint64_t)i};
        w->spare[i] = numbered;
    }
    warp_sync(w->c);
    sort_items(w, w->spare, w->minimizer_count);
    w->minimizer_count = from_leader(w, IS_LEADER ? remove_frequent(w, w->spare) : 0);
    return true;
}

#endif
