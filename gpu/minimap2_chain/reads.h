/* The kernel. A warp does a read, from its bases to its chains, and then takes the next. How much
 * memory a read needs shows only on the way, so the warps take blocks from one arena. */
#ifndef GPU_MINIMAP2_CHAIN_READS_H
#define GPU_MINIMAP2_CHAIN_READS_H

#include "context.h"

#include "chains.h"

#define COUNTERS(c) ((GLOBAL gpu_chain_counters *)(c)->scratch)

DEVICE uint32_t lines_for(uint64_t bytes) {
    return (uint32_t)((bytes + CHAIN_LINE_BYTES - 1) / CHAIN_LINE_BYTES);
}

/* The count is looked at first, so that a request that cannot succeed leaves room for smaller ones.
 */
DEVICE GLOBAL uint8_t *take_block(const context *c, int number, uint64_t bytes) {
    held_block *block = &c->blocks[number];
    GLOBAL uint32_t *taken = &COUNTERS(c)->arena_lines;
    const uint64_t lines = lines_for(bytes), room = c->params->arena_lines;
    if (lines > block->lines) {
        if (warp_take(c, taken, 0) + lines > room)
            return 0;
        const uint32_t line = warp_take(c, taken, (uint32_t)lines);
        if (line + lines > room)
            return 0;
        block->line = line;
        block->lines = (uint32_t)lines;
    }
    return c->scratch + c->params->arena + (uint64_t)block->line * CHAIN_LINE_BYTES;
}

DEVICE seed look_up(const context *c, uint64_t hash) {
    const int bits = c->params->rules.bucket_bits;
    const uint64_t bucket = hash & ((1U << bits) - 1), rest = hash >> bits,
                   slots = resident_word(c->index, 2 * bucket),
                   slot_count = resident_word(c->index, 2 * bucket + 1);
    seed found = {0, 0, 0};
    for (uint64_t slot = rest, stride = 1; slot_count > 0; slot += stride++) {
        const uint64_t at = slots + 2 * (slot & (slot_count - 1)),
                       key = resident_word(c->index, at);
        if (key >> 1 == rest) {
            const uint64_t value = resident_word(c->index, at + 1);
            found.count = key & 1 ? 1 : (uint32_t)value;
            found.where = slots + 2 * slot_count + (value >> 32);
            if (found.count == 1)
                found.where = key & 1 ? value : resident_word(c->index, found.where);
        }
        if (key >> 1 == rest || key == CHAIN_EMPTY_KEY)
            break;
    }
    return found;
}

DEVICE void look_up_all(const work *w) {
    EACH_LANE (i, w->minimizer_count)
        w->seeds[i] = look_up(w->c, w->minimizers[i].key >> 8);
}

DEVICE uint64_t place_at(const context *c, uint64_t where, uint32_t index) {
    return resident_word(c->index, where + index);
}

DEVICE uint64_t target_at(const context *c, uint32_t index) {
    return resident_word(c->index, ((uint64_t)2 << c->params->rules.bucket_bits) + index);
}

/* An answer that finds no room is declined, until the host gives more. */
DEVICE void deliver(work *w) {
    const context *c = w->c;
    const uint32_t lines = lines_for(8 * CHAIN_ANSWER_WORDS(w->result));
    w->result.line = c->params->first_line + warp_take(c, &COUNTERS(c)->output_lines, lines);
    if ((uint64_t)w->result.line + lines > c->params->output_lines)
        fails(w, CHAIN_TOO_LARGE);
    else
        write_answer(w,
                     (GLOBAL uint64_t *)(c->output + (uint64_t)w->result.line * CHAIN_LINE_BYTES));
}

DEVICE void chain_all(const context *c) {
    const gpu_chain_params *p = c->params;
    GLOBAL chain_result *results = (GLOBAL chain_result *)(c->output + sizeof(gpu_chain_counters));
    for (uint32_t index; (index = warp_take(c, &COUNTERS(c)->taken, 1)) < p->job_count;) {
        const gpu_chain_job job = ((GLOBAL const gpu_chain_job *)(c->scratch + p->jobs))[index];
        work w = new_work(c, &p->rules, c->own, c->scratch + p->input + job.letters, job.length);
        w.name_rank = job.name_rank;
        w.steps = p->most_steps;
        chain_read(&w);
        if (w.result.outcome == CHAIN_DONE)
            deliver(&w);
        if (IS_LEADER)
            results[index] = w.result;
        warp_sync(c);
    }
}

#endif
