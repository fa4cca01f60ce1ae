/* One read, by the steps of gpu/minimap2_chain, with the host's own index and memory. */
#include "gpu/warp/warp_single.h"

#define HAS_STEP_LIMIT false
#define HAS_OWN_VISIT

#include "cpu_kernel.h"
#include "cpu_visit.h"
#include "gpu/minimap2_chain/chains.h"
#include "runtime/message.h"

#define LOOK_AHEAD 12 /* minimizers between asking for a line of memory and using it */

enum { BUFFER_LETTERS = BLOCKS, BUFFER_OWN };

struct context {
    const alnplug_minimap2_index *index;
    workspace *space;
    bool *lacks_memory;
};

DEVICE uint8_t *take_block(const context *c, int number, uint64_t bytes) {
    if (bytes > (uint64_t)c->space->budget)
        return NULL;
    uint8_t *block = buffer_reserve(&c->space->buffers[number], (int64_t)bytes);
    *c->lacks_memory |= block == NULL;
    return block;
}

/* A bucket's description comes first, then its slot, and then the places. */
DEVICE void look_up_all(const work *w) {
    const alnplug_minimap2_index *index = w->c->index;
    const item *minimizers = w->minimizers;
    const int count = w->minimizer_count;
    for (int i = -2 * LOOK_AHEAD; i < count; i++) {
        if (i + 2 * LOOK_AHEAD < count)
            __builtin_prefetch(bucket_of(index, minimizers[i + 2 * LOOK_AHEAD].key >> 8));
        if (i + LOOK_AHEAD >= 0 && i + LOOK_AHEAD < count) {
            const uint64_t hash = minimizers[i + LOOK_AHEAD].key >> 8;
            const alnplug_minimizer_bucket *b = bucket_of(index, hash);
            const uint32_t slot = (uint32_t)(hash >> index->bucket_bits) & (b->slot_count - 1);
            if (b->slot_count > 0) {
                __builtin_prefetch(b->states + slot / 16);
                __builtin_prefetch(b->keys + slot);
                __builtin_prefetch(b->values + slot);
            }
        }
        if (i >= 0) {
            const uint64_t *places = NULL;
            const uint32_t found = find_places(index, minimizers[i].key >> 8, &places);
            w->seeds[i] = (seed){found == 1 ? *places : (uintptr_t)places, found, 0};
            __builtin_prefetch(places);
        }
    }
}

DEVICE uint64_t place_at(const context *c, uint64_t where, uint32_t index) {
    (void)c;
    return ((const uint64_t *)(uintptr_t)where)[index]; /* NOLINT(performance-no-int-to-ptr) */
}

DEVICE uint64_t target_at(const context *c, uint32_t index) {
    return (uint64_t)c->index->targets[index].name_rank << 32 | c->index->targets[index].length;
}

alnplug_status FOR_ISA(chain_job)(workspace *space, task *t, uint64_t index,
                                  const alnplug_minimap2_chain_job *job, alnplug_message *message) {
    const chain_request *r = chain_request_of(t);
    bool lacks_memory = false;
    const context c = {minimizers_of(t), space, &lacks_memory};
    uint8_t *letters = take_block(&c, BUFFER_LETTERS, job->read.length);
    work w = new_work(&c, &r->rules, (uint32_t *)take_block(&c, BUFFER_OWN, CHAIN_LOCAL_BYTES),
                      letters, (int)job->read.length);
    w.name_rank = job->name_rank;
    if (letters != NULL && w.own != NULL) {
        pool_letters(&r->reads, job->read, letters);
        chain_read(&w);
    } else {
        fails(&w, CHAIN_TOO_LARGE);
    }
    if (lacks_memory)
        return FAIL_MEMORY(message, "a read's chains");
    uint64_t *words;
    TRY(chain_answer(t, index, w.result, &words, message));
    if (words != NULL)
        write_answer(&w, words);
    return ALNPLUG_OK;
}
