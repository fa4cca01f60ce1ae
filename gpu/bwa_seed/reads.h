/* The two kernels. Nearly every step waits for a block of the index from a random place, so they
 * keep as many loads under way as they can: each turn of a loop is one step for every lane,
 * whatever that lane is at. */
#ifndef GPU_BWA_SEED_READS_H
#define GPU_BWA_SEED_READS_H

#include "rank.h"

/* One lane's read must not hold up the launch. It gets so many steps. */
#define MOST_STEPS(length) (32768 + 64 * (length))

#define IN_SCRATCH(c, type, part) ((GLOBAL type *)((c)->scratch + (c)->params->part))
#define COUNTERS(c) ((GLOBAL gpu_seed_counters *)(c)->scratch)

DEVICE void list_seed(const context *c, found_seed seed, int length, gpu_seed_result *result) {
    const uint32_t place = shared_add(&COUNTERS(c)->seeds, 1),
                   positions = positions_of(&c->params->rules, seed.count);
    if (place >= c->params->seed_room ||
        (uint64_t)result->position_count + positions > SEED_MOST_POSITIONS(length)) {
        result->is_declined = true;
        return;
    }
    const listed_seed listed = {seed, result->last_seed, result->position_count};
    IN_SCRATCH(c, listed_seed, seeds)[place] = listed;
    result->last_seed = place;
    result->seed_count++;
    result->position_count += positions;
}

DEVICE uint32_t lines_of(const gpu_seed_result *result) {
    return (result->seed_count * FOUND_SEED_WORDS + result->position_count + GPU_SEED_LINE_WORDS -
            1) /
           GPU_SEED_LINE_WORDS;
}

DEVICE gpu_seed_result search_read(const context *c, gpu_seed_job job) {
    const gpu_seed_params *p = c->params;
    GLOBAL const uint8_t *read = IN_SCRATCH(c, uint8_t, input) + job.letters;
    gpu_seed_result result = {false, NO_SEED, 0, 0, 0};
    search s;
    search_begin(&s, &p->shape, &p->rules, job.length);
    for (int steps = 0; s.phase != SEARCH_DONE && !result.is_declined; steps++) {
        const int letter = search_letter(&s, read);
        match next = {0, 0, 0};
        if (letter != SEARCH_BLOCKED)
            next = match_grown(
                &p->shape, s.match, letter, ranks_before(c->index, &p->shape, s.match.row, letter),
                ranks_before(c->index, &p->shape, s.match.row + s.match.count, letter));
        if (letter != SEARCH_BLOCKED && next.count >= s.least) {
            s.match = next;
            s.at += search_direction(&s);
        } else {
            const found_seed seed = search_turn(&s, &p->shape, &p->rules, next);
            if (seed.count > 0)
                list_seed(c, seed, job.length, &result);
        }
        result.is_declined |= steps > MOST_STEPS(job.length);
    }
    return result;
}

/* A lane does a read. */
DEVICE void search_reads(const context *c) {
    const gpu_seed_params *p = c->params;
    for (uint32_t first; (first = warp_take(c, &COUNTERS(c)->searched, GPU_WARP)) < p->job_count;) {
        const uint32_t index = first + (uint32_t)warp_lane();
        if (index >= p->job_count)
            continue;
        gpu_seed_result result = search_read(c, IN_SCRATCH(c, gpu_seed_job, jobs)[index]);
        if (!result.is_declined)
            result.output =
                GPU_SEED_LINE_WORDS * ((uint64_t)p->first_line +
                                       shared_add(&COUNTERS(c)->output_lines, lines_of(&result)));
        IN_SCRATCH(c, gpu_seed_result, results)[index] = result;
    }
}

DEVICE void copy_seeds(const context *c, const gpu_seed_result *result, GLOBAL found_seed *out) {
    uint32_t place = result->last_seed;
    for (uint32_t i = result->seed_count; i-- > 0;) {
        listed_seed listed = IN_SCRATCH(c, listed_seed, seeds)[place];
        listed.seed.row = listed.first_position;
        if (i % GPU_WARP == (uint32_t)warp_lane())
            out[i] = listed.seed;
        place = listed.previous;
    }
}

/* The lane takes every 32nd position, from the last down. From its row it walks to one whose
 * position is known, and adds the steps. False if a walk is too long. */
DEVICE bool find_positions(const context *c, const gpu_seed_result *result, GLOBAL uint64_t *out) {
    const gpu_seed_params *p = c->params;
    GLOBAL const listed_seed *seeds = IN_SCRATCH(c, listed_seed, seeds);
    uint32_t place = result->last_seed, steps = 0;
    uint64_t row = 0;
    for (int at = (int)result->position_count - 1 - warp_lane();
         at >= 0 && steps < FM_LONGEST_WALK;) {
        if (steps == 0) {
            while ((uint32_t)at < seeds[place].first_position)
                place = seeds[place].previous;
            const listed_seed own = seeds[place];
            row = own.seed.row + ((uint32_t)at - own.first_position) *
                                     (own.seed.count / positions_of(&p->rules, own.seed.count));
        }
        const uint64_t sample = row >> p->shape.sample_bits;
        if (row != p->shape.primary && row != sample << p->shape.sample_bits) {
            row = row_before(c->index, &p->shape, row);
            steps++;
        } else {
            out[at] = steps + (row == p->shape.primary || sample == 0
                                   ? 0
                                   : resident_word(c->index, p->samples / 8 + sample - 1));
            at -= GPU_WARP;
            steps = 0;
        }
    }
    return steps == 0;
}

/* A warp does a read. One whose output has no room is declined, until the host gives more. */
DEVICE void locate_reads(const context *c) {
    const gpu_seed_params *p = c->params;
    GLOBAL gpu_seed_result *results =
        (GLOBAL gpu_seed_result *)(c->output + sizeof(gpu_seed_counters));
    for (uint32_t index; (index = warp_take(c, &COUNTERS(c)->located, 1)) < p->job_count;) {
        gpu_seed_result result = IN_SCRATCH(c, gpu_seed_result, results)[index];
        GLOBAL uint64_t *out = (GLOBAL uint64_t *)c->output + result.output;
        bool is_whole = !result.is_declined &&
                        result.output / GPU_SEED_LINE_WORDS + lines_of(&result) <= p->output_lines;
        if (is_whole) {
            copy_seeds(c, &result, (GLOBAL found_seed *)out);
            is_whole =
                find_positions(c, &result, out + (uint64_t)result.seed_count * FOUND_SEED_WORDS);
        }
        result.is_declined = warp_ballot(c, !is_whole) != 0;
        if (warp_lane() == 0)
            results[index] = result;
    }
}

#endif
