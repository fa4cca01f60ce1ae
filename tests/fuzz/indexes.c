/* The checking of indexes. Each three bytes of the input damage a small index of either kind. If it
 * is accepted all the same, a read from its text is looked up in it, which must stay inside its
 * arrays. */
#include "check/small_index.h"
#include "check/small_minimizers.h"
#include "fuzz.h"

#include <glib.h>

#define READ_BASES 80

typedef struct region {
    const void *data;
    size_t bytes;
} region;

static const alnplug_plugin *ref;
static alnplug_instance *instance;

static void *allocate(void *blocks, uint64_t bytes) {
    void *block = g_malloc(bytes);
    g_ptr_array_add(blocks, block);
    return block;
}

/* A second call undoes it. */
static void damage(const region *regions, size_t count, const uint8_t *data, size_t size) {
    for (; size >= 3; data += 3, size -= 3) {
        const region r = regions[(data[0] >> 3) % count];
        if (r.bytes > 0)
            ((uint8_t *)r.data)[(size_t)(data[1] << 8 | data[2]) % r.bytes] ^=
                (uint8_t)(1 << (data[0] & 7));
    }
}

static void try_index(const char *extension, const void *index, const uint8_t *text,
                      alnplug_batch batch) {
    const alnplug_index_table *table = ref->extension(extension, 1);
    if (table->register_index(instance, index, NULL) != ALNPLUG_OK)
        return;
    const alnplug_pool pool = {sizeof pool, ALNPLUG_BYTES, text, READ_BASES, .letters = "ACGT"};
    const alnplug_minimap2_chain_job job = {.read.length =
                                                READ_BASES}; /* a seed's job is its head */
    alnplug_minimap2_chain_hit hit;
    g_autoptr(GPtrArray) blocks = g_ptr_array_new_with_free_func(g_free);
    batch = (alnplug_batch){sizeof batch, batch.operation, batch.params, &pool, NULL, &job, &hit, 1,
                            sizeof job,   sizeof hit,      blocks};
    alnplug_completion done = {.size = sizeof done};
    alnplug_ticket ticket;
    if (ref->submit(instance, &batch, &ticket, NULL) == ALNPLUG_OK)
        REQUIRE(ref->poll(instance, ticket, ALNPLUG_FOREVER, &done, NULL) == ALNPLUG_OK);
    REQUIRE(table->drop_index(instance, index, NULL) == ALNPLUG_OK);
}

static void fuzz_bwa(const uint8_t *data, size_t size) {
    static small_index *genome;
    genome = genome != NULL ? genome : small_index_new(&(rng){1}, 300, 4);
    alnplug_bwa_index *in = &genome->index;
    const region regions[] = {{in->bwt, 4 * in->bwt_words},
                              {in->samples, 8 * in->sample_count},
                              {in->totals, sizeof in->totals},
                              {&in->primary, sizeof in->primary},
                              {&in->sample_interval, sizeof in->sample_interval}};
    const alnplug_bwa_seed_params params = {sizeof params, 0, in->bwt, 19, 28, 10, 2, 20};
    damage(regions, G_N_ELEMENTS(regions), data, size);
    try_index(ALNPLUG_BWA_SEED_NAME, in, genome->text,
              (alnplug_batch){.operation = ALNPLUG_BWA_SEED, .params = &params});
    damage(regions, G_N_ELEMENTS(regions), data, size);
}

static void fuzz_minimap2(const uint8_t *data, size_t size) {
    static small_minimizers *genome;
    genome = genome != NULL ? genome
                            : small_minimizers_new(&(rng){1}, READ_BASES,
                                                   (alnplug_minimap2_index){.k = 5, .w = 3});
    alnplug_minimap2_index *in = &genome->index;
    const alnplug_minimizer_bucket *b = in->buckets;
    const region regions[] = {{b->states, b->slot_count / 4},
                              {b->keys, 8UL * b->slot_count},
                              {b->values, 8UL * b->slot_count},
                              {b->places, 8UL * b->place_count},
                              {genome->targets, sizeof genome->targets},
                              {&in->flags, 3 * sizeof in->flags}}; /* with k and w */
    const alnplug_minimap2_chain_params params = {
        sizeof params,
        ALNPLUG_CHAIN_NO_DIAGONAL,
        b,
        .max_count = 20,
        .gap_cost = 0.1F,
        .max_skip = 25,
        .passes = {{ALNPLUG_CHAIN_SCAN, 500, 500, 0, 50, 50},
                   {ALNPLUG_CHAIN_RANGE, 500, 500, 50, 500, 50}}};
    damage(regions, G_N_ELEMENTS(regions), data, size);
    try_index(ALNPLUG_MINIMAP2_CHAIN_NAME, in, genome->text,
              (alnplug_batch){.operation = ALNPLUG_MINIMAP2_CHAIN, .params = &params});
    damage(regions, G_N_ELEMENTS(regions), data, size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (ref == NULL) {
        ref = alnplug_entry(ALNPLUG_ABI_VERSION);
        REQUIRE(ref->init(&(alnplug_config){sizeof(alnplug_config), 0, "threads=0", allocate},
                          &instance, NULL) == ALNPLUG_OK);
    }
    if (size > 0)
        (data[0] % 2 == 0 ? fuzz_bwa : fuzz_minimap2)(data + 1, size - 1);
    return 0;
}
