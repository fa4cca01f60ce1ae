/* What both passes share (Li, "Minimap2", 2018, section 2.1.1). An anchor's score is that of the
 * best chain that ends in it:
 *
 *     score[i] = max(span of i, max over earlier j of score[j] + worth(j, i) - cost(j, i))
 *
 * A link adds at most the span of j. So peak[j], the highest score + span of the anchors up to j,
 * bounds what any of them can give, and a search from the last back may stop once it has that much.
 * A cluster is a run of anchors that are each within reach of the next. No link leaves one, so the
 * peak begins anew with each. */
#ifndef GPU_MINIMAP2_CHAIN_LINK_H
#define GPU_MINIMAP2_CHAIN_LINK_H

#include "work.h"

#define NO_ANCHOR (-1)
#define NO_SCORE (-0x7fffffff)

/* An anchor's predecessor so far. */
typedef struct choice {
    int score, from;
} choice;

typedef struct rise {
    int target, read;
} rise;

DEVICE rise rise_between(item earlier, item later) {
    const rise r = {target_position(later) - target_position(earlier),
                    read_position(later) - read_position(earlier)};
    return r;
}

DEVICE int shift_of(rise r) {
    return r.target > r.read ? r.target - r.read : r.read - r.target;
}

DEVICE bool is_exact(rise r, int span) {
    return r.target == r.read && r.read <= span;
}

DEVICE float rough_log2(int value) {
    const uint32_t bits = bits_of_float((float)value);
    const float m = float_of_bits((bits & 0x7fffffU) | 0x3f800000U);
    return (float)((int)(bits >> 23) - 128) + ((-0.34484843F * m + 2.02466578F) * m - 0.67487759F);
}

DEVICE int link_score(const chain_rules *rules, rise r, int span, bool is_spliced) {
    const int shift = shift_of(r), step = imin(r.target, r.read);
    if (is_exact(r, span))
        return step;
    const float linear = rules->gap_cost * (float)shift + rules->skip_cost * (float)step,
                log = shift > 0 ? rough_log2(shift + 1) : 0;
    const float cost = !is_spliced || r.target <= r.read ? linear + 0.5F * log
                       : linear < log                    ? linear
                                                         : log;
    return imin(step, span) - (int)cost;
}

DEVICE bool try_anchor(choice *best, int j, int score) {
    const bool is_better = score > best->score;
    if (is_better) {
        best->score = score;
        best->from = j;
    }
    return is_better;
}

/* One anchor of a visit, whose marks are w->stamp. False if it stops the visit. */
DEVICE bool visit_one(const work *w, choice *best, int *skips, int j, int score) {
    if (try_anchor(best, j, score))
        *skips = imax(*skips - 1, 0);
    else if (w->mark[j] == w->stamp && ++*skips > w->rules->max_skip)
        return false;
    if (w->from[j] != NO_ANCHOR)
        w->mark[w->from[j]] = w->stamp;
    return true;
}

DEVICE void settle(const work *w, int i, choice best, bool begins_cluster) {
    w->score[i] = best.score;
    w->from[i] = best.from;
    w->mark[i] = 0;
    w->peak[i] = imax(best.score + span_of(w->anchors[i]), begins_cluster ? 0 : w->peak[i - 1]);
}

#endif
