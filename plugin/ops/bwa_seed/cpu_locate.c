/* Thousands of rows walk back through the text together, a step each in every pass. Those that
 * reach a sampled row drop out. No branch depends on the index, so the loads overlap. */
#include "cpu_rank.h"

#define AHEAD 32 /* walks, whose blocks are asked for */

/* Moves the walks that have arrived to `arrived`, and returns how many. If it `steps`, each takes a
 * step first. The fields go one by one, since a wide copy would wait for the narrow stores. */
DEVICE size_t sift(const cpu_index *restrict index, walk *restrict walks, size_t count, bool steps,
                   walk *restrict arrived) {
    const uint64_t unsampled = ((uint64_t)1 << index->shape.sample_bits) - 1;
    size_t staying = 0, ahead = count > AHEAD ? AHEAD : 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t row = walks[i].row, *position = walks[i].position;
        if (steps) {
            prefetch_block(index, place_of_row(&index->shape, walks[ahead].row) / FM_BLOCK_BASES);
            ahead = ahead + 1 < count ? ahead + 1 : 0; /* then the first of the next pass */
            row = row_before(index, row);
        }
        arrived[i - staying].row = walks[staying].row = row;
        arrived[i - staying].position = walks[staying].position = position;
        staying += ((row & unsampled) != 0) & (row != index->shape.primary);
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
