#include "dna_pairs.h"

#include <alnplug/timing.h>

#define OPERATIONS 3
#define JOBS 40

typedef struct any_hit {
    alnplug_status status;
    uint32_t cigar_count;
    const uint32_t *cigar;
    int32_t fields[14];
} any_hit;

typedef struct sample {
    attempt cigars; /* only its blocks */
    uint64_t params[DNA_PAIR_ROOM / 8];
    GByteArray *letters;
    int8_t sites[2][HARD_PAIR_ROOM];
    alnplug_pool pool;
    any_job jobs[JOBS];
    any_hit hits[JOBS], wanted[JOBS];
    alnplug_batch batch;
    alnplug_ticket ticket;
} sample;

static scores choose_scores(rng *random, bool is_usual) {
    if (is_usual)
        return (scores){1, 4, {6, 2}, true};
    scores s = {.match = rng_between(random, 1, 4)};
    s.gap.open = rng_between(random, 1, 9);
    s.gap.extend = rng_between(random, 1, 3);
    s.mismatch = rng_between(random, 1, 2 * (s.gap.open + s.gap.extend));
    return s;
}

static void choose_fields(rng *random, const dna_pair_cases *cases, job_choices choices,
                          any_job *j) {
    choices.bits = (uint32_t)rng_next(random);
    choices.zdrop = rng_between(random, -30, 200);
    choices.bonus = rng_between(random, 0, 20);
    cases->fill_job(&choices, j);
}

static alnplug_sequence add_letters(sample *s, const uint8_t *letters, int count) {
    g_byte_array_append(s->letters, letters, (guint)count);
    return (alnplug_sequence){s->letters->len - (guint)count, (uint32_t)count, 0};
}

/* The first two jobs are bad. */
static sample *sample_new(rng *random, const dna_pair_cases *cases, uint32_t operation,
                          bool is_usual, int longest) {
    sample *s = g_new0(sample, 1);
    s->letters = g_byte_array_new();
    cases->fill_params(random, operation, choose_scores(random, is_usual), s->params);
    for (int i = 0; i < 2 * HARD_PAIR_ROOM; i++)
        s->sites[i % 2][i / 2] = (int8_t)(rng_one_in(random, 8) ? rng_between(random, -4, 9) : -9);
    for (any_job *j = s->jobs; j < s->jobs + JOBS; j++) {
        hard_pair pair;
        const int band = rng_between(random, 0, 70);
        hard_pair_make(random, j == s->jobs + 2 ? longest : MIN(longest, 150), band, &pair);
        j->query = add_letters(s, pair.query, pair.query_length);
        j->target = add_letters(s, pair.target, pair.target_length);
        choose_fields(random, cases,
                      (job_choices){.operation = operation,
                                    .band = band,
                                    .sites = {s->sites[0], s->sites[1]}},
                      j);
    }
    s->jobs[0].flags |= 1U << 30;
    s->jobs[1].target.offset = s->letters->len;
    s->pool = (alnplug_pool){.size = sizeof s->pool,
                             .encoding = ALNPLUG_BYTES,
                             .data = s->letters->data,
                             .length = s->letters->len,
                             .letters = is_usual ? "ACGTN" : "TGCA"};
    s->batch = (alnplug_batch){sizeof s->batch, operation,       s->params, &s->pool,
                               &s->pool,        s->jobs,         s->wanted, JOBS,
                               sizeof *s->jobs, sizeof *s->hits, &s->cigars};
    memset(s->hits, 0xa5, sizeof s->hits);
    return s;
}

static void sample_free(sample *s) {
    alnplug_blocks_free(&s->cigars.blocks);
    g_byte_array_unref(s->letters);
    g_free(s);
}

static bool start(conformance *e, sample *s) {
    alnplug_completion done = {.size = sizeof done};
    alnplug_message message = {""};
    REQUIRE(e,
            e->ref_table->submit(e->ref, &s->batch, &s->ticket, &message) == ALNPLUG_OK &&
                e->ref_table->poll(e->ref, s->ticket, ALNPLUG_FOREVER, &done, &message) ==
                    ALNPLUG_OK,
            "the ref plugin failed: %s", message.text);
    s->batch.hits = s->hits;
    const alnplug_status status = e->table->submit(e->instance, &s->batch, &s->ticket, &message);
    s->ticket = status == ALNPLUG_OK ? s->ticket : 0;
    return status == ALNPLUG_UNSUPPORTED ||
           conformance_expect(e, status, ALNPLUG_OK, "submit", &message);
}

static bool is_same(const any_hit *a, const any_hit *b) {
    return a->status == b->status && a->cigar_count == b->cigar_count &&
           memcmp(a->fields, b->fields, sizeof a->fields) == 0 &&
           (a->cigar_count == 0 ||
            memcmp(a->cigar, b->cigar, a->cigar_count * sizeof *a->cigar) == 0);
}

static bool finish(conformance *e, const sample *s, bool must_run) {
    alnplug_completion done = {.size = sizeof done};
    alnplug_message message = {""};
    if (s->ticket != 0)
        PASSES(conformance_expect(
            e, e->table->poll(e->instance, s->ticket, ALNPLUG_FOREVER, &done, &message), ALNPLUG_OK,
            "poll", &message));
    uint64_t refused = 0;
    for (int i = 0; s->ticket != 0 && i < JOBS; i++) {
        const any_hit *got = &s->hits[i], *wanted = &s->wanted[i];
        refused += got->status != ALNPLUG_OK;
        REQUIRE(
            e,
            is_same(got, wanted) ||
                (i > 1 && (got->status == ALNPLUG_UNSUPPORTED || got->status == ALNPLUG_TOO_LARGE)),
            "operation 0x%x, job %d: %u x %u with flags 0x%x gave '%s', score %d and %u CIGAR "
            "words; "
            "expected '%s', %d and %u, and every other field as ref's",
            s->batch.operation, i, s->jobs[i].query.length, s->jobs[i].target.length,
            s->jobs[i].flags, alnplug_status_name(got->status), got->fields[0], got->cigar_count,
            alnplug_status_name(wanted->status), wanted->fields[0], wanted->cigar_count);
    }
    REQUIRE(e, done.refused_count == refused, "the completion miscounts the refused jobs");
    REQUIRE(e, !must_run || (s->ticket != 0 && refused < JOBS / 2),
            "operation 0x%x declines most jobs with usual scoring", s->batch.operation);
    return true;
}

static void count_times(void *count, const alnplug_times *times) {
    g_atomic_int_add((gint *)count, times->parts > 0);
}

/* Several batches are open at once, since a plugin may merge them. The last rounds have little
 * memory, for lack of which any job may be declined, and timing. */
bool dna_pairs_agree(conformance *e, const dna_pair_cases *cases) {
    const alnplug_extension *table = extension_of(e->table, cases->extension);
    if (conformance_skips(e, table == NULL, "the plugin lacks the extension"))
        return true;
    REQUIRE(e, table->size >= sizeof *table && table->version >= 1,
            "the table lacks its size or version");
    const alnplug_timing *timing = e->table->extension(ALNPLUG_TIMING_NAME, 1);
    const int rounds = OPERATIONS * (e->effort + 1),
              at_once = (int)MIN(e->description.max_tickets, 3);
    rng random = {e->seed};
    gint timed = 0;
    for (int round = 0; round < rounds; round++) {
        if (round == rounds - OPERATIONS)
            PASSES(conformance_restart(e, "memory=1M"));
        if (round == rounds - 1 && timing != NULL)
            timing->set_hooks(e->instance,
                              &(alnplug_hooks){sizeof(alnplug_hooks), 0, &timed, count_times, NULL},
                              NULL);
        sample *samples[3];
        for (int i = 0; i < at_once; i++)
            PASSES(start(e, samples[i] =
                                sample_new(&random, cases,
                                           cases->first_operation + (uint32_t)round % OPERATIONS,
                                           i != 1, 100 << MIN(round / OPERATIONS + i, 5))));
        for (int i = at_once - 1; i >= 0; i--) {
            PASSES(finish(e, samples[i], i != 1 && round < rounds - OPERATIONS));
            sample_free(samples[i]);
        }
    }
    REQUIRE(e, timing == NULL || timed > 0, "no batch reported its times");
    return true;
}
