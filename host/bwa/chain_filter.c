/* A read in a satellite has thousands of chains, so a chain cannot meet all the others. Weights
 * only fall, so if its first shadow does not reject it, none does. And of accepted chains with the
 * same stretch of the read, only the first can be a first shadow. */
#include "chain_filter.h"

#include <glib.h>

#define IS_HEAVIER(a, b) ((a).weight > (b).weight)
BWA_CODE_BEGIN
KSORT_INIT(weighed, weighed_chain, IS_HEAVIER) // NOLINT
BWA_CODE_END

#define RECENT 256 /* stretches that are remembered, by a hash */

typedef struct accepted {
    const weighed_chain **distinct, **idle; /* the second have shadowed none yet */
    size_t distinct_count, idle_count;
    uint32_t recent[RECENT]; /* places in `distinct`, or any numbers */
} accepted;

static bool shadows(const mem_opt_t *o, const weighed_chain *earlier, const weighed_chain *c) {
    const int overlap = MIN(earlier->end, c->end) - MAX(earlier->begin, c->begin),
              shorter = MIN(earlier->end - earlier->begin, c->end - c->begin);
    return overlap > 0 && (c->is_alt || !earlier->is_alt) &&
           (float)overlap >= (float)shorter * o->mask_level && shorter < o->max_chain_gap;
}

static bool outweighs(const mem_opt_t *o, const weighed_chain *earlier, const weighed_chain *c) {
    return (float)c->weight < (float)earlier->weight * o->drop_ratio &&
           earlier->weight - c->weight >= 2L * o->min_seed_len;
}

static void accept(accepted *a, weighed_chain *c) {
    c->is_kept = true;
    a->idle[a->idle_count++] = c;
    uint32_t *place = &a->recent[((uint32_t)c->begin * 37 + (uint32_t)c->end) % RECENT];
    const weighed_chain *equal = *place < a->distinct_count ? a->distinct[*place] : NULL;
    if (equal != NULL && equal->begin == c->begin && equal->end == c->end &&
        equal->is_alt == c->is_alt)
        return;
    *place = (uint32_t)a->distinct_count;
    a->distinct[a->distinct_count++] = c;
}

static void judge(const mem_opt_t *o, accepted *a, weighed_chain *c) {
    size_t first = 0;
    while (first < a->distinct_count && !shadows(o, a->distinct[first], c))
        first++;
    c->is_shadowed = first < a->distinct_count;
    const weighed_chain *rejecter =
        c->is_shadowed && outweighs(o, a->distinct[first], c) ? a->distinct[first] : NULL;
    if (c->is_shadowed) {
        size_t still_idle = 0;
        for (size_t i = 0; i < a->idle_count; i++)
            if (rejecter != NULL ? a->idle[i] == rejecter : shadows(o, a->idle[i], c))
                c->is_kept = true;
            else
                a->idle[still_idle++] = a->idle[i];
        a->idle_count = still_idle;
    }
    if (rejecter == NULL)
        accept(a, c);
}

size_t chains_filter(const mem_opt_t *o, weighed_chain *chains, size_t count) {
    size_t heavy = 0, kept = 0;
    for (size_t i = 0; i < count; i++)
        if (chains[i].weight >= o->min_chain_weight)
            chains[heavy++] = chains[i];
    if (heavy <= 1)
        return heavy;
    ks_introsort(weighed, heavy, chains);
    const weighed_chain **lists = g_new(const weighed_chain *, 2 * heavy);
    accepted a = {.distinct = lists, .idle = lists + heavy};
    for (size_t i = 0; i < heavy; i++)
        judge(o, &a, &chains[i]);
    g_free((void *)lists);
    int shadowed = 0;
    for (size_t i = 0; i < heavy; i++)
        if (chains[i].is_kept && (!chains[i].is_shadowed || ++shadowed < o->max_chain_extend))
            chains[kept++] = chains[i];
    return kept;
}
