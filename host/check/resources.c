/* Tests of options, memory, registered pools and hooks. */
#include "conformance.h"

#include <sys/mman.h>

#define MOST_BLOCKS 64
#define MOST_PARTS 4096

static bool options(conformance *e, const test *self) {
    (void)self;
    const char *wrong[] = {"no_such_option=1", "threads=many"};
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++) {
        const alnplug_config config = {sizeof config, 0, wrong[i], NULL};
        alnplug_instance *instance;
        alnplug_message message = {""};
        PASSES(conformance_expect(e, e->table->init(&config, &instance, &message), ALNPLUG_INVALID,
                                  wrong[i], &message));
    }
    const char *right[] = {"threads=0", "threads=3,memory=64M,device=0", "device=all",
                           "threads=1,threads=0,"};
    for (size_t i = 0; i < G_N_ELEMENTS(right); i++) {
        PASSES(conformance_restart(e, right[i]));
        g_autoptr(random_batch) t = conformance_batch(
            e, (recipe){.jobs = 30, .longest_query = 100, .longest_target = 100}, 0);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* Many jobs, many targets, and single jobs, each larger than the budget. */
static bool small_memory(conformance *e, const test *self) {
    (void)self;
    const recipe recipes[] = {
        {.jobs = 3000, .longest_query = 30, .longest_target = 50},
        {.always = ALNPLUG_HAS_SEARCH,
         .jobs = 24,
         .longest_query = 12,
         .longest_target = 30000,
         .is_long = true},
        {.always = ALNPLUG_HAS_CIGAR,
         .jobs = 3,
         .longest_query = 1500,
         .longest_target = 1500,
         .is_long = true},
        {.jobs = 2, .longest_query = 8, .longest_target = 300000, .is_long = true},
    };
    PASSES(conformance_restart(e, "memory=1M"));
    for (size_t i = 0; i < G_N_ELEMENTS(recipes) * (size_t)e->effort; i++) {
        recipe r = recipes[i % G_N_ELEMENTS(recipes)];
        r.always &= e->description.features;
        g_autoptr(random_batch) t = conformance_batch(e, r, 0);
        PASSES(conformance_try(e, t));
    }
    return true;
}

/* The structs that submit copies are spoiled as soon as it returns. */
static bool copied_structs(conformance *e, const test *self) {
    (void)self;
    for (int round = 0; round < 4 * e->effort; round++) {
        g_autoptr(random_batch) t = conformance_batch(
            e, (recipe){.jobs = 30, .longest_query = 100, .longest_target = 100}, 0);
        g_autoptr(attempt) a = attempt_new(t);
        const random_batch kept = *t;
        PASSES(conformance_expect(e, attempt_submit(e, a), ALNPLUG_OK, "submit", &a->message));
        memset(t, 0x7f, sizeof *t);
        memset(&a->batch, 0x7f, sizeof a->batch);
        const alnplug_status status = attempt_poll(e, a, ALNPLUG_FOREVER);
        *t = kept;
        PASSES(conformance_expect(e, status, ALNPLUG_OK, "poll", &a->message) &&
               conformance_compare(e, a));
    }
    return true;
}

static bool cigar_blocks(conformance *e, const test *self) {
    g_autoptr(random_batch) t = conformance_batch(
        e, self->recipe, ALNPLUG_HAS_MIN_SCORE | ALNPLUG_HAS_SEARCH | ALNPLUG_HAS_BAND);
    g_autoptr(attempt) refused = attempt_new(t), a = attempt_new(t);
    refused->refuses_blocks = true;
    PASSES(conformance_expect(e, attempt_run(e, refused), ALNPLUG_OUT_OF_MEMORY,
                              "a batch that gets no block", &refused->message));
    PASSES(
        conformance_expect(e, attempt_run(e, a), ALNPLUG_OK, "the batch after it", &a->message) &&
        conformance_compare(e, a));
    REQUIRE(e, a->block_count <= MOST_BLOCKS, "%d blocks are asked for, for %u jobs",
            a->block_count, t->jobs->len);
    return true;
}

static bool can_register(conformance *e) {
    return !conformance_skips(e,
                              e->table->size < sizeof *e->table ||
                                  e->table->register_pool == NULL || e->table->drop_pool == NULL,
                              "the plugin registers no pools");
}

static bool registered_pools(conformance *e, const test *self) {
    (void)self;
    for (int round = 0; can_register(e) && round < 8 * e->effort; round++) {
        g_autoptr(random_batch) t = conformance_batch(
            e,
            (recipe){
                .jobs = 20, .longest_query = 100, .longest_target = round % 4 == 0 ? 3000 : 150},
            0);
        g_autoptr(attempt) a = attempt_new(t);
        const alnplug_pool *pools[] = {&t->targets.pool, &t->queries.pool};
        const char *alphabet =
            round % 5 == 4 ? "CAX" : t->scoring.alphabet; /* a copy that does not suit */
        for (int i = 0; i <= round % 2; i++)
            PASSES(conformance_expect(
                e, e->table->register_pool(e->instance, pools[i], alphabet, &a->message),
                ALNPLUG_OK, "register_pool", &a->message));
        PASSES(conformance_expect(e, attempt_submit(e, a), ALNPLUG_OK, "submit", &a->message));
        for (int i = 0; i <= round % 2; i++)
            PASSES(conformance_expect(e, e->table->drop_pool(e->instance, pools[i], &a->message),
                                      ALNPLUG_OK, "drop_pool", &a->message));
        PASSES(conformance_expect(e, attempt_poll(e, a, ALNPLUG_FOREVER), ALNPLUG_OK, "poll",
                                  &a->message) &&
               conformance_compare(e, a));
        PASSES(conformance_expect(e, e->table->drop_pool(e->instance, pools[0], &a->message),
                                  ALNPLUG_INVALID, "a second drop_pool", &a->message));
    }
    return true;
}

/* It takes 2 GiB of the device, so it is left to a thorough run. */
static bool huge_pool(conformance *e, const test *self) {
    if (!can_register(e) || conformance_skips(e, e->effort < 5, "it needs --effort 5"))
        return true;
    random_batch *t = NULL;
    do {
        g_clear_pointer(&t, random_batch_free);
        t = conformance_batch(e, self->recipe,
                              ALNPLUG_HAS_MATRIX | ALNPLUG_HAS_SEARCH | ALNPLUG_HAS_CIGAR);
    } while (t->targets.pool.encoding < ALNPLUG_2BIT_LOW);
    const size_t before = ((size_t)1 << 30) - 100,
                 bytes = before + (t->targets.pool.length + 3) / 4;
    uint8_t *space = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(e, space != MAP_FAILED, "the test cannot map 1 GiB of address space");
    memcpy(space + before, t->targets.pool.data, bytes - before);
    alnplug_pool wide = t->targets.pool;
    wide.data = space;
    wide.length += 4 * before;
    t->batch.targets = &wide;
    for (guint i = 0; i < t->jobs->len; i++)
        g_array_index(t->jobs, alnplug_align_job, i).target.offset += 4 * before;
    alnplug_message message = {""};
    PASSES(conformance_expect(e, e->table->register_pool(e->instance, &wide, NULL, &message),
                              ALNPLUG_OK, "register_pool past 2^32 symbols", &message) &&
           conformance_try(e, t));
    PASSES(conformance_expect(e, e->table->drop_pool(e->instance, &wide, &message), ALNPLUG_OK,
                              "drop_pool", &message));
    random_batch_free(t);
    return munmap(space, bytes) == 0;
}

typedef struct observer {
    conformance *conformance;
    gint reports, scores;
    uint32_t next_stage[MOST_PARTS];
} observer;

static void on_times(void *context, const alnplug_times *times) {
    observer *o = context;
    g_atomic_int_inc(&o->reports);
    if (times->size < sizeof *times || !(times->stage_seconds[ALNPLUG_STAGE_SCORE] >= 0) ||
        times->batch_context == NULL)
        conformance_fail(o->conformance,
                         "the times lack their size, their score stage or their batch's context");
}

static void on_stage(void *context, const alnplug_stage_end *end) {
    observer *o = context;
    uint32_t *next = &o->next_stage[end->part % MOST_PARTS];
    const bool repeats = *next == ALNPLUG_STAGE_DELIVER && end->stage >= ALNPLUG_STAGE_TRACE;
    if ((end->stage < *next && !repeats) || end->status != ALNPLUG_OK)
        conformance_fail(o->conformance, "stage %u ends with status %d after stage %u", end->stage,
                         end->status, *next - 1);
    *next = end->stage + 1;
    g_atomic_int_add(&o->scores, end->stage == ALNPLUG_STAGE_SCORE);
}

static bool timing(conformance *e, const test *self) {
    const alnplug_timing *extension = extension_of(e->table, ALNPLUG_TIMING_NAME);
    if (conformance_skips(e, extension == NULL, "the plugin lacks the extension"))
        return true;
    for (int round = 0; round < 4; round++) {
        g_autoptr(random_batch) t = conformance_batch(e, self->recipe, ALNPLUG_HAS_SEARCH);
        g_autoptr(attempt) a = attempt_new(t);
        g_autofree observer *o = g_new0(observer, 1);
        o->conformance = e;
        const alnplug_hooks hooks = {sizeof hooks, 0, o, round & 1 ? NULL : on_times,
                                     round & 2 ? NULL : on_stage};
        PASSES(conformance_expect(
            e, extension->set_hooks(e->instance, round < 3 ? &hooks : NULL, &a->message),
            ALNPLUG_OK, "set_hooks", &a->message));
        PASSES(conformance_expect(e, attempt_submit(e, a), ALNPLUG_OK, "submit", &a->message));
        PASSES(conformance_expect(e, extension->barrier(e->instance, &a->message), ALNPLUG_OK,
                                  "barrier", &a->message));
        PASSES(conformance_expect(e, attempt_poll(e, a, 0), ALNPLUG_OK, "poll after a barrier",
                                  &a->message) &&
               conformance_compare(e, a));
        REQUIRE(e,
                o->reports == (hooks.on_times != NULL) &&
                    (o->scores > 0) == (hooks.on_stage != NULL),
                "a hook that is set is not called, or not once");
    }
    return e->failure == NULL;
}

const test resource_tests[] = {
    {"options", options, {0}},
    {"small-memory", small_memory, {0}},
    {"copied-structs", copied_structs, {0}},
    {"cigar-blocks",
     cigar_blocks,
     {.always = ALNPLUG_HAS_CIGAR,
      .jobs = 1000,
      .longest_query = 40,
      .longest_target = 40,
      .is_long = true}},
    {"registered-pools", registered_pools, {0}},
    {"huge-pool",
     huge_pool,
     {.always = ALNPLUG_HAS_CODED_POOLS, .jobs = 50, .longest_query = 100, .longest_target = 200}},
    {"timing", timing, {.jobs = 50, .longest_query = 100, .longest_target = 100}},
    {NULL, NULL, {0}},
};
