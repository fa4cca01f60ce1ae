/* A host of ABI 1.1, built from the headers beside it. It calls every function that 1.1 added, and
 * must work with every later build. Neither it nor they may change.
 * usage: host PLUGIN */
#include <alnplug/adapter.h>
#include <alnplug/bwa_seed.h>
#include <alnplug/minimap2_chain.h>
#include <stdio.h>
#include <stdlib.h>

static alnplug_message message;

static void expect(int holds, int line) {
    if (holds)
        return;
    (void)fprintf(stderr, "host.c:%d does not hold. %s\n", line, message.text);
    exit(1);
}
#define EXPECT(condition) expect(condition, __LINE__)
#define DO(call) EXPECT((call) == ALNPLUG_OK)

static const alnplug_pool reads = {.size = sizeof reads, .data = "CGT", .length = 3};

/* The text is ACGT, so the BWT is TACG. */
static void seed(const char *plugin) {
    static const uint32_t bwt[17] = {[8] = 0xc6000000, [9] = 1, [11] = 1, [13] = 1, [15] = 1};
    static const uint64_t samples[] = {0, 1, 2, 3};
    const alnplug_bwa_index index = {sizeof index, 0, 1, {1, 2, 3, 4}, bwt, 17, samples, 4, 1, 0};
    const alnplug_bwa_seed_params params = {sizeof params, 0, bwt, 2, 10, 0, 500, 0};
    const alnplug_bwa_seed_job job = {{0, 3, 0}};
    alnplug_bwa_seed_hit hit;
    alnplug_blocks blocks = {0};
    alnplug_session *session;
    DO(alnplug_open(&(alnplug_session_config){.size = sizeof(alnplug_session_config),
                                              .flags = ALNPLUG_NO_FALLBACK,
                                              .plugin = plugin},
                    &session, &message));
    DO(alnplug_register_index(session, ALNPLUG_BWA_SEED_NAME, &index, &message));
    DO(alnplug_run(session,
                   &(alnplug_batch){sizeof(alnplug_batch), ALNPLUG_BWA_SEED, &params, &reads, NULL,
                                    &job, &hit, 1, sizeof job, sizeof hit, &blocks},
                   NULL, &message));
    EXPECT(hit.seed_count == 1 && hit.seeds->begin == 0 && hit.seeds->end == 3 &&
           hit.seeds->count == 1 && hit.position_count == 1 && *hit.positions == 1);
    DO(alnplug_drop_index(session, ALNPLUG_BWA_SEED_NAME, &index, &message));
    alnplug_blocks_free(&blocks);
    alnplug_close(session);
}

/* With k = 1, the hash of C and of G is 2, and that of A and of T is 3. The target is CGT too. */
static void chain(alnplug_adapter *adapter) {
    static const uint32_t states[] = {0x0a};
    static const uint64_t keys[] = {0, 0, 2 << 1, 3 << 1 | 1}, values[] = {0, 0, 2, 2 << 1 | 1},
                          places[] = {0, 1 << 1 | 1};
    static const alnplug_minimizer_bucket bucket = {states, keys, values, places, 4, 2};
    static const alnplug_chain_target target = {3, 0};
    const alnplug_minimap2_index index = {sizeof index, 0, 0, 1, 1, 0, &bucket, &target, 1};
    const alnplug_minimap2_chain_params params = {.size = sizeof params,
                                                  .buckets = &bucket,
                                                  .max_count = 9,
                                                  .min_anchors = 3,
                                                  .passes = {{ALNPLUG_CHAIN_SCAN, 9, 9, 0, 9, 9}}};
    const alnplug_minimap2_chain_job job = {{0, 3, 0}, 0, 0};
    DO(alnplug_adapter_register(adapter, ALNPLUG_MINIMAP2_CHAIN_NAME, &index, &message));
    for (int again = 0; again < 2; again++) {
        alnplug_minimap2_chain_hit hit;
        alnplug_blocks blocks = {0};
        const alnplug_batch batch = {sizeof batch, ALNPLUG_MINIMAP2_CHAIN,
                                     &params,      &reads,
                                     NULL,         &job,
                                     &hit,         1,
                                     sizeof job,   sizeof hit,
                                     &blocks};
        const int use =
            again ? alnplug_adapter_reseed(adapter, &batch) : alnplug_adapter_seed(adapter, &batch);
        if (again && !(alnplug_adapter_state(adapter) & ALNPLUG_ADAPTER_ON_DEVICE))
            EXPECT(use == ALNPLUG_USE_OWN);
        else
            EXPECT(use == ALNPLUG_USE_HIT && hit.seed_count == 3 && hit.chain_count == 1 &&
                   hit.chains->score == 3 && hit.anchors[2].target_position == 2);
        alnplug_blocks_free(&blocks);
    }
    alnplug_adapter_drop(adapter, ALNPLUG_MINIMAP2_CHAIN_NAME, &index);
}

static void must_not_run(void *context, const char *query, uint32_t query_length,
                         const char *target, uint32_t target_length, alnplug_hit *hit) {
    (void)context, (void)query, (void)query_length, (void)target, (void)target_length, (void)hit;
    EXPECT(0);
}

static void align(void *adapter, uint64_t index, uint32_t slot) {
    (void)index, (void)slot;
    const alnplug_scoring scoring = {.size = sizeof scoring,
                                     .match = 1,
                                     .mismatch = -4,
                                     .deletion = {6, 1},
                                     .insertion = {6, 1}};
    const alnplug_params params = {.size = sizeof params, .scoring = &scoring};
    const alnplug_align_job job = {.query = {0, 3, 0}, .target = {0, 4, 0}};
    alnplug_hit hits[2];
    const alnplug_call calls[] = {{sizeof *calls, ALNPLUG_ALIGN, &params, "CGT", "ACGT", NULL, &job,
                                   &hits[0], sizeof job, sizeof *hits, 0},
                                  {sizeof *calls, ALNPLUG_ALIGN, &params, "CGT", "ACGA", NULL, &job,
                                   &hits[1], sizeof job, sizeof *hits, 0}};
    alnplug_status statuses[2];
    int uses[2];
    alnplug_await_all(calls, 2, statuses, &message);
    EXPECT(statuses[0] == ALNPLUG_OK && statuses[1] == ALNPLUG_OK && hits[0].score == 3);
    alnplug_adapter_call_all(adapter, calls, 2, uses);
    EXPECT(uses[0] == ALNPLUG_USE_HIT && uses[1] == ALNPLUG_USE_HIT && hits[1].score == 2);
    alnplug_adapter_align(adapter, &params, "A", 1, "A", 1, must_not_run, NULL, hits);
    EXPECT(hits->score == 1);
}

int main(int argc, char **argv) {
    EXPECT(argc == 2);
    seed(argv[1]);
    char *words[] = {"host", "--gpu-plugin", argv[1], "--gpu-always", "--no-fallback", NULL};
    int count = 5;
    const alnplug_adapter_config config = {sizeof config, 0, NULL, "host", NULL};
    alnplug_adapter *adapter = alnplug_adapter_new(&config, &count, words);
    alnplug_adapter_add_cpu(adapter);
    EXPECT(alnplug_adapter_is_on(adapter) &&
           alnplug_adapter_state(adapter) & ALNPLUG_ADAPTER_ALWAYS);
    chain(adapter);
    alnplug_adapter_for(
        adapter, &(alnplug_loop){
                     .size = sizeof(alnplug_loop), .count = 3, .body = align, .context = adapter});
    alnplug_adapter_finish(adapter);
    return 0;
}
