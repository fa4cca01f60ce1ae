/* The scan pass. The anchors are taken in turn, and the lanes share the visit of each.
 *
 * A visit looks serial, since its count of skips depends on all that came before. But a predecessor
 * always lies earlier, so the marks that 32 anchors leave on each other are the same in any order.
 * The lanes score and mark at once. The count then follows from two ballots: which lanes are
 * marked, and which is the next to beat the best. */
#ifndef GPU_MINIMAP2_CHAIN_SCAN_H
#define GPU_MINIMAP2_CHAIN_SCAN_H

#include "link.h"

/* What anchor j, which is within reach, would give `own`, or NO_SCORE if it cannot link. */
DEVICE int offer_of(const work *w, const chain_pass *pass, int j, item own) {
    const item earlier = w->anchors[j];
    const rise r = rise_between(earlier, own);
    if (r.target == 0 || r.read <= 0 || r.read > pass->read_reach || shift_of(r) > pass->band)
        return NO_SCORE;
    return w->score[j] +
           link_score(w->rules, r, span_of(earlier), pass->method == PASS_SPLICED_SCAN);
}

/* Visits the anchors from `last` back to `first`. The champion is tried if it lies before the one
 * that this returns. */
DEVICE int visit(work *w, const chain_pass *pass, item own, int first, int last, choice *best);
DEVICE void prepare_scan(const work *w);

#ifndef HAS_OWN_VISIT
DEVICE void prepare_scan(const work *w) {
    (void)w;
}

/* Returns the lane that stops the visit, or GPU_WARP. Lane 0 has anchor `top`. */
DEVICE int count_skips(const work *w, int top, int offer, uint32_t marked, choice *best,
                       int *skips) {
    for (;;) {
        /* The best only rises, so a lane that was passed does not come up again. */
        const uint32_t better = warp_ballot(w->c, offer > best->score);
        uint32_t skipped = marked & (better - 1) & ~better;
        if (*skips + count_bits(skipped) > w->rules->max_skip) {
            for (; *skips < w->rules->max_skip; ++*skips)
                skipped &= skipped - 1;
            return lowest_bit(skipped);
        }
        *skips += count_bits(skipped);
        if (better == 0)
            return GPU_WARP;
        const int lane = lowest_bit(better);
        try_anchor(best, top - lane, warp_read_int(w->c, offer, lane));
        *skips = imax(*skips - 1, 0);
        marked &= ~(better ^ (better - 1));
    }
}

DEVICE int visit(work *w, const chain_pass *pass, item own, int first, int last, choice *best) {
    for (int top = last, skips = 0; top >= first; top -= GPU_WARP) {
        if (best->score >= w->peak[top] || !spend(w, 1))
            return 0;
        const int j = top - warp_lane(), offer = j >= first ? offer_of(w, pass, j, own) : NO_SCORE;
        if (offer != NO_SCORE && w->from[j] != NO_ANCHOR)
            w->mark[w->from[j]] = w->stamp;
        warp_sync(w->c);
        const uint32_t marked = warp_ballot(w->c, offer != NO_SCORE && w->mark[j] == w->stamp);
        const int stop = count_skips(w, top, offer, marked, best, &skips);
        if (stop < GPU_WARP)
            return top - stop;
    }
    return first - 1;
}
#endif

/* The last with the highest score, or NO_ANCHOR. */
DEVICE int find_champion(work *w, int first, int last) {
    choice best = {NO_SCORE, NO_ANCHOR};
    if (first > last || !spend(w, (last - first) / GPU_WARP))
        return NO_ANCHOR;
    EACH_LANE (n, last + 1 - first)
        try_anchor(&best, last - n, w->score[last - n]);
    return warp_max(w->c, best.score == warp_max(w->c, best.score) ? best.from : NO_ANCHOR);
}

DEVICE void scan_pass(work *w, const chain_pass *pass) {
    GLOBAL const item *anchors = w->anchors;
    int first = 0, champion = NO_ANCHOR;
    prepare_scan(w);
    for (int i = 0; i < w->result.anchor_count && w->result.outcome == CHAIN_DONE; i++) {
        const item own = anchors[i];
        choice best = {span_of(own), NO_ANCHOR};
        const bool begins_cluster = i == 0 || !is_within(anchors[i - 1], own, pass->target_reach);
        if (begins_cluster) {
            first = i;
            champion = NO_ANCHOR;
        } else {
            while (i - first > pass->max_candidates ||
                   !is_within(anchors[first], own, pass->target_reach))
                first++;
            w->stamp++;
            const int stop = visit(w, pass, own, first, i - 1, &best);
            if (!is_within(anchors[champion], own, pass->target_reach))
                champion = find_champion(w, first, i - 1);
            if (champion != NO_ANCHOR && champion < stop)
                try_anchor(&best, champion, offer_of(w, pass, champion, own));
        }
        if (champion == NO_ANCHOR || best.score > w->score[champion])
            champion = i;
        if (IS_LEADER)
            settle(w, i, best, begins_cluster);
        warp_sync(w->c);
    }
}

#endif
