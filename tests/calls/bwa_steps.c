/* Compares each step that alnplug-bwa replaces with BWA's own function, on seeded reads and
 * options.
 *
 * usage: bwa-steps ADAPTER-FLAGS INDEX SEED ROUNDS */
#include "bwa/chains.h"
#include "bwa/index.h"
#include "bwa/index_check.h"
#include "bwa/regions.h"
#include "bwa/rescue.h"
#include "bwa/seeds.h"
#include "check/random.h"
#include "io/bytes.h"

#include <alnplug/bwa.h>

#define READS 32 /* a round */

typedef struct sample {
    mem_opt_t options;
    mem_pestat_t sizes[4];
    reference reference;
    bseq1_t reads[READS];
    seed_slice seeds;
    int round;
    /* So that the test can tell that it compared something. */
    uint64_t seeded, chains, regions, rescued;
} sample;

#define REQUIRE(t, holds, step)                                                                    \
    do {                                                                                           \
        if (!(holds)) {                                                                            \
            program_say("round %d: %s differs from BWA's", (t)->round, step);                      \
            _Exit(1);                                                                              \
        }                                                                                          \
    } while (0)

static void vary(rng *random, int *option, int least, int most) {
    if (rng_one_in(random, 4))
        *option = rng_between(random, least, most);
}

static void vary_share(rng *random, float *option) {
    if (rng_one_in(random, 4))
        *option = (float)rng_between(random, 0, 12) / 10;
}

static void choose_options(rng *random, sample *t) {
    g_autofree mem_opt_t *usual = mem_opt_init();
    mem_opt_t *o = &t->options;
    *o = *usual;
    int rare = (int)o->max_mem_intv;
    const struct {
        int *option, least, most;
    } ranges[] = {{&o->a, 1, 3},
                  {&o->b, 0, 9},
                  {&o->o_del, 0, 9},
                  {&o->o_ins, 0, 9},
                  {&o->e_del, 1, 3},
                  {&o->e_ins, 1, 3},
                  {&o->w, 0, 12},
                  {&o->zdrop, -1, 12},
                  {&o->pen_clip5, -2, 20},
                  {&o->pen_clip3, 0, 20},
                  {&o->min_seed_len, 7, 40},
                  {&o->split_width, 0, 50},
                  {&o->max_occ, 1, 30},
                  {&rare, -1, 5},
                  {&o->min_chain_weight, -1, 7},
                  {&o->max_chain_gap, 0, 200},
                  {&o->max_chain_extend, 0, 5},
                  {&o->max_matesw, -1, 5},
                  {&o->pen_unpaired, 0, 60}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        vary(random, ranges[i].option, ranges[i].least, ranges[i].most);
    o->min_chain_weight += rng_one_in(random, 10) ? 40 : 0;
    o->max_mem_intv = (uint64_t)rare;
    vary_share(random, &o->split_factor);
    vary_share(random, &o->mask_level);
    vary_share(random, &o->drop_ratio);
    bwa_fill_scmat(o->a, o->b, o->mat);
    for (int i = 0; i < 4; i++) {
        t->sizes[i] = (mem_pestat_t){.low = rng_between(random, 1, 300)};
        t->sizes[i].high = t->sizes[i].low + rng_between(random, 0, 400);
        t->sizes[i].failed = i != 1 && !rng_one_in(random, 3);
    }
}

static int base_at(const sample *t, int64_t position) {
    int64_t length;
    position = (position % (2 * t->reference.length) + 2 * t->reference.length) %
               (2 * t->reference.length);
    g_autofree uint8_t *base = stock_bns_get_seq(t->reference.length, t->reference.index->pac,
                                                 position, position + 1, &length);
    return *base;
}

/* It may cross contigs and strands, and has substitutions, gaps and jumps. */
static bseq1_t make_read(rng *random, const sample *t, int64_t at) {
    const int length = rng_between(random, 0, rng_one_in(random, 40) ? 1600 : 180),
              one_change_in = 10 << rng_between(random, 0, 5);
    char *text = g_malloc((gsize)length + 1);
    for (int i = 0; i < length; i++, at++) {
        const int change = rng_one_in(random, one_change_in) ? rng_between(random, 1, 12) : 0;
        at += change == 1   ? rng_between(random, -9, 9)
              : change == 2 ? rng_between(random, -150, 150)
                            : 0;
        text[i] = "ACGTN"[change > 2 ? rng_between(random, 0, 4) : base_at(t, at)];
    }
    return (bseq1_t){.l_seq = length, .seq = text};
}

static void compare_text(rng *random, const sample *t, int64_t at) {
    const bwaidx_t *index = t->reference.index;
    const int64_t end = at + rng_between(random, 1, 90);
    int64_t our_length, length;
    g_autofree uint8_t *ours = our_bns_get_seq(index->bns->l_pac, index->pac, at, end, &our_length);
    g_autofree uint8_t *own = stock_bns_get_seq(index->bns->l_pac, index->pac, at, end, &length);
    REQUIRE(t, our_length == length && (length == 0 || memcmp(ours, own, (size_t)length) == 0),
            "the text");
    const bwtint_t row = (bwtint_t)at + 1;
    REQUIRE(t, our_bwt_sa(index->bwt, row) == stock_bwt_sa(index->bwt, row), "a position");
    span bounds;
    const int contig = reference_contig(&t->reference, at, &bounds);
    REQUIRE(t,
            end > 2 * t->reference.length ||
                MAX(bns_intv2rid(index->bns, at, end), -1) == (end <= bounds.end ? contig : -1),
            "a contig");
}

static void compare_chains(sample *t, const bseq1_t *read, chain_list ours) {
    const bwaidx_t *index = t->reference.index;
    chain_list own =
        mem_chain(&t->options, index->bwt, index->bns, read->l_seq, (uint8_t *)read->seq, NULL);
    own.count = (size_t)mem_chain_flt(&t->options, (int)own.count, own.chains);
    REQUIRE(t, ours.count == own.count, "the number of chains");
    for (size_t i = 0; i < own.count; i++) {
        const chain *a = &ours.chains[i], *b = &own.chains[i];
        REQUIRE(
            t, a->count == b->count && a->contig == b->contig && a->repeat_share == b->repeat_share,
            "a chain");
        for (int k = 0; k < a->count; k++)
            REQUIRE(
                t,
                memcmp(&a->seeds[k], &b->seeds[k], offsetof(placed_seed, score) + sizeof(int)) == 0,
                "a chain's seed");
        free(b->seeds);
    }
    free(own.chains);
    t->chains += own.count;
}

static bool are_same(mem_alnreg_v a, mem_alnreg_v b) {
    bool are = a.n == b.n && (a.n == 0 || (a.a != NULL && b.a != NULL));
    for (size_t i = 0; are && i < a.n; i++)
        are = memcmp(&a.a[i], &b.a[i], offsetof(mem_alnreg_t, frac_rep) + sizeof(float)) == 0;
    return are;
}

static mem_alnreg_v compare_regions(sample *t, int number) {
    const bwaidx_t *index = t->reference.index;
    const bseq1_t *read = &t->reads[number];
    const alnplug_bwa_seed_hit *hit = &t->seeds.hits[number];
    const mem_alnreg_v own = mem_align1_core(&t->options, index->bwt, index->bns, index->pac,
                                             read->l_seq, read->seq, NULL);
    if (hit->status != ALNPLUG_OK)
        return own;
    REQUIRE(t, seeds_are_stock(&t->options, index, read, hit), "a seed");
    chain_list chains;
    REQUIRE(t, chains_of(&t->options, &t->reference, hit, read->l_seq, &chains), "a position");
    compare_chains(t, read, chains);
    const mem_alnreg_v ours = regions_of(&t->options, &t->reference, (uint8_t *)read->seq,
                                         read->l_seq, chains, number % 4 != 0);
    REQUIRE(t, are_same(ours, own), "a region");
    g_free(chains.chains);
    g_free(ours.a);
    t->seeded++;
    t->regions += own.n;
    return own;
}

static mem_alnreg_v copy_of(mem_alnreg_v regions) {
    return (mem_alnreg_v){regions.n, regions.n,
                          duplicate(regions.a, regions.n * sizeof *regions.a)};
}

static void compare_pair(void *context, uint64_t number, uint32_t slot) {
    (void)slot;
    sample *t = context;
    const mem_opt_t *o = &t->options;
    const bwaidx_t *index = t->reference.index;
    const bseq1_t *pair = &t->reads[2 * number];
    mem_alnreg_v first[2], ours[2], own[2];
    for (int i = 0; i < 2; i++) {
        first[i] = compare_regions(t, 2 * (int)number + i);
        ours[i] = copy_of(first[i]);
        own[i] = copy_of(first[i]);
    }
    rescue_mates(o, &t->reference, t->sizes, pair, ours);
    for (int i = 0; i < 2; i++) {
        const mem_alnreg_v *mate = &first[1 - i];
        for (size_t k = 0; (int)k < MIN((int)mate->n, o->max_matesw) &&
                           mate->a[k].score >= mate->a[0].score - o->pen_unpaired;
             k++)
            mem_matesw(o, index->bns, index->pac, t->sizes, &mate->a[k], pair[i].l_seq,
                       (uint8_t *)pair[i].seq, &own[i]);
        REQUIRE(t, are_same(ours[i], own[i]), "a rescued mate");
        t->rescued += own[i].n > first[i].n;
    }
    for (int i = 0; i < 2; i++) {
        free(first[i].a);
        free(ours[i].a);
        free(own[i].a);
    }
}

static void run_round(rng *random, sample *t, seeder *s) {
    choose_options(random, t);
    const int64_t text = 2 * t->reference.length;
    for (int i = 0; i < READS; i += 2) {
        const int64_t at = (int64_t)(rng_next(random) % (uint64_t)text);
        compare_text(random, t, at);
        t->reads[i] = make_read(random, t, at);
        t->reads[i + 1] = make_read(random, t, text - at - rng_between(random, 100, 600));
    }
    s->params = seed_params_of(&t->options, t->reference.index->bwt);
    t->seeds = (seed_slice){0};
    seed_next_slice(s, t->reads, READS, 1, &t->seeds);
    alnplug_adapter_for(calls_adapter, &(alnplug_loop){.size = sizeof(alnplug_loop),
                                                       .count = READS / 2,
                                                       .body = compare_pair,
                                                       .context = t});
    seed_slice_clear(&t->seeds);
    for (int i = 0; i < READS; i++)
        g_free(t->reads[i].seq);
}

static void compare_index(const sample *t, const char *path) {
    bwaidx_t *own = bwa_idx_load(path, BWA_IDX_ALL);
    const bwaidx_t *ours = t->reference.index;
    const bwt_t *a = ours->bwt, *b = own->bwt;
    REQUIRE(t,
            memcmp(a, b, offsetof(bwt_t, bwt)) == 0 && a->sa_intv == b->sa_intv &&
                a->n_sa == b->n_sa && memcmp(a->bwt, b->bwt, b->bwt_size * sizeof *b->bwt) == 0 &&
                memcmp(a->sa, b->sa, b->n_sa * sizeof *b->sa) == 0 &&
                memcmp(ours->pac, own->pac, (size_t)own->bns->l_pac / 4 + 1) == 0,
            "the loaded index");
    bwa_idx_destroy(own);
}

int main(int argc, char **argv) {
    const alnplug_adapter_config config = {sizeof config, 1, ALNPLUG_BWA_NAME, "bwa-steps", NULL};
    program_begin(config.program);
    calls_adapter = alnplug_adapter_new(&config, &argc, argv);
    g_autoptr(GError) error = NULL;
    g_autofree mem_opt_t *usual = mem_opt_init();
    bwaidx_t *index =
        argc == 4 ? index_load(&(mem_options){.bwa = usual, .index = argv[1]}, &error) : NULL;
    seeder s;
    if (index == NULL || seeder_start(&s, calls_adapter, usual, index->bwt, NULL) != ALNPLUG_OK) {
        program_say("%s", error != NULL ? error->message
                                        : "usage: bwa-steps ADAPTER-FLAGS INDEX SEED ROUNDS");
        return 2;
    }
    static sample t;
    reference_init(&t.reference, index);
    compare_index(&t, argv[1]);
    index_guard_positions(argv[1]);
    rng random = {strtoull(argv[2], NULL, 10)};
    for (t.round = 1; t.round <= strtol(argv[3], NULL, 10); t.round++)
        run_round(&random, &t, &s);
    printf("%" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT
           "\n",
           t.seeded, t.chains, t.regions, t.rescued);
    alnplug_adapter_finish(calls_adapter);
    reference_clear(&t.reference);
    index_free(index);
    return 0;
}
