/* The cases of minimap2_chain.h. */
#include "indexed.h"
#include "small_minimizers.h"

#include <math.h>

#define JOBS 20
#define BAD_JOBS 2
#define GENOMES 3

typedef struct sample {
    attempt output; /* only its blocks */
    const small_minimizers *genome;
    bool is_usual;
    alnplug_minimap2_chain_params params;
    GString *reads;
    alnplug_pool pool;
    alnplug_minimap2_chain_job jobs[JOBS];
    alnplug_minimap2_chain_hit hits[JOBS], wanted[JOBS];
    alnplug_batch batch;
    alnplug_ticket ticket;
} sample;

/* Half the time the usual value, and otherwise any up to `most`, with the small ones as likely. */
static uint32_t vary(rng *random, uint32_t usual, int most) {
    return rng_one_in(random, 2)
               ? usual
               : (uint32_t)rng_between(random, 0, most >> rng_between(random, 0, 4));
}

static void vary_pass(rng *random, alnplug_chain_pass *p, bool may_be_none) {
    p->method =
        vary(random, p->method, 0) ? p->method : (uint32_t)rng_between(random, !may_be_none, 3);
    p->target_reach = vary(random, p->target_reach, 1000);
    p->read_reach = vary(random, p->read_reach, 1000);
    p->inner_reach = vary(random, MIN(1000, p->target_reach), (int)p->target_reach);
    p->band = vary(random, p->band, 300);
    p->max_candidates = vary(random, p->max_candidates, 100);
}

static void vary_params(rng *random, alnplug_minimap2_chain_params *p) {
    p->flags = rng_one_in(random, 2)
                   ? 0
                   : (uint32_t)(rng_between(random, 0, 3) * 4 + rng_between(random, 0, 2));
    p->max_count = vary(random, p->max_count, 30);
    p->max_share = (float)vary(random, 10, 100) / 1000;
    p->rescue_count = vary(random, 60, 60);
    p->rescue_spacing = vary(random, p->rescue_spacing, 200);
    p->gap_cost = (float)vary(random, 12, 200) / 100;
    p->skip_cost = (float)vary(random, 0, 50) / 100;
    p->max_skip = vary(random, p->max_skip, 40);
    p->min_anchors = vary(random, p->min_anchors, 6);
    p->min_score = vary(random, p->min_score, 100);
    p->rejoin_length = vary(random, p->rejoin_length, 2000);
    p->rejoin_share = (float)vary(random, 10, 150) / 100;
    vary_pass(random, &p->passes[0], false);
    vary_pass(random, &p->passes[1], true);
}

/* Some are a whole target, of either strand, or jump, or are short, all N or one base. */
static void add_read(rng *random, sample *s) {
    const int target = s->genome->target_length, all = target * SMALL_TARGETS,
              kind = rng_between(random, 0, 15), one_change_in = 16 << rng_between(random, 0, 6),
              length = kind < 2 ? target : rng_between(random, 0, kind < 5 ? 60 : target),
              direction = kind % 2 == 0 ? 1 : -1;
    int at = kind < 2 ? target * rng_between(random, 0, SMALL_TARGETS - 1) - kind
                      : rng_between(random, 0, all);
    for (int i = 0; i < length; i++, at += direction) {
        const bool changes = rng_one_in(random, one_change_in);
        at += changes && kind >= 8 ? rng_between(random, -20, 20) * rng_between(random, 0, 4) : 0;
        const int base = s->genome->text[(at % all + all) % all] ^ (direction < 0 ? 3 : 0),
                  letter = kind == 5 && rng_one_in(random, 2) ? 4
                           : kind == 6 && i > length / 4      ? 0
                           : changes                          ? rng_between(random, 0, 4)
                                                              : base;
        g_string_append_c(s->reads, "ACGTNacgtR"[letter + (kind == 7 ? 5 : 0)]);
    }
}

static sample *sample_new(rng *random, const small_minimizers *genome, bool is_usual) {
    sample *s = g_new0(sample, 1);
    s->genome = genome;
    s->is_usual = is_usual;
    s->params =
        (alnplug_minimap2_chain_params){sizeof s->params,
                                        0,
                                        genome->index.buckets,
                                        10,
                                        0.01F,
                                        4095,
                                        500,
                                        0.12F,
                                        0,
                                        25,
                                        3,
                                        40,
                                        1000,
                                        0.1F,
                                        0,
                                        {{ALNPLUG_CHAIN_SCAN, 5000, 5000, 0, 500, 5000},
                                         {ALNPLUG_CHAIN_RANGE, 20000, 20000, 1000, 20000, 100000}}};
    if (!is_usual)
        vary_params(random, &s->params);
    s->reads = g_string_new(NULL);
    for (int i = 0; i < JOBS; i++) {
        const gsize offset = s->reads->len;
        add_read(random, s);
        s->jobs[i].read = (alnplug_sequence){offset, (uint32_t)(s->reads->len - offset), 0};
        s->jobs[i].name_rank = (uint32_t)rng_between(random, 0, SMALL_TARGETS - 1);
    }
    s->jobs[0].read.flags = ALNPLUG_REVERSED;
    s->jobs[1].read.offset = s->reads->len + 1;
    s->pool =
        (alnplug_pool){.size = sizeof s->pool, .data = s->reads->str, .length = s->reads->len};
    s->pool.encoding = ALNPLUG_ASCII;
    s->batch = (alnplug_batch){sizeof s->batch,
                               ALNPLUG_MINIMAP2_CHAIN,
                               &s->params,
                               &s->pool,
                               NULL,
                               s->jobs,
                               s->wanted,
                               JOBS,
                               sizeof *s->jobs,
                               sizeof *s->hits,
                               &s->output};
    memset(s->hits, 0xa5, sizeof s->hits);
    return s;
}

static void sample_free(sample *s) {
    alnplug_blocks_free(&s->output.blocks);
    g_string_free(s->reads, TRUE);
    g_free(s);
}

static bool is_same(const alnplug_minimap2_chain_hit *a, const alnplug_minimap2_chain_hit *b) {
    return a->status == b->status && a->chain_count == b->chain_count &&
           a->anchor_count == b->anchor_count && a->seed_count == b->seed_count &&
           a->repeat_length == b->repeat_length && a->reserved == 0 &&
           is_same_array(a->chains, b->chains, a->chain_count * sizeof *a->chains) &&
           is_same_array(a->anchors, b->anchors, a->anchor_count * sizeof *a->anchors) &&
           is_same_array(a->seeds, b->seeds, a->seed_count * sizeof *a->seeds);
}

/* This needs no index, and so checks ref too. */
static bool anchors_match(const sample *s, int job) {
    const alnplug_minimap2_chain_hit *hit = &s->hits[job];
    const alnplug_sequence read = s->jobs[job].read;
    bool do_match = true;
    for (uint32_t n = 0; s->genome->index.flags == 0 && n < hit->anchor_count; n++) {
        const alnplug_anchor a = hit->anchors[n];
        const bool is_reverse = a.target & ALNPLUG_ANCHOR_REVERSE;
        const uint8_t *text = s->genome->text + (size_t)(a.target & ~ALNPLUG_ANCHOR_REVERSE) *
                                                    (size_t)s->genome->target_length;
        for (uint32_t back = 0; back < a.span; back++) {
            const uint32_t at = a.read_position - back;
            do_match &=
                g_ascii_toupper(
                    s->reads->str[read.offset + (is_reverse ? read.length - 1 - at : at)]) ==
                (is_reverse ? "TGCA" : "ACGT")[text[a.target_position - back]];
        }
    }
    return do_match;
}

static bool finish(conformance *e, const sample *s) {
    alnplug_completion done = {.size = sizeof done};
    alnplug_message message = {""};
    PASSES(conformance_expect(
        e, e->table->poll(e->instance, s->ticket, ALNPLUG_FOREVER, &done, &message), ALNPLUG_OK,
        "poll", &message));
    uint64_t refused = 0, chains = 0;
    for (int i = 0; i < JOBS; i++) {
        const alnplug_minimap2_chain_hit *got = &s->hits[i], *wanted = &s->wanted[i];
        refused += got->status != ALNPLUG_OK;
        chains += got->chain_count;
        REQUIRE(e,
                (is_same(got, wanted) && anchors_match(s, i)) ||
                    (i >= BAD_JOBS &&
                     is_same(got, &(alnplug_minimap2_chain_hit){.status = ALNPLUG_TOO_LARGE})),
                "a read of %u, with k %u, w %u and the methods %u and %u, gave '%s', %u seeds, %u "
                "chains and %u anchors; expected '%s', %u, %u and %u, with ref's contents",
                s->jobs[i].read.length, s->genome->index.k, s->genome->index.w,
                s->params.passes[0].method, s->params.passes[1].method,
                alnplug_status_name(got->status), got->seed_count, got->chain_count,
                got->anchor_count, alnplug_status_name(wanted->status), wanted->seed_count,
                wanted->chain_count, wanted->anchor_count);
    }
    REQUIRE(e, done.refused_count == refused, "the completion miscounts the refused jobs");
    REQUIRE(e, !s->is_usual || (refused < JOBS / 2 && chains > JOBS / 4),
            "usual reads are declined, or get few chains");
    return true;
}

static bool registers(conformance *e, const alnplug_minimap2_index *index, alnplug_status wanted,
                      const char *what) {
    return conformance_registers(e, ALNPLUG_MINIMAP2_CHAIN_NAME, index, wanted, what);
}

static small_minimizers *genome_new(rng *random, bool is_usual) {
    const alnplug_minimap2_index usual = {.k = 15, .w = 10, .bucket_bits = 6},
                                 other = {.flags = rng_one_in(random, 3),
                                          .k = (uint32_t)rng_between(
                                              random, rng_one_in(random, 4) ? 1 : 7, 28),
                                          .w = 1 + vary(random, 4, 254),
                                          .bucket_bits = (uint32_t)rng_between(random, 0, 11)};
    return small_minimizers_new(random, rng_between(random, 600, 1600), is_usual ? usual : other);
}

/* Batches of several indexes are open at once, and those are dropped before they finish. */
static bool try_round(conformance *e, rng *random, bool has_usual) {
    const int count = (int)CLAMP(e->description.max_tickets, 1, GENOMES);
    small_minimizers *genomes[GENOMES];
    sample *samples[GENOMES];
    for (int i = 0; i < count; i++) {
        genomes[i] = genome_new(random, i == 0);
        sample *s = samples[i] = sample_new(random, genomes[i], i == 0 && has_usual);
        PASSES(conformance_start_indexed(e, ALNPLUG_MINIMAP2_CHAIN_NAME, &genomes[i]->index,
                                         &s->batch, s->hits, &s->ticket));
    }
    for (int i = count - 1; i >= 0; i--)
        PASSES(finish(e, samples[i]));
    PASSES(conformance_submits(e, &samples[0]->batch, &samples[0]->ticket, ALNPLUG_UNSUPPORTED,
                               "a batch of a dropped index"));
    for (int i = 0; i < count; i++) {
        sample_free(samples[i]);
        small_minimizers_free(genomes[i]);
    }
    return true;
}

/* The last round has little memory. */
static bool agrees(conformance *e, const test *self) {
    (void)self;
    if (conformance_lacks(e, ALNPLUG_MINIMAP2_CHAIN_NAME))
        return true;
    rng random = {e->seed};
    for (int round = 0; round <= e->effort; round++) {
        if (round == e->effort)
            PASSES(conformance_restart(e, "memory=1M"));
        PASSES(try_round(e, &random, round == 0));
    }
    return true;
}

static bool refuses_bad_params(conformance *e, rng *random, const small_minimizers *genome) {
    sample *s = sample_new(random, genome, true);
    const alnplug_minimap2_chain_params sound = s->params;
    alnplug_minimap2_chain_params bad[] = {sound, sound, sound, sound, sound, sound, sound, sound};
    bad[0].gap_cost = NAN;
    bad[1].max_skip = 1U << 31;
    bad[2].passes[0].method = ALNPLUG_CHAIN_NONE;
    bad[3].passes[1].inner_reach = sound.passes[1].target_reach + 1;
    bad[4].passes[0].read_reach = (1U << 30) + 1;
    const size_t invalid = 5;
    bad[5].flags = 1U << 31;
    bad[6].passes[1].method = 1000;
    bad[7].skip_cost = 1e9F;
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++) {
        s->params = bad[i];
        PASSES(conformance_submits(e, &s->batch, &s->ticket,
                                   i < invalid ? ALNPLUG_INVALID : ALNPLUG_UNSUPPORTED,
                                   "a batch with a wrong or unknown param"));
    }
    sample_free(s);
    return true;
}

static bool refuses_word(conformance *e, const small_minimizers *genome, const uint64_t *place,
                         uint64_t wrong) {
    uint64_t *word = (uint64_t *)place;
    const uint64_t right = *word;
    *word = wrong;
    PASSES(
        registers(e, &genome->index, ALNPLUG_INVALID, "a place or a range that is out of bounds"));
    *word = right;
    return true;
}

static bool refuses_damage(conformance *e, const test *self) {
    (void)self;
    if (conformance_lacks(e, ALNPLUG_MINIMAP2_CHAIN_NAME))
        return true;
    rng random = {e->seed};
    small_minimizers *genome =
        small_minimizers_new(&random, 500, (alnplug_minimap2_index){.k = 9, .w = 5});
    const alnplug_minimap2_index sound = genome->index;
    const alnplug_minimizer_bucket b = sound.buckets[0];
    static const uint32_t filled[1], deleted[] = {0xaaaaaaab};
    const alnplug_minimizer_bucket buckets[] = {
        {b.states, b.keys, b.values, b.places, b.slot_count - 1, b.place_count},
        {b.states, b.keys, b.values, b.places, b.slot_count, b.place_count - 1},
        {b.states, NULL, b.values, b.places, b.slot_count, b.place_count},
        {filled, (const uint64_t[]){1}, (const uint64_t[]){0}, NULL, 1, 0},
        {deleted, b.keys, b.values, NULL, 4, 0}};
    alnplug_minimap2_index bad[] = {sound, sound, sound, sound, sound, sound, sound, sound, sound};
    for (size_t i = 0; i < G_N_ELEMENTS(buckets); i++)
        bad[i].buckets = &buckets[i];
    bad[5].k = 29;
    bad[6].w = 0;
    bad[7].target_count--;
    bad[8].buckets = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        PASSES(registers(e, &bad[i], ALNPLUG_INVALID, "an index with a wrong number or array"));
    PASSES(
        refuses_word(e, genome, &b.places[b.place_count - 1], 2 * (uint64_t)genome->target_length));
    for (uint32_t slot = 0; slot < b.slot_count; slot += 7)
        if ((b.states[slot / 16] >> slot % 16 * 2 & 3) == 0)
            PASSES(refuses_word(e, genome, &b.values[slot], (uint64_t)b.place_count << 32 | 1));
    PASSES(registers(e, &sound, ALNPLUG_OK, "a sound index"));
    PASSES(refuses_bad_params(e, &random, genome));
    PASSES(conformance_drops(e, ALNPLUG_MINIMAP2_CHAIN_NAME, &sound));
    small_minimizers_free(genome);
    return true;
}

const test minimap2_chain_tests[] = {{"minimap2-chain", agrees, {0}},
                                     {"damaged-minimizers", refuses_damage, {0}},
                                     {NULL, NULL, {0}}};
