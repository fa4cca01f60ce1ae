/* Tests of the operations in ksw2.h and bwa.h. A plugin may decline a job, but with the aligners'
 * own scoring it must run most of those that ref does. */
#include "exam.h"
#include "hard_pair.h"

#include <alnplug/bwa.h>
#include <alnplug/ksw2.h>
#include <alnplug/timing.h>

#define OPERATIONS 3
#define JOBS 40

/* With room to spare, as a newer host has. */
typedef union any_job {
    struct {
        alnplug_sequence query, target;
        uint32_t flags;
    };
    alnplug_ksw2_job ksw2;
    alnplug_bwa_job bwa;
    char room[80];
} any_job;

typedef struct any_hit {
    alnplug_status status;
    uint32_t cigar_count;
    const uint32_t *cigar;
    int32_t fields[14];
} any_hit;

typedef struct sample {
    attempt cigars; /* only its blocks */
    union {
        alnplug_ksw2_params ksw2;
        alnplug_bwa_params bwa;
    } params;
    GByteArray *letters;
    int8_t sites[2][HARD_PAIR_ROOM];
    alnplug_pool pool;
    any_job jobs[JOBS];
    any_hit hits[JOBS], wanted[JOBS];
    alnplug_batch batch;
    alnplug_ticket ticket;
} sample;

static void choose_scoring(rng *random, uint32_t operation, bool is_usual, sample *s) {
    const int match = is_usual ? 1 : rng_between(random, 1, 4),
              open = is_usual ? 6 : rng_between(random, 1, 9),
              extend = is_usual ? 2 : rng_between(random, 1, 3),
              mismatch = is_usual ? 4 : rng_between(random, 1, 2 * (open + extend));
    const alnplug_gap gap = {open, extend};
    if (operation >= ALNPLUG_BWA_EXTEND2) {
        s->params.bwa =
            (alnplug_bwa_params){sizeof s->params.bwa, 0, gap, {7 - open / 2, 1}, {0}, {0}};
        simple_matrix(match, -mismatch, -mismatch, -1, s->params.bwa.matrix);
        return;
    }
    alnplug_ksw2_params *p = &s->params.ksw2;
    *p =
        (alnplug_ksw2_params){sizeof *p, !is_usual && rng_one_in(random, 3), gap, {0, 0}, {0}, {0}};
    if (operation != ALNPLUG_KSW2_EXTZ2)
        p->gap2 = (alnplug_gap){open + 20, operation == ALNPLUG_KSW2_EXTD2 ? extend - 1 : 0};
    simple_matrix(match, -mismatch, -mismatch / 2, -1, p->matrix);
}

static void choose_fields(rng *random, uint32_t operation, int band, const sample *s, any_job *j) {
    const uint32_t bits = (uint32_t)rng_next(random);
    const int zdrop = rng_between(random, -30, 200), bonus = rng_between(random, 0, 20);
    if (operation == ALNPLUG_BWA_EXTEND2) {
        j->bwa.band = band;
        j->bwa.initial_score = rng_between(random, 1, 150);
        j->bwa.zdrop = zdrop;
        j->bwa.end_bonus = bonus;
    } else if (operation == ALNPLUG_BWA_GLOBAL2) {
        j->flags = bits % 8 != 0 ? ALNPLUG_BWA_CIGAR : 0;
        j->bwa.band = band + abs((int)j->query.length - (int)j->target.length);
    } else if (operation == ALNPLUG_BWA_ALIGN2) {
        j->flags = bits & (ALNPLUG_BWA_BYTES | ALNPLUG_BWA_SECOND | ALNPLUG_BWA_BEGINS);
        j->bwa.min_score = j->flags & ALNPLUG_BWA_SECOND ? bonus : 0;
    } else {
        const bool is_spliced = operation == ALNPLUG_KSW2_EXTS2;
        j->flags = (bits % 9 == 0) | (bits & (ALNPLUG_KSW2_RIGHT | ALNPLUG_KSW2_APPROX_MAX |
                                              ALNPLUG_KSW2_EXTEND | ALNPLUG_KSW2_REVERSE_CIGAR));
        j->ksw2.band = is_spliced || bits % 3 == 0 ? -1 : band;
        j->ksw2.zdrop = zdrop;
        j->ksw2.end_bonus = bonus;
        j->ksw2.donors = is_spliced && bits % 5 != 0 ? s->sites[0] : NULL;
        j->ksw2.acceptors = is_spliced && bits % 7 != 0 ? s->sites[1] : NULL;
    }
}

static alnplug_sequence add_letters(sample *s, const uint8_t *letters, int count) {
    g_byte_array_append(s->letters, letters, (guint)count);
    return (alnplug_sequence){s->letters->len - (guint)count, (uint32_t)count, 0};
}

/* The first two jobs are bad. */
static sample *sample_new(rng *random, uint32_t operation, bool is_usual, int longest) {
    sample *s = g_new0(sample, 1);
    s->letters = g_byte_array_new();
    choose_scoring(random, operation, is_usual, s);
    for (int i = 0; i < 2 * HARD_PAIR_ROOM; i++)
        s->sites[i % 2][i / 2] = (int8_t)(rng_one_in(random, 8) ? rng_between(random, -4, 9) : -9);
    for (any_job *j = s->jobs; j < s->jobs + JOBS; j++) {
        hard_pair pair;
        const int band = rng_between(random, 0, 70);
        hard_pair_make(random, j == s->jobs + 2 ? longest : MIN(longest, 150), band, &pair);
        j->query = add_letters(s, pair.query, pair.query_length);
        j->target = add_letters(s, pair.target, pair.target_length);
        choose_fields(random, operation, band, s, j);
    }
    s->jobs[0].flags |= 1U << 30;
    s->jobs[1].target.offset = s->letters->len;
    s->pool = (alnplug_pool){.size = sizeof s->pool,
                             .encoding = ALNPLUG_BYTES,
                             .data = s->letters->data,
                             .length = s->letters->len,
                             .letters = is_usual ? "ACGTN" : "TGCA"};
    s->batch = (alnplug_batch){sizeof s->batch, operation,       &s->params, &s->pool,
                               &s->pool,        s->jobs,         s->wanted,  JOBS,
                               sizeof *s->jobs, sizeof *s->hits, &s->cigars};
    memset(s->hits, 0xa5, sizeof s->hits);
    return s;
}

static void sample_free(sample *s) {
    alnplug_blocks_free(&s->cigars.blocks);
    g_byte_array_unref(s->letters);
    g_free(s);
}

static bool start(exam *e, sample *s) {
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
    return status == ALNPLUG_UNSUPPORTED || exam_expect(e, status, ALNPLUG_OK, "submit", &message);
}

static bool is_same(const any_hit *a, const any_hit *b) {
    return a->status == b->status && a->cigar_count == b->cigar_count &&
           memcmp(a->fields, b->fields, sizeof a->fields) == 0 &&
           (a->cigar_count == 0 ||
            memcmp(a->cigar, b->cigar, a->cigar_count * sizeof *a->cigar) == 0);
}

static bool finish(exam *e, const sample *s, bool must_run) {
    alnplug_completion done = {.size = sizeof done};
    alnplug_message message = {""};
    if (s->ticket != 0)
        PASSES(exam_expect(e,
                           e->table->poll(e->instance, s->ticket, ALNPLUG_FOREVER, &done, &message),
                           ALNPLUG_OK, "poll", &message));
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
 * memory, and timing. */
static bool mimics(exam *e, const test *self) {
    const bool is_ksw2 = strcmp(self->name, "ksw2") == 0;
    const alnplug_extension *table =
        extension_of(e->table, is_ksw2 ? ALNPLUG_KSW2_NAME : ALNPLUG_BWA_NAME);
    if (exam_skips(e, table == NULL, "the plugin lacks the extension"))
        return true;
    REQUIRE(e, table->size >= sizeof *table && table->version >= 1,
            "the table lacks its size or version");
    const alnplug_timing *timing = e->table->extension(ALNPLUG_TIMING_NAME, 1);
    const uint32_t first = is_ksw2 ? ALNPLUG_KSW2_EXTZ2 : ALNPLUG_BWA_EXTEND2;
    const int rounds = OPERATIONS * (e->effort + 1),
              at_once = (int)MIN(e->description.max_tickets, 3);
    rng random = {e->seed};
    gint timed = 0;
    for (int round = 0; round < rounds; round++) {
        if (round == rounds - OPERATIONS)
            PASSES(exam_restart(e, "memory=1M"));
        if (round == rounds - 1 && timing != NULL)
            timing->set_hooks(e->instance,
                              &(alnplug_hooks){sizeof(alnplug_hooks), 0, &timed, count_times, NULL},
                              NULL);
        sample *samples[3];
        for (int i = 0; i < at_once; i++)
            PASSES(
                start(e, samples[i] = sample_new(&random, first + (uint32_t)round % OPERATIONS,
                                                 i != 1, 100 << MIN(round / OPERATIONS + i, 5))));
        for (int i = at_once - 1; i >= 0; i--) {
            PASSES(finish(e, samples[i], i != 1));
            sample_free(samples[i]);
        }
    }
    REQUIRE(e, timing == NULL || timed > 0, "no batch reported its times");
    return true;
}

const test extension_tests[] = {{"ksw2", mimics, {0}}, {"bwa", mimics, {0}}, {NULL, NULL, {0}}};
