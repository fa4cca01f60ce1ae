/* The range pass (Li, "New strategies to improve minimap2 alignment accuracy", 2021). It links an
 * anchor to the one of highest priority in a rectangle before it, however many lie there.
 *
 * Along a chain that is nearly always the anchor with the highest priority of the whole cluster so
 * far, and then nothing is searched. Only for the others is the cluster ranked, and the tree
 * brought up to date. The leader does the pass, and the other lanes help to rank. */
#ifndef GPU_MINIMAP2_CHAIN_RANGE_H
#define GPU_MINIMAP2_CHAIN_RANGE_H

#include "link.h"
#include "ranking.h"

#define STEPS_PER_SEARCH 16

typedef struct ranger {
    const chain_pass *pass;
    ranking ranks;
    int begin;          /* of the cluster */
    int far, near, end; /* the two windows begin at the first two, and end at the third */
    int top;            /* of the anchors before `end`; NO_ANCHOR if several share its priority */
    double top_priority;
    int tree_end;             /* the tree has had the anchors before it, and keeps them until met */
    int bits_begin, bits_end; /* the anchors whose bit is set */
} ranger;

DEVICE double priority_of(const work *w, int j) {
    const int sum = (int)((uint32_t)w->anchors[j].key + (uint32_t)w->anchors[j].value);
    return w->score[j] + 0.5 * w->rules->gap_cost * sum;
}

DEVICE int rank_of(const ranger *g, int anchor) {
    return g->ranks.rank[anchor - g->begin];
}

DEVICE void move_windows(const work *w, ranger *g, int i) {
    const item own = w->anchors[i];
    for (; w->anchors[g->end].key != own.key; g->end++) {
        const double priority = priority_of(w, g->end);
        if (priority >= g->top_priority) {
            g->top = priority > g->top_priority ? g->end : NO_ANCHOR;
            g->top_priority = priority;
        }
    }
    g->far = imax(g->far, g->end - g->pass->max_candidates);
    while (!is_within(w->anchors[g->far], own, g->pass->target_reach))
        g->far++;
    g->near = imax(g->near, g->far);
    while (!is_within(w->anchors[g->near], own, g->pass->inner_reach))
        g->near++;
}

DEVICE void flip_bits(const ranger *g, int begin, int end) {
    for (int j = begin; j < end; j++)
        g->ranks.near[rank_of(g, j) / 32] ^= 1U << rank_of(g, j) % 32;
}

DEVICE void visit_near(work *w, ranger *g, int i, choice *best) {
    flip_bits(g, g->bits_begin, imin(g->bits_end, g->near));
    flip_bits(g, imax(g->bits_end, g->near), g->end);
    g->bits_begin = g->near;
    g->bits_end = g->end;
    const item own = w->anchors[i];
    const int end = first_rank_from(&g->ranks, read_position(own), rank_of(g, i)),
              begin = first_rank_from(&g->ranks, read_position(own) - g->pass->inner_reach, end);
    int skips = 0;
    w->stamp++;
    for (int word = end / 32; word >= begin / 32 && spend(w, 1); word--) {
        uint32_t bits = g->ranks.near[word];
        bits &= word == end / 32 ? (1U << end % 32) - 1 : ~0U;
        bits &= word == begin / 32 ? ~0U << begin % 32 : ~0U;
        for (; bits != 0 && spend(w, 1); bits ^= 1U << highest_bit(bits)) {
            const int j = anchor_of_rank(&g->ranks, word * 32 + highest_bit(bits));
            const rise r = rise_between(w->anchors[j], own);
            if (shift_of(r) <= g->pass->band &&
                !visit_one(w, best, &skips, j,
                           w->score[j] + link_score(w->rules, r, span_of(w->anchors[j]), false)))
                return;
        }
    }
}

/* What anchor i gets if j has the highest priority. False if that takes ranks, and there are none.
 */
DEVICE bool follow(work *w, ranger *g, int i, int j, choice *best) {
    const rise r = rise_between(w->anchors[j], w->anchors[i]);
    const int span = span_of(w->anchors[j]);
    if (shift_of(r) <= g->pass->band)
        try_anchor(best, j, w->score[j] + link_score(w->rules, r, span, false));
    const int untried = g->end - 1 - (j == g->end - 1);
    if (is_exact(r, span) || untried < g->near || best->score >= w->peak[untried])
        return true;
    if (g->ranks.count > 0)
        visit_near(w, g, i, best);
    return g->ranks.count > 0;
}

/* Follows each anchor of the window that has the highest priority. */
DEVICE void search(work *w, ranger *g, int i, choice *best) {
    const ranking *r = &g->ranks;
    for (g->tree_end = imax(g->tree_end, g->far); g->tree_end < g->end; g->tree_end++)
        tree_add(r, rank_of(g, g->tree_end), priority_of(w, g->tree_end));
    const int position = read_position(w->anchors[i]);
    int end = first_rank_from(r, position, rank_of(g, i));
    const int begin = first_rank_from(r, position - g->pass->read_reach + 1, end);
    end += anchor_of_rank(r, end) == 0 && g->pass->read_reach > 0;
    const choice alone = *best;
    for (bool is_found = false; !is_found && spend(w, STEPS_PER_SEARCH);) {
        const double highest = tree_highest(r, begin, end);
        if (highest == NO_PRIORITY)
            return;
        for (int rank = end; (rank = tree_find(r, begin, rank, highest)) >= 0 && spend(w, 1);) {
            if (anchor_of_rank(r, rank) < g->far) {
                tree_remove(r, rank);
                continue;
            }
            choice own = alone;
            follow(w, g, i, anchor_of_rank(r, rank), &own);
            if (is_found && (own.score != best->score || own.from != best->from) &&
                w->result.outcome == CHAIN_DONE)
                fails(w, CHAIN_AMBIGUOUS);
            *best = own;
            is_found = true;
        }
    }
}

/* False if it takes ranks, and there are none. */
DEVICE bool choose_for(work *w, ranger *g, int i, choice *best) {
    move_windows(w, g, i);
    if (g->far >= g->end)
        return true;
    if (g->top >= g->far) {
        const int read = rise_between(w->anchors[g->top], w->anchors[i]).read;
        if (read > 0 && read < g->pass->read_reach)
            return follow(w, g, i, g->top, best);
    }
    if (g->ranks.count > 0)
        search(w, g, i, best);
    return g->ranks.count > 0;
}

/* Goes on from anchor i, and returns the first whose cluster must be ranked, or the end. */
DEVICE int range_from(work *w, ranger *g, int i) {
    for (; i < w->result.anchor_count && w->result.outcome == CHAIN_DONE && spend(w, 2); i++) {
        const bool begins_cluster =
            i == 0 || !is_within(w->anchors[i - 1], w->anchors[i], g->pass->target_reach);
        choice best = {span_of(w->anchors[i]), NO_ANCHOR};
        if (begins_cluster) {
            g->begin = g->far = g->near = g->end = g->tree_end = g->bits_begin = g->bits_end = i;
            g->top_priority = NO_PRIORITY;
            g->ranks.count = 0;
        } else if (!choose_for(w, g, i, &best)) {
            return i;
        }
        settle(w, i, best, begins_cluster);
    }
    return w->result.anchor_count;
}

DEVICE int cluster_end(const work *w, int i, int reach) {
    for (;; i += GPU_WARP) {
        const int j = i + warp_lane();
        const uint32_t ends =
            warp_ballot(w->c, j >= w->result.anchor_count ||
                                  !is_within(w->anchors[j - 1], w->anchors[j], reach));
        if (ends != 0)
            return i + lowest_bit(ends);
    }
}

DEVICE void range_pass(work *w, const chain_pass *pass) {
    ranger g = {pass, {0, 0, 0, 0, 0, 0}, 0, 0, 0, 0, NO_ANCHOR, NO_PRIORITY, 0, 0, 0};
    for (int i = 0;
         (i = from_leader(w, IS_LEADER ? range_from(w, &g, i) : 0)) < w->result.anchor_count;) {
        const int begin = from_leader(w, g.begin);
        rank_cluster(w, &g.ranks, begin, cluster_end(w, i, pass->target_reach) - begin);
    }
    w->result.outcome = from_leader(w, w->result.outcome);
    w->steps = from_leader(w, w->steps);
    w->stamp = from_leader(w, w->stamp);
}

#endif
