/* What gaps cost. */
#ifndef OPS_GAP_H
#define OPS_GAP_H

#include "runtime/util.h"

#include <alnplug/plugin.h>

/* `pieces` are two costs, of which a gap pays the lower. */
static inline int64_t gap_cost(const alnplug_gap *pieces, int64_t length) {
    const int64_t first = pieces[0].open + length * pieces[0].extend;
    const int64_t second = pieces[1].open + length * pieces[1].extend;
    return length == 0 ? 0 : first < second ? first : second;
}

/* The longest gap that `slack` pays for, or 2^30 if there is no such limit. */
static inline int64_t longest_gap(const alnplug_gap *pieces, int64_t slack) {
    const int64_t unbounded = 1 << 30;
    int64_t longest = 0;
    for (int i = 0; i < 2; i++)
        if (slack >= pieces[i].open)
            longest =
                max64(longest, pieces[i].extend == 0 ? unbounded
                                                     : (slack - pieces[i].open) / pieces[i].extend);
    return min64(longest, unbounded);
}

static inline int after_gap(int score, alnplug_gap gap, int length) {
    return length == 0 ? score : score - gap.open - length * gap.extend;
}

/* Of a gap's first symbol. */
static inline int first_cost(alnplug_gap gap) {
    return gap.open + gap.extend;
}

#endif
