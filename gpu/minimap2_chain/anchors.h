/* From minimizers to sorted anchors: which seeds stay, and the matches that their places give. */
#ifndef GPU_MINIMAP2_CHAIN_ANCHORS_H
#define GPU_MINIMAP2_CHAIN_ANCHORS_H

#include "sort.h"

#define MOST_RESCUED 128

DEVICE int position_of(item minimizer) {
    return (int)(minimizer.value >> 1);
}

/* The minimizers from `begin` to `end` are a run of common seeds, among some without places. */
DEVICE void rescue(const work *w, int begin, int end, int distance) {
    const double wanted = (double)distance / w->rules->rescue_spacing + 0.499;
    uint64_t last = 0; /* count << 32 | index, which orders them */
    for (int left = wanted < MOST_RESCUED ? (int)wanted : MOST_RESCUED; left > 0; left--) {
        uint64_t next = ~(uint64_t)0;
        for (int i = begin; i < end; i++) {
            const uint64_t own = (uint64_t)w->seeds[i].count << 32 | (uint32_t)i;
            next = w->seeds[i].count > 0 && own > last && own < next ? own : next;
        }
        if (next >> 32 > w->rules->rescue_count)
            return;
        w->seeds[(uint32_t)next].first_anchor = true;
        last = next;
    }
}

DEVICE void choose_seeds(const work *w) {
    const chain_rules *r = w->rules;
    const bool rescues = r->rescue_spacing > 0 && r->rescue_count > r->max_count;
    int seed_count = 0, run = -1, before = 0; /* the run's first seed, and the position before it */
    for (int i = 0; i < w->minimizer_count; i++) {
        const uint32_t count = w->seeds[i].count;
        seed_count += count > 0;
        w->seeds[i].first_anchor = count > 0 && count <= r->max_count;
        if (count > r->max_count) {
            run = run < 0 ? i : run;
        } else if (count > 0) {
            if (rescues && run >= 0)
                rescue(w, run, i, position_of(w->minimizers[i]) - before);
            run = -1;
            before = position_of(w->minimizers[i]);
        }
    }
    if (rescues && run >= 0 && seed_count == 1)
        w->seeds[run].first_anchor = true;
    else if (rescues && run >= 0)
        rescue(w, run, w->minimizer_count, w->length - before);
}

/* Lists the seeds that stay, and takes the places from the others. */
DEVICE void list_seeds(work *w) {
    int count = 0, repeat_length = 0, repeat_end = 0;
    for (int i = 0; i < w->minimizer_count; i++) {
        const int position = position_of(w->minimizers[i]),
                  span = (int)(w->minimizers[i].key & 255);
        if (w->seeds[i].first_anchor) {
            w->stayed[count++] = (uint64_t)span << 32 | (uint32_t)position;
        } else if (w->seeds[i].count > 0) {
            repeat_length += imin(span, position + 1 - repeat_end);
            repeat_end = position + 1;
            w->seeds[i].count = 0;
        }
    }
    w->result.seed_count = count;
    w->result.repeat_length = repeat_length;
}

enum { LEFT_OUT = -1 };

/* LEFT_OUT, or the anchor's flags. */
DEVICE int admit(const work *w, item minimizer, uint64_t place) {
    const uint32_t flags = w->rules->flags;
    const bool is_reverse = ((place ^ minimizer.value) & 1) != 0;
    if (flags & (is_reverse ? SKIP_REVERSE : SKIP_FORWARD))
        return LEFT_OUT;
    if (!(flags & (SKIP_DIAGONAL | SKIP_DUAL)))
        return 0;
    const uint64_t target = target_at(w->c, (uint32_t)(place >> 32));
    const uint32_t rank = (uint32_t)(target >> 32);
    if (flags & SKIP_DUAL && rank < w->name_rank)
        return LEFT_OUT;
    if (!(flags & SKIP_DIAGONAL) || rank != w->name_rank || (int)(uint32_t)target != w->length)
        return 0;
    return (int)((uint32_t)place >> 1) == position_of(minimizer) ? LEFT_OUT
           : is_reverse                                          ? 0
                                                                 : ANCHOR_SELF;
}

DEVICE uint64_t place_of(const work *w, seed s, uint32_t index) {
    return s.count == 1 ? s.where : place_at(w->c, s.where, index);
}

DEVICE void count_anchors(const work *w, int i) {
    const seed s = w->seeds[i];
    uint32_t count = s.count;
    for (uint32_t n = 0; w->rules->flags != 0 && n < s.count; n++)
        count -= admit(w, w->minimizers[i], place_of(w, s, n)) == LEFT_OUT;
    w->seeds[i].first_anchor = (int)umin32(count, CHAIN_MOST_ANCHORS + 1);
}

/* Turns the counts into offsets. Past the limit it stops. */
DEVICE int place_anchors(const work *w) {
    int total = 0;
    for (int i = 0; i < w->minimizer_count && total <= CHAIN_MOST_ANCHORS; i++) {
        const int count = w->seeds[i].first_anchor;
        w->seeds[i].first_anchor = total;
        total += count;
    }
    return total;
}

DEVICE void write_anchors(const work *w, int i) {
    const seed s = w->seeds[i];
    const item m = w->minimizers[i];
    const bool is_tandem =
        (i > 0 && w->minimizers[i - 1].key >> 8 == m.key >> 8) ||
        (i + 1 < w->minimizer_count && w->minimizers[i + 1].key >> 8 == m.key >> 8);
    const uint64_t span = m.key & 255,
                   marks = span << 32 | (uint64_t)(is_tandem ? ANCHOR_TANDEM : 0) << 40;
    const uint32_t forward = (uint32_t)position_of(m),
                   backward = (uint32_t)w->length - 2 + (uint32_t)span - forward;
    GLOBAL item *out = w->anchors + s.first_anchor;
    for (uint32_t n = 0; n < s.count; n++) {
        const uint64_t place = place_of(w, s, n), is_reverse = (place ^ m.value) & 1;
        const int flags = w->rules->flags != 0 ? admit(w, m, place) : 0;
        const item anchor = {is_reverse << 63 | place >> 32 << 32 | (uint32_t)place >> 1,
                             marks | (uint64_t)flags << 40 | (is_reverse ? backward : forward)};
        if (flags != LEFT_OUT)
            *out++ = anchor;
    }
}

DEVICE bool make_anchors(work *w) {
    look_up_all(w);
    warp_sync(w->c);
    if (IS_LEADER) {
        choose_seeds(w);
        list_seeds(w);
    }
    w->result.seed_count = from_leader(w, w->result.seed_count);
    w->result.repeat_length = from_leader(w, w->result.repeat_length);
    EACH_LANE (i, w->minimizer_count)
        count_anchors(w, i);
    warp_sync(w->c);
    const int count = w->result.anchor_count = from_leader(w, IS_LEADER ? place_anchors(w) : 0);
    if (count > CHAIN_MOST_ANCHORS || !reserve_anchors(w, count))
        return fails(w, CHAIN_TOO_LARGE);
    EACH_LANE (i, w->minimizer_count)
        write_anchors(w, i);
    warp_sync(w->c);
    sort_items(w, w->anchors, count);
    return true;
}

#endif
