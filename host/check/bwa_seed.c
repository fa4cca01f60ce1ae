/* The cases of bwa_seed.h. */
#include "indexed.h"
#include "small_index.h"

#define JOBS 48
#define BAD_JOBS 2
#define AT_ONCE 3

typedef struct sample {
    attempt output; /* only its blocks */
    const small_index *genome;
    bool is_usual;
    alnplug_bwa_seed_params params;
    GString *reads;
    alnplug_pool pool;
    alnplug_bwa_seed_job jobs[JOBS];
    alnplug_bwa_seed_hit hits[JOBS], wanted[JOBS];
    alnplug_batch batch;
    alnplug_ticket ticket;
} sample;

static void choose_params(rng *random, alnplug_bwa_seed_params *p) {
    static const uint32_t most_positions[] = {0, 1, 3, 20, 500};
    p->min_length = (uint32_t)rng_between(random, 1, 30);
    p->split_length = (uint32_t)rng_between(random, 0, 40);
    p->split_count = (uint32_t)rng_between(random, 0, 30);
    p->max_positions = most_positions[rng_between(random, 0, p->min_length < 8 ? 3 : 4)];
    p->rare_count = rng_one_in(random, 8) ? UINT64_MAX : (uint64_t)rng_between(random, 0, 6);
}

/* Some jump, reach the text's ends, or are empty, all N or one base. */
static void add_read(rng *random, sample *s, int longest) {
    const small_index *g = s->genome;
    const int length = rng_one_in(random, 4) ? rng_between(random, 0, 32)
                                             : rng_between(random, 0, longest),
              kind = rng_between(random, 0, 15), one_change_in = 8 << rng_between(random, 0, 5);
    int at = kind == 0 ? g->length - length / 2 : rng_between(random, 0, g->length - 1);
    for (int i = 0; i < length; i++, at++) {
        const bool changes = rng_one_in(random, one_change_in);
        at += changes && rng_one_in(random, 3) ? rng_between(random, 0, g->length) : 0;
        const int letter = kind == 1   ? 4
                           : kind == 2 ? 0
                           : changes   ? rng_between(random, 0, 4)
                                       : g->text[(at % g->length + g->length) % g->length];
        g_string_append_c(s->reads, "ACGTNacgtR"[letter + (kind == 3 ? 5 : 0)]);
    }
}

static sample *sample_new(rng *random, const small_index *genome, bool is_usual) {
    sample *s = g_new0(sample, 1);
    s->genome = genome;
    s->is_usual = is_usual;
    s->params =
        (alnplug_bwa_seed_params){sizeof s->params, 0, genome->index.bwt, 19, 28, 10, 500, 20};
    if (!is_usual)
        choose_params(random, &s->params);
    s->reads = g_string_new(NULL);
    for (int i = 0; i < JOBS; i++) {
        const gsize offset = s->reads->len;
        add_read(random, s, i == BAD_JOBS ? 1500 : 160);
        s->jobs[i].read = (alnplug_sequence){offset, (uint32_t)(s->reads->len - offset), 0};
    }
    s->jobs[0].read.flags = ALNPLUG_REVERSED;
    s->jobs[1].read.offset = s->reads->len + 1;
    s->pool =
        (alnplug_pool){.size = sizeof s->pool, .data = s->reads->str, .length = s->reads->len};
    s->pool.encoding = ALNPLUG_ASCII;
    s->batch = (alnplug_batch){
        sizeof s->batch, ALNPLUG_BWA_SEED, &s->params, &s->pool, NULL, s->jobs, s->wanted, JOBS,
        sizeof *s->jobs, sizeof *s->hits,  &s->output};
    memset(s->hits, 0xa5, sizeof s->hits);
    return s;
}

static void sample_free(sample *s) {
    alnplug_blocks_free(&s->output.blocks);
    g_string_free(s->reads, TRUE);
    g_free(s);
}

static bool is_same(const alnplug_bwa_seed_hit *a, const alnplug_bwa_seed_hit *b) {
    return a->status == b->status && a->seed_count == b->seed_count &&
           a->position_count == b->position_count &&
           is_same_array(a->seeds, b->seeds, a->seed_count * sizeof *a->seeds) &&
           is_same_array(a->positions, b->positions, a->position_count * sizeof *a->positions);
}

/* This needs no index, and so checks ref too. */
static bool lies_in_text(const sample *s, int job) {
    const alnplug_bwa_seed_hit *hit = &s->hits[job];
    const char *read = s->reads->str + s->jobs[job].read.offset;
    const uint64_t *position = hit->positions;
    bool does = true;
    for (const alnplug_seed *seed = hit->seeds; seed != NULL && seed < hit->seeds + hit->seed_count;
         seed++)
        for (uint64_t k = MIN(seed->count, s->params.max_positions); k > 0; k--, position++)
            for (uint64_t i = seed->begin, at = *position; does && i < seed->end; i++, at++)
                does = at < (uint64_t)s->genome->length &&
                       g_ascii_toupper(read[i]) == "ACGT"[s->genome->text[at]];
    return does;
}

static bool finish(conformance *e, const sample *s) {
    alnplug_completion done = {.size = sizeof done};
    alnplug_message message = {""};
    PASSES(conformance_expect(
        e, e->table->poll(e->instance, s->ticket, ALNPLUG_FOREVER, &done, &message), ALNPLUG_OK,
        "poll", &message));
    const alnplug_bwa_seed_params *p = &s->params;
    uint64_t refused = 0, seeds = 0;
    for (int i = 0; i < JOBS; i++) {
        const alnplug_bwa_seed_hit *got = &s->hits[i], *wanted = &s->wanted[i];
        refused += got->status != ALNPLUG_OK;
        seeds += got->seed_count;
        REQUIRE(e,
                (is_same(got, wanted) && lies_in_text(s, i)) ||
                    (i >= BAD_JOBS &&
                     is_same(got, &(alnplug_bwa_seed_hit){.status = ALNPLUG_TOO_LARGE})),
                "a read of %u, under the params %u, %u, %u, %u and %" G_GUINT64_FORMAT
                ", gave '%s' and %u seeds; expected '%s' and %u, with ref's places and positions",
                s->jobs[i].read.length, p->min_length, p->split_length, p->split_count,
                p->max_positions, p->rare_count, alnplug_status_name(got->status), got->seed_count,
                alnplug_status_name(wanted->status), wanted->seed_count);
    }
    REQUIRE(e, done.refused_count == refused, "the completion miscounts the refused jobs");
    REQUIRE(e, !s->is_usual || (refused < JOBS / 4 && seeds > JOBS),
            "usual reads are declined, or get few seeds");
    return true;
}

static bool registers(conformance *e, const alnplug_bwa_index *index, alnplug_status wanted,
                      const char *what) {
    return conformance_registers(e, ALNPLUG_BWA_SEED_NAME, index, wanted, what);
}

/* Batches of two indexes are open at once, and those are dropped before they finish. */
static bool try_round(conformance *e, rng *random, small_index *const *genomes) {
    const int count = (int)CLAMP(e->description.max_tickets, 1, AT_ONCE);
    sample *samples[AT_ONCE];
    for (int i = 0; i < count; i++) {
        sample *s = samples[i] =
            sample_new(random, genomes[i % 2], i == 0 || rng_one_in(random, 4));
        PASSES(conformance_start_indexed(e, ALNPLUG_BWA_SEED_NAME, &s->genome->index, &s->batch,
                                         s->hits, &s->ticket));
    }
    for (int i = count - 1; i >= 0; i--)
        PASSES(finish(e, samples[i]));
    PASSES(conformance_submits(e, &samples[0]->batch, &samples[0]->ticket, ALNPLUG_UNSUPPORTED,
                               "a batch of a dropped index"));
    for (int i = 0; i < count; i++)
        sample_free(samples[i]);
    return true;
}

/* The second genome's text ends with a block. The last round has little memory. */
static bool agrees(conformance *e, const test *self) {
    (void)self;
    if (conformance_lacks(e, ALNPLUG_BWA_SEED_NAME))
        return true;
    rng random = {e->seed};
    for (int round = 0; round <= e->effort; round++) {
        if (round == e->effort)
            PASSES(conformance_restart(e, "memory=1M"));
        small_index *genomes[] = {
            small_index_new(&random, rng_between(&random, 1000, 20000), 32),
            small_index_new(&random, 64 * rng_between(&random, 10, 40), 1U << round % 7)};
        PASSES(try_round(e, &random, genomes));
        small_index_free(genomes[0]);
        small_index_free(genomes[1]);
    }
    return true;
}

static bool refuses_damage(conformance *e, const test *self) {
    (void)self;
    if (conformance_lacks(e, ALNPLUG_BWA_SEED_NAME))
        return true;
    rng random = {e->seed};
    small_index *genome = small_index_new(&random, 3000, 32);
    const alnplug_bwa_index sound = genome->index;
    alnplug_bwa_index bad[] = {sound, sound, sound, sound, sound, sound, sound};
    bad[0].bwt_words--;
    bad[1].sample_count--;
    bad[2].primary = sound.totals[3] + 1;
    bad[3].totals[1]++;
    bad[4].totals[0] = UINT64_MAX;
    bad[5].sample_interval = 48;
    bad[6].bwt = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        PASSES(registers(e, &bad[i], ALNPLUG_INVALID,
                         "an index that is cut short, or has a wrong number"));
    for (int round = 0; round < 100; round++) {
        uint32_t *word = (uint32_t *)sound.bwt + rng_between(&random, 0, (int)sound.bwt_words - 9);
        const uint32_t bit = 1U << rng_between(&random, 0, 31);
        *word ^= bit;
        PASSES(registers(e, &sound, ALNPLUG_INVALID, "a BWT with a wrong bit"));
        *word ^= bit;
    }
    ((uint64_t *)sound.samples)[sound.sample_count - 1] = sound.totals[3];
    PASSES(registers(e, &sound, ALNPLUG_INVALID, "a sample past the text"));
    small_index_free(genome);
    return true;
}

const test bwa_seed_tests[] = {
    {"bwa-seed", agrees, {0}}, {"damaged-index", refuses_damage, {0}}, {NULL, NULL, {0}}};
