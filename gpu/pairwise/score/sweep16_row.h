/* The row of sweep16.h: Gotoh's recurrence for two pairs at once, in the two halves of each
 * register.
 *
 * The limit is the integer pipe, which runs every maximum and every byte permute. Plain sums and
 * multiplications can run beside it on another pipe. Each trick here takes work off that one pipe.
 *
 * 1. Keep the offers. For each column a lane keeps not H, but the two scores that the cell below
 *    will choose from: the diagonal step, with its substitution score already added, and the
 *    deletion. H is then a single three-way maximum, and two cells take four instructions on the
 *    integer pipe, where row.h takes five. The additions belong to the next row, so the compiler
 *    cannot fuse them back into its maximums.
 *
 * 2. Open both gaps at once (local mode). If insertions and deletions cost the same, H less the
 *    cost of a gap's first symbol serves both. Only that lowered H is kept. The diagonal step
 *    needs the true one, so every score in the profile is raised by the same cost.
 *
 * 3. Fold the extensions away (other modes, with one gap piece). A cell holds
 *    H + row * the deletion's extend + column * the insertion's extend. Moving one cell along a gap
 *    then leaves the value as it is, so extending costs no instruction. A diagonal step gains both
 *    extends, which the profile includes. The true score is recovered only at the end.
 *
 * 4. Let scores carry their column (local mode). A key is score * 64 + (63 - column), so the
 *    greatest key of a row tells both its best score and the first column that has it: 50 in
 *    column 7 is 3,256. Scores below 1,024 leave room for that in 16 bits. Higher ones get a word
 *    for each pair. A screen wants no column, and takes the scores as they are. */
#ifndef GPU_PAIRWISE_SCORE_SWEEP16_ROW_H
#define GPU_PAIRWISE_SCORE_SWEEP16_ROW_H

#include "gpu/pairwise/row.h"

#define KEY_MASK ((1U << GPU_KEY_BITS) - 1) /* the column's bits */

/* Each cell must wait for the result of the one on its left. Left to itself, the assembler puts all
 * of those dependent instructions first, so that the warp idles between them, and the independent
 * ones after. So a row is cut into stretches of columns that it may not mix, and each stretch is
 * given the diagonal steps of the one before, to fill its waits. */
#define STRETCH GPU_BLOCK

typedef struct sweep16_lane {
    scores diagonal[GPU_MAX_COLUMNS], deletion[2][GPU_MAX_COLUMNS];
} sweep16_lane;

DEVICE bool is_local(variant v) {
    return v.ends == GPU_ENDS_LOCAL;
}

/* What tricks 2 and 3 add to each score of the profile. */
DEVICE uint32_t sweep16_bias(const context *c, variant v) {
    const gpu_gap deletion = c->params->deletion[0];
    return (uint32_t)(deletion.extend +
                      (is_local(v) ? deletion.open : c->params->insertion[0].extend));
}

/* Gap costs as negative numbers, in both halves, so that adding one pays it. */
typedef struct sweep16_costs {
    /* Local: the cost of a gap's first symbol and of each next one, for each piece. first[1] is
     * added to an H that has paid first[0], so if the pieces begin at 6 and 25, it is -19. */
    scores first[2], next[2];
    scores open_deletion, open_insertion; /* folded */
    scores lift;
    /* A power of two that is known only at run time. The compiler would turn a known one into a
     * shift, on the integer pipe, where a multiplication runs on the other. */
    uint32_t key_scale;
} sweep16_costs;

/* Registers lie in two banks, and an instruction stalls if too many of its operands share one.
 * Nearly every instruction of a local row reads a cost. CUDA has no way to choose a register, but a
 * vector load fills consecutive ones, which alternate between the banks. So the costs take a trip
 * through memory, in the order that was measured to be best. That gains up to a tenth. */
DEVICE void spread_costs(variant v, sweep16_costs *cost) {
    const four_words stored = {{cost->first[0], v.screens ? cost->next[0] : 0,
                                v.screens ? cost->next[0] : cost->key_scale, cost->next[0]}};
    const four_words loaded = *(const four_words *)in_memory(&stored);
    cost->first[0] = loaded.w[0];
    cost->key_scale = loaded.w[2];
    cost->next[0] = loaded.w[v.screens ? 1 : 3];
    if (v.pieces == 1)
        return;
    const word_pair second_stored = pair_of(cost->next[1], cost->first[1]);
    const word_pair second = *(const word_pair *)in_memory(&second_stored);
    cost->next[1] = second.x;
    cost->first[1] = second.y;
}

DEVICE sweep16_costs sweep16_costs_of(const context *c, variant v) {
    sweep16_costs cost;
    UNROLL
    for (int i = 0, paid = 0; i < 2; i++) {
        const gpu_gap gap = c->params->deletion[i];
        cost.first[i] = scores_splat(v, paid - gap.open - gap.extend);
        cost.next[i] = scores_splat(v, -gap.extend);
        paid = gap.open + gap.extend;
    }
    cost.open_deletion = scores_splat(v, -c->params->deletion[0].open);
    cost.open_insertion = scores_splat(v, -c->params->insertion[0].open);
    cost.lift = scores_splat(v, -c->params->lift);
    cost.key_scale = c->params->key_scale << (v.keyed ? 0 : 16 - GPU_KEY_BITS);
    if (is_local(v))
        spread_costs(v, &cost);
    return cost;
}

/* Returns H in column k, and replaces `left` with what the cell passes on. */
DEVICE scores sweep16_cell(variant v, const sweep16_costs *cost, sweep16_lane *lane, int k,
                           edge *left) {
    if (!is_local(v)) {
        left->h = scores_max3(v, lane->diagonal[k], lane->deletion[0][k], left->f[0]);
        lane->deletion[0][k] =
            scores_add_max(v, left->h, cost->open_deletion, lane->deletion[0][k]);
        left->f[0] = scores_add_max(v, left->h, cost->open_insertion, left->f[0]);
        return left->h;
    }
    const scores nearer = v.pieces == 2
                              ? scores_max3(v, lane->diagonal[k], lane->deletion[1][k], left->f[1])
                              : lane->diagonal[k];
    /* In half precision a sum can stop at 0, and a maximum cannot. So the deletion is the floor. */
    const scores h = v.is_half ? scores_max3(v, nearer, lane->deletion[0][k], left->f[0])
                               : max3_zero_16x2(nearer, lane->deletion[0][k], left->f[0]);
    left->h = scores_add(v, h, cost->first[0]);
    UNROLL
    for (int i = 0; i < v.pieces; i++) {
        const scores opened = i == 0 ? left->h : scores_add(v, left->h, cost->first[1]);
        lane->deletion[i][k] =
            v.is_half ? scores_add_max_zero(v, lane->deletion[i][k], cost->next[i], opened)
                      : scores_add_max(v, lane->deletion[i][k], cost->next[i], opened);
        left->f[i] = scores_add_max(v, left->f[i], cost->next[i], opened);
    }
    return h;
}

/* Both keys are in x if they fit 16 bits. Else each word has one, with the score in its high half.
 */
DEVICE word_pair keys_of(variant v, const sweep16_costs *cost, scores h, int k) {
    const uint32_t place = KEY_MASK - (uint32_t)k;
    if (v.screens)
        return pair_of(h, 0);
    return pair_of(h * cost->key_scale + (v.keyed ? EACH_HALF * place : place),
                   permute(h, place, LOW_OF_B_HIGH_OF_A));
}

DEVICE word_pair best_keys(variant v, word_pair a, word_pair b, word_pair c) {
    if (v.screens || (v.keyed && v.is_half))
        return pair_of(scores_max3(v, a.x, b.x, c.x), 0);
    return v.keyed ? pair_of(max3_u16x2(a.x, b.x, c.x), 0)
                   : pair_of((uint32_t)max3_32((int)a.x, (int)b.x, (int)c.x),
                             (uint32_t)max3_32((int)a.y, (int)b.y, (int)c.y));
}

/* Before column k. It makes the compiler finish what the stretch owes, and move nothing across. */
DEVICE void end_stretch(variant v, sweep16_lane *lane, int k, word_pair *best, edge *left) {
    UNROLL
    for (int done = k - STRETCH; done < k; done++) {
        if (done >= STRETCH)
            lane->diagonal[done - STRETCH] = computed_here(lane->diagonal[done - STRETCH]);
        lane->deletion[0][done] = computed_here(lane->deletion[0][done]);
    }
    if (is_local(v))
        best->x = computed_here(best->x);
    left->h = computed_here(left->h);
    schedule_barrier();
}

/* Replaces `left`, H and the insertion that it offers, with the lane's right edge. The profiles are
 * those of the next row. If local, it returns the best keys of the row, or `best`. */
DEVICE word_pair sweep16_row(variant v, const sweep16_costs *cost,
                             LOCAL const word_pair *first_profile,
                             LOCAL const word_pair *second_profile, sweep16_lane *lane, edge *left,
                             word_pair best) {
    word_pair earlier_keys = pair_of(0, 0);
    word_pair blocks[2][GPU_MAX_BLOCKS];
    scores on_left[GPU_MAX_COLUMNS];
    UNROLL
    for (int k = 0; k < v.columns + STRETCH; k++) {
        if (k < v.columns) {
            if (k > 0 && k % STRETCH == 0)
                end_stretch(v, lane, k, &best, left);
            if (k % GPU_BLOCK == 0) {
                blocks[0][k / GPU_BLOCK] = first_profile[(size_t)k / GPU_BLOCK * profile_lanes(v)];
                blocks[1][k / GPU_BLOCK] = second_profile[(size_t)k / GPU_BLOCK * profile_lanes(v)];
            }
            on_left[k] = left->h;
            const word_pair keys = keys_of(v, cost, sweep16_cell(v, cost, lane, k, left), k);
            if (is_local(v) && k % 2 == 1)
                best = best_keys(v, best, earlier_keys, keys);
            earlier_keys = keys;
        }
        const int late = k - STRETCH;
        if (late >= 0)
            lane->diagonal[late] = scores_step(v, on_left[late], blocks[0][late / GPU_BLOCK],
                                               blocks[1][late / GPU_BLOCK], late, cost->lift);
    }
    return best;
}

#endif
