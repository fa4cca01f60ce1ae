/* Compares the plugin's chains, and our functions on the index, with minimap2's own, under random
 * options on genomes of repeats.
 *
 * usage: minimap2-steps --gpu-verify ADAPTER-FLAGS SEED ROUNDS LONGEST
 *
 * It prints how many reads and chains were compared, and how many reads were ambiguous. */
#include "check/repeats.h"
#include "io/program.h"
#include "minimap2/chainer.h"
#include "minimap2/index.h"
#include "minimap2/replay.h"

#include <alnplug/ksw2.h>

#define TARGETS 3
#define READS 12
#define LONGEST_TARGET 6000

static const char *names[] = {"d", "f", "b", "a", "c", "g"}; /* the targets' come first */

typedef struct sample {
    rng random;
    long round, reads, chains, ambiguous;
    char targets[TARGETS][LONGEST_TARGET + 1];
    int longest, length; /* of the targets */
    mm_idx_t *index;
    mm_mapopt_t options;
} sample;

#define REQUIRE(t, condition, what)                                                                \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            program_say("round %ld differs in %s", (t)->round, what);                              \
            exit(1);                                                                               \
        }                                                                                          \
    } while (0)

static int vary(sample *t, int usual, int most) {
    return rng_one_in(&t->random, 3)
               ? rng_between(&t->random, 0, most >> rng_between(&t->random, 0, 5))
               : usual;
}

static void make_index(sample *t, const mm_idxopt_t *o) {
    uint8_t genome[TARGETS * LONGEST_TARGET] = {0};
    const char *targets[TARGETS];
    t->length = rng_between(&t->random, 300, t->longest);
    write_repeats(&t->random, genome, TARGETS * t->length);
    for (int n = 0; n < TARGETS; n++) {
        for (int i = 0; i < t->length; i++)
            t->targets[n][i] =
                "ACGTN"[rng_one_in(&t->random, 2000) ? 4 : genome[n * t->length + i]];
        t->targets[n][t->length] = '\0';
        targets[n] = t->targets[n];
    }
    const int k = rng_one_in(&t->random, 2) ? o->k : rng_between(&t->random, 6, 28);
    t->index = mm_idx_str(1 + vary(t, o->w - 1, 254), k, vary(t, o->flag & MM_I_HPC, 32) & 1,
                          rng_between(&t->random, 0, 10), TARGETS, targets, names);
}

static void choose_options(sample *t) {
    static const char *const presets[] = {"map-ont", "map-hifi", "map-pb",
                                          "asm5",    "splice",   "ava-pb"};
    static const int64_t flags[] = {MM_F_FOR_ONLY, MM_F_REV_ONLY, MM_F_NO_DIAG,
                                    MM_F_NO_DUAL,  MM_F_RMQ,      MM_F_NO_LJOIN};
    mm_mapopt_t *o = &t->options;
    mm_idxopt_t shape;
    mm_set_opt(NULL, &shape, o);
    mm_set_opt(presets[rng_between(&t->random, 0, G_N_ELEMENTS(presets) - 1)], &shape, o);
    make_index(t, &shape);
    for (size_t i = 0; i < G_N_ELEMENTS(flags); i++)
        o->flag ^= rng_one_in(&t->random, 8) ? flags[i] : 0;
    o->mid_occ = 1 + vary(t, 9, 100);
    o->max_occ = vary(t, o->max_occ, 200);
    o->q_occ_frac = (float)vary(t, 10, 100) / 1000;
    o->max_max_occ = vary(t, o->max_max_occ, 100);
    o->occ_dist = vary(t, o->occ_dist, 300);
    o->max_gap = vary(t, o->max_gap, 2000);
    o->max_gap_ref = vary(t, o->max_gap_ref, 2000);
    o->bw = vary(t, o->bw, 1000);
    o->bw_long = vary(t, o->bw_long, 2000);
    o->max_chain_skip = vary(t, o->max_chain_skip, 50);
    o->max_chain_iter = vary(t, o->max_chain_iter, 200);
    o->rmq_size_cap = vary(t, o->rmq_size_cap, 200);
    o->rmq_inner_dist = vary(t, o->rmq_inner_dist, 3000);
    o->rmq_rescue_size = vary(t, o->rmq_rescue_size, 5000);
    o->rmq_rescue_ratio = (float)vary(t, 10, 150) / 100;
    o->min_cnt = vary(t, o->min_cnt, 8);
    o->min_chain_score = vary(t, o->min_chain_score, 200);
    o->chain_gap_scale = (float)vary(t, 80, 1000) / 100;
    o->chain_skip_scale = (float)vary(t, 0, 200) / 100;
    mm_mapopt_update(o, t->index);
}

/* Some are a whole target, and some begin inside a run or a short tandem repeat. */
static mm_bseq1_t make_read(sample *t) {
    rng *random = &t->random;
    const int number = rng_between(random, 0, G_N_ELEMENTS(names) - 1),
              kind = rng_between(random, 0, 7),
              length = kind == 0 ? t->length : rng_between(random, 1, kind == 1 ? 60 : t->length),
              one_change_in = 12 << rng_between(random, 0, 7), period = rng_between(random, 1, 6);
    const char *target = t->targets[number % TARGETS];
    char *bases = g_malloc0((gsize)length + 1);
    for (int i = 0, at = kind == 0 ? 0 : rng_between(random, 0, t->length); i < length; i++, at++) {
        const bool changes = rng_one_in(random, one_change_in);
        at += changes && kind > 3
                  ? t->length + rng_between(random, -30, 30) * rng_between(random, 0, 5)
                  : 0;
        bases[i] = (char)(changes ? "ACGTNacgt"[rng_between(random, 0, 8)]
                          : kind == 2 && i >= period && i % 700 < 400 ? bases[i - period]
                                                                      : target[at % t->length]);
    }
    mm_bseq1_t read = {.l_seq = length, .name = (char *)names[number], .seq = bases};
    if (rng_one_in(random, 3))
        mm_revcomp_bseq(&read);
    return read;
}

static void compare_chains(sample *t, alnplug_adapter *adapter) {
    chainer *c;
    REQUIRE(t,
            chainer_objection(&t->options) == NULL &&
                chainer_new(adapter, t->index, &t->options, &c, NULL) == ALNPLUG_OK,
            "taking the index");
    mm_bseq1_t reads[READS];
    alnplug_minimap2_chain_hit hits[READS];
    alnplug_blocks blocks = {0};
    for (int i = 0; i < READS; i++)
        reads[i] = make_read(t);
    REQUIRE(t, chainer_run(c, reads, READS, hits, &blocks) == ALNPLUG_USE_BOTH, "taking the reads");
    for (int i = 0; i < READS; i++) {
        const mapped_read own = replay_read(t->index, &t->options, &reads[i], &hits[i],
                                            ALNPLUG_USE_BOTH),
                          replayed = replay_read(t->index, &t->options, &reads[i], &hits[i],
                                                 ALNPLUG_USE_HIT);
        REQUIRE(t, !own.differs, "a read's chains");
        REQUIRE(t,
                own.count == replayed.count && own.repeat_length == replayed.repeat_length &&
                    (own.count == 0 || memcmp(own.regions, replayed.regions,
                                              (size_t)own.count * sizeof *own.regions) ==
                                           0), /* NOLINT: from calloc */
                "a read's regions");
        t->reads += hits[i].status == ALNPLUG_OK;
        t->ambiguous += hits[i].status == ALNPLUG_UNSUPPORTED;
        t->chains += hits[i].chain_count;
        g_free(own.regions);
        g_free(replayed.regions);
        g_free(reads[i].seq);
    }
    alnplug_blocks_free(&blocks);
    chainer_free(c);
}

static void compare_index_functions(sample *t) {
    index_threads = rng_between(&t->random, 1, 3);
    for (int i = 0; i < 8; i++) {
        const float share = (float)rng_between(&t->random, 0, 999) / (float)(1000 << 2 * i);
        REQUIRE(
            t, our_mm_idx_cal_max_occ(t->index, share) == stock_mm_idx_cal_max_occ(t->index, share),
            "the count of places");
        const uint32_t target = (uint32_t)rng_between(&t->random, 0, TARGETS),
                       begin = (uint32_t)rng_between(&t->random, 0, t->length),
                       end = begin + (uint32_t)rng_between(&t->random, 0, t->length >> i);
        uint8_t ours[LONGEST_TARGET + 1] = {0}, own[LONGEST_TARGET + 1] = {0};
        REQUIRE(t,
                our_mm_idx_getseq(t->index, target, begin, end, ours) ==
                        stock_mm_idx_getseq(t->index, target, begin, end, own) &&
                    memcmp(ours, own, sizeof own) == 0,
                "a target's bases");
    }
    index_forget();
}

int main(int argc, char **argv) {
    const alnplug_adapter_config config = {sizeof config, 1, ALNPLUG_KSW2_NAME, "minimap2-steps",
                                           NULL};
    program_begin(config.program);
    alnplug_adapter *adapter = alnplug_adapter_new(&config, &argc, argv);
    if (argc != 4) {
        program_say("usage: minimap2-steps --gpu-verify ADAPTER-FLAGS SEED ROUNDS LONGEST");
        return 2;
    }
    static sample t;
    t.random = (rng){strtoull(argv[1], NULL, 10)};
    t.longest = (int)CLAMP(strtol(argv[3], NULL, 10), 300, LONGEST_TARGET);
    for (t.round = 1; t.round <= strtol(argv[2], NULL, 10); t.round++) {
        choose_options(&t);
        compare_chains(&t, adapter);
        compare_index_functions(&t);
        mm_idx_destroy(t.index);
    }
    printf("%ld %ld %ld\n", t.reads, t.chains, t.ambiguous);
    alnplug_adapter_finish(adapter);
    return 0;
}
