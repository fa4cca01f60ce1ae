/* Thousands of rows walk back through the text together, a step each in every pass. Those that
 * reach a sampled row drop out. No branch depends on the index, so the loads overlap. */
#include "cpu_rank.h"

#define AHEAD 32 /* walks, whose blocks are asked for */

DEVICE uint64_t row_before(const cpu_index *index, uint64_t row) {
    const uint64_t place = place_of_row(&index->shape, row);
    const int letter = fm_base(index->bwt, place);
    return index->shape.first[letter] +
           ranks_in(index, place / FM_BLOCK_BASES, place % FM_BLOCK_BASES, letter).same;
}

/* Moves the walks that have arrived to `arrived`, and returns how many. If it `steps`, each takes a
 * step first. */
DEVICE size_t sift(const cpu_index *index, walk *walks, size_t count, bool steps, walk *arrived) {
    const uint64_t unsampled = ((uint64_t)1 << index->shape.sample_bits) - 1;
    size_t staying = 0;
    for (size_t i = 0; i < count; i++) {
        walk w = walks[i];
        if (steps) {
            /* Near the end, those are the first of the next pass. */
            const size_t ahead = i + AHEAD < count ? i + AHEAD
                                 : count > AHEAD   ? i + AHEAD - count
                                                   : i;
            prefetch_block(index, place_of_row(&index->shape, walks[ahead].row) / FM_BLOCK_BASES);
            w.row = row_before(index, w.row);
        }
        arrived[i - staying] = walks[staying] = w;
        staying += ((w.row & unsampled) != 0) & (w.row != index->shape.primary);
    }
    return count - staying;
}

DEVICE void finish(const cpu_index *index, const walk *arrived, size_t count, uint64_t steps) {
    const uint32_t bits = index->shape.sample_bits;
    for (size_t i = 0; i < count; i++) {
        const uint64_t row = arrived[i].row;
        const bool is_first = row == index->shape.primary || row == 0;
        *arrived[i].position = steps + (is_first ? 0 : word_at(index->samples, (row >> bits) - 1));
    }
}

bool FOR_ISA(seed_locate)(const cpu_index *index, walk *walks, walk *spare, size_t count) {
    for (uint64_t steps = 0; count > 0 && steps <= FM_LONGEST_WALK; steps++) {
        const size_t arrived = steps == 0 ? sift(index, walks, count, false, spare)
                                          : sift(index, walks, count, true, spare);
        finish(index, spare, arrived, steps);
        count -= arrived;
    }
    for (size_t i = 0; i < count; i++)
        *walks[i].position = NO_POSITION;
    return count == 0;
}
