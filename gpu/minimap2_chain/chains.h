/* From the scores of a pass to its chains, and the steps of one read. */
#ifndef GPU_MINIMAP2_CHAIN_CHAINS_H
#define GPU_MINIMAP2_CHAIN_CHAINS_H

#include "anchors.h"
#include "range.h"
#include "scan.h"
#include "sketch.h"

#define USED (-1) /* a mark */

/* Lists the anchors that may end a chain, as a score and an index. */
DEVICE int list_ends(const work *w) {
    int count = 0;
    for (int first = 0; first < w->result.anchor_count; first += GPU_WARP) {
        const int i = first + warp_lane();
        const bool is_end = i < w->result.anchor_count && w->score[i] >= w->rules->min_score;
        const uint32_t ends = warp_ballot(w->c, is_end);
        if (is_end) {
            const item end = {(uint64_t)w->score[i], (uint64_t)i};
            w->spare[count + count_bits(ends & ((1U << warp_lane()) - 1))] = end;
        }
        count += count_bits(ends);
    }
    warp_sync(w->c);
    return count;
}

/* How many anchors, from `last` back, give the best gain. */
DEVICE int walk_back(work *w, const chain_pass *pass, int last, int *best_gain) {
    int best_count = 0;
    *best_gain = 0;
    for (int j = w->from[last], count = 1; spend(w, 1); j = w->from[j], count++) {
        const int gain = w->score[last] - (j != NO_ANCHOR ? w->score[j] : 0);
        if (gain > *best_gain) {
            *best_gain = gain;
            best_count = count;
        }
        if (j == NO_ANCHOR || w->mark[j] == USED ||
            (pass->method != PASS_SPLICED_SCAN && gain < *best_gain - pass->band))
            break;
    }
    return best_count;
}

/* A chain is listed as its first anchor's key, with last anchor << 32 | count. Its score replaces
 * the last anchor's peak. */
DEVICE int list_chains(work *w, const chain_pass *pass, int end_count) {
    int chain_count = 0;
    for (int e = end_count - 1; e >= 0; e--) {
        const int last = (int)w->spare[e].value;
        if (w->mark[last] == USED)
            continue;
        int gain, first = last;
        const int count = walk_back(w, pass, last, &gain);
        w->peak[last] = gain;
        for (int n = 0, j = last; n < count; n++, j = w->from[j])
            w->mark[first = j] = USED;
        const item chain = {w->anchors[first].key, (uint64_t)last << 32 | (uint32_t)count};
        if (count > 0 && count >= w->rules->min_anchors && gain >= w->rules->min_score)
            w->chains[chain_count++] = chain;
    }
    return chain_count;
}

/* Gives each chain the end of its anchors as its key, and returns the last of those. */
DEVICE int place_chains(const work *w) {
    int end = 0;
    for (int n = 0; n < w->result.chain_count; n++)
        w->chains[n].key = (uint64_t)(end += (int)(uint32_t)w->chains[n].value);
    return end;
}

/* Afterwards the anchors are those of the chains, and a chain's value is an alnplug_chain. */
DEVICE void gather_chains(work *w) {
    w->result.anchor_count = from_leader(w, IS_LEADER ? place_chains(w) : 0);
    EACH_LANE (n, w->result.chain_count) {
        const item chain = w->chains[n];
        const int last = (int)(chain.value >> 32), count = (int)(uint32_t)chain.value;
        for (int back = 1, j = last; back <= count; back++, j = w->from[j])
            w->spare[(int)chain.key - back] = w->anchors[j];
        w->chains[n].value = (uint64_t)w->peak[last] << 32 | (uint32_t)count;
    }
    GLOBAL item *gathered = w->spare;
    w->spare = w->anchors;
    w->anchors = gathered;
    warp_sync(w->c);
}

DEVICE bool run_pass(work *w, const chain_pass *pass) {
    w->stamp = 0;
    if (pass->method == PASS_RANGE)
        range_pass(w, pass);
    else
        scan_pass(w, pass);
    if (w->result.outcome != CHAIN_DONE)
        return false;
    const int end_count = list_ends(w);
    sort_items(w, w->spare, end_count);
    w->result.chain_count = from_leader(w, IS_LEADER ? list_chains(w, pass, end_count) : 0);
    w->steps = from_leader(w, w->steps);
    if (!spend(w, 0))
        return false;
    sort_items(w, w->chains, w->result.chain_count);
    gather_chains(w);
    return true;
}

DEVICE bool needs_second_pass(const work *w) {
    if (w->rules->passes[1].method == PASS_NONE || w->result.chain_count < 2)
        return false;
    const int covered =
        read_position(w->anchors[(uint32_t)w->chains[0].value - 1]) - read_position(w->anchors[0]);
    return w->length - covered > w->rules->rejoin_length ||
           (float)covered > (float)w->length * w->rules->rejoin_share;
}

/* Fills in w->result. */
DEVICE void chain_read(work *w) {
    if (!sketch(w) || !leave_out_frequent(w) || !make_anchors(w))
        return;
    for (int pass = 0; run_pass(w, &w->rules->passes[pass]) && pass == 0 && needs_second_pass(w);
         pass++) {
        warp_sync(w->c);
        sort_items(w, w->anchors, w->result.anchor_count);
    }
}

/* In words of 8 bytes. */
DEVICE void write_answer(const work *w, GLOBAL uint64_t *out) {
    EACH_LANE (i, 2 * w->result.anchor_count)
        out[i] = ((GLOBAL const uint64_t *)w->anchors)[i];
    out += 2 * (uint64_t)w->result.anchor_count;
    EACH_LANE (i, w->result.chain_count)
        out[i] = w->chains[i].value;
    out += w->result.chain_count;
    EACH_LANE (i, w->result.seed_count)
        out[i] = w->stayed[i];
}

#endif
