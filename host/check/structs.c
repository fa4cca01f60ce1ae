/* Tests of what a plugin accepts: struct sizes, unknown values, bad jobs and limits. */
#include "conformance.h"

#include <sys/mman.h>

#define EXTRA 16
#define CANARY 0x5c
#define OPTIONAL_FEATURES (~(uint64_t)MODE_FEATURES)

/* An align batch that uses no optional field. */
static random_batch *simple_batch(conformance *e) {
    return conformance_batch(e, (recipe){.jobs = 12, .longest_query = 60, .longest_target = 80},
                             OPTIONAL_FEATURES | ALNPLUG_HAS_EXTEND);
}

enum { BATCH, PARAMS, SCORING, QUERIES, TARGETS, JOBS, HITS, PARTS };

/* A random batch's structs at other sizes. What follows an input is not zero, nor what an output
 * replaces.
 */
typedef struct resized {
    size_t sizes[PARTS];
    uint8_t *parts[PARTS];
} resized;

static void resized_clear(resized *r) {
    for (int part = 0; part < PARTS; part++)
        g_free(r->parts[part]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(resized, resized_clear)

static void resize(resized *r, const attempt *a, bool is_newer) {
    const random_batch *t = a->input;
    const void *sources[] = {&a->batch,        &t->params,    &t->scoring, &t->queries.pool,
                             &t->targets.pool, t->jobs->data, NULL};
    const size_t known[] = {sizeof a->batch,      sizeof t->params,     sizeof t->scoring,
                            sizeof(alnplug_pool), sizeof(alnplug_pool), sizeof(alnplug_align_job),
                            sizeof(alnplug_hit)};
    const size_t least[] = {offsetof(alnplug_batch, context), offsetof(alnplug_params, targets),
                            offsetof(alnplug_scoring, flags), offsetof(alnplug_pool, letters),
                            offsetof(alnplug_pool, letters),  offsetof(alnplug_align_job, flags),
                            offsetof(alnplug_hit, target)};
    for (int part = 0; part < PARTS; part++) {
        const size_t size = r->sizes[part] = is_newer ? known[part] + EXTRA : least[part],
                     count = part >= JOBS ? t->jobs->len : 1;
        uint8_t *bytes = r->parts[part] =
            memset(g_malloc(count * size + 256), CANARY, count * size + 256);
        for (size_t i = 0; part != HITS && i < count; i++)
            memcpy(memset(bytes + i * size, 0, size),
                   (const uint8_t *)sources[part] + i * known[part], MIN(size, known[part]));
        if (part < JOBS)
            *(uint32_t *)bytes = (uint32_t)size;
    }
    alnplug_batch *b = (alnplug_batch *)r->parts[BATCH];
    b->params = r->parts[PARAMS];
    b->queries = (alnplug_pool *)r->parts[QUERIES];
    b->targets = (alnplug_pool *)r->parts[TARGETS];
    b->jobs = r->parts[JOBS];
    b->hits = r->parts[HITS];
    b->job_stride = (uint32_t)r->sizes[JOBS];
    b->hit_stride = (uint32_t)r->sizes[HITS];
    ((alnplug_params *)r->parts[PARAMS])->scoring = (alnplug_scoring *)r->parts[SCORING];
}

static bool all_are(const void *bytes, size_t begin, size_t end, uint8_t value) {
    while (begin < end && ((const uint8_t *)bytes)[begin] == value)
        begin++;
    return begin >= end;
}

static bool run_resized(conformance *e, attempt *a, const resized *r, bool is_newer) {
    PASSES(conformance_expect(
        e, e->table->submit(e->instance, (alnplug_batch *)r->parts[BATCH], &a->ticket, &a->message),
        ALNPLUG_OK, "submit with other sizes", &a->message));
    alnplug_completion room[2];
    const size_t size = is_newer ? sizeof *room + EXTRA : offsetof(alnplug_completion, context),
                 stride = r->sizes[HITS];
    memset(room, CANARY, sizeof room);
    room->size = (uint32_t)size;
    PASSES(conformance_expect(
        e, e->table->poll(e->instance, a->ticket, ALNPLUG_FOREVER, room, &a->message), ALNPLUG_OK,
        "poll with another size", &a->message));
    REQUIRE(e,
            room->ticket == a->ticket && all_are(room, sizeof *room, size, 0) &&
                all_are(room, size, sizeof room, CANARY),
            "poll does not fill exactly the completion's size");
    const size_t count = a->batch.job_count;
    REQUIRE(e, all_are(r->parts[HITS], count * stride, count * stride + 256, CANARY),
            "hits are written past the end of the array");
    for (size_t i = 0; i < count; i++) {
        REQUIRE(e, all_are(r->parts[HITS] + i * stride, sizeof *a->hits, stride, 0),
                "the unknown end of a hit is not set to zero");
        memcpy(memset(&a->hits[i], 0, sizeof *a->hits), r->parts[HITS] + i * stride,
               MIN(stride, sizeof *a->hits));
    }
    return true;
}

static bool older_host(conformance *e, const test *self) {
    (void)self;
    g_autoptr(random_batch) t = simple_batch(e);
    g_autoptr(attempt) a = attempt_new(t);
    g_auto(resized) r = {0};
    resize(&r, a, false);
    PASSES(run_resized(e, a, &r, false) && conformance_compare(e, a));
    a->batch.size = 8;
    return conformance_expect(e, attempt_submit(e, a), ALNPLUG_INVALID, "a batch that is too short",
                              &a->message);
}

static bool newer_host(conformance *e, const test *self) {
    (void)self;
    g_autoptr(random_batch) t = simple_batch(e);
    g_autoptr(attempt) a = attempt_new(t);
    g_auto(resized) r = {0};
    resize(&r, a, true);
    PASSES(run_resized(e, a, &r, true) && conformance_compare(e, a));
    for (int part = 0; part < JOBS; part++) {
        r.parts[part][r.sizes[part] - 1] = 1;
        PASSES(conformance_expect(
            e,
            e->table->submit(e->instance, (alnplug_batch *)r.parts[BATCH], &a->ticket, &a->message),
            ALNPLUG_UNSUPPORTED, "a struct with an unknown field set", &a->message));
        r.parts[part][r.sizes[part] - 1] = 0;
    }
    r.parts[JOBS][r.sizes[JOBS] - 1] = 1;
    PASSES(run_resized(e, a, &r, true) &&
           conformance_expect(e, a->hits[0].status, ALNPLUG_UNSUPPORTED,
                              "a job with an unknown field set", NULL));

    alnplug_description room[2];
    memset(room, CANARY, sizeof room);
    room->size = sizeof *room + EXTRA;
    PASSES(conformance_expect(e, e->table->describe(e->instance, room, NULL), ALNPLUG_OK,
                              "describe with a longer struct", NULL));
    REQUIRE(e, all_are(room + 1, 0, EXTRA, 0) && all_are(room + 1, EXTRA, sizeof *room, CANARY),
            "describe does not fill exactly the struct's size");
    return true;
}

static bool unknown_values(conformance *e, const test *self) {
    (void)self;
    g_autoptr(random_batch) t = simple_batch(e);
    g_autoptr(attempt) a = attempt_new(t);
    const struct {
        const char *what;
        uint32_t *field;
        alnplug_status wanted;
    } changes[] = {
        {"an unknown operation", &a->batch.operation, ALNPLUG_UNSUPPORTED},
        {"an unknown mode", &t->params.mode, ALNPLUG_UNSUPPORTED},
        {"an unknown flag in the params", &t->params.flags, ALNPLUG_UNSUPPORTED},
        {"an unknown flag in the scoring", &t->scoring.flags, ALNPLUG_UNSUPPORTED},
        {"an unknown encoding", &t->queries.pool.encoding, ALNPLUG_UNSUPPORTED},
        {"a reserved field in a pool", &t->targets.pool.reserved, ALNPLUG_UNSUPPORTED},
        {"a match score out of range", (uint32_t *)&t->scoring.match, ALNPLUG_INVALID},
        {"a gap cost out of range", (uint32_t *)&t->scoring.insertion.open, ALNPLUG_INVALID},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        *changes[i].field ^= 1U << 30;
        PASSES(conformance_expect(e, attempt_run(e, a), changes[i].wanted, changes[i].what,
                                  &a->message));
        *changes[i].field ^= 1U << 30;
    }
    REQUIRE(e,
            e->table->size <= offsetof(alnplug_plugin, extension) || e->table->extension == NULL ||
                (e->table->extension("no.such.extension", 1) == NULL &&
                 e->table->extension(ALNPLUG_TIMING_NAME, UINT32_MAX) == NULL),
            "an unknown extension or version is found");
    return conformance_try(e, t);
}

/* What a plugin does not claim it must refuse, or else get right. */
static bool unclaimed_features(conformance *e, const test *self) {
    (void)self;
    for (uint64_t feature = 1; feature <= ALNPLUG_HAS_SEQUENCE_FLAGS; feature *= 2) {
        if (e->description.features & feature)
            continue;
        g_autoptr(random_batch) t = conformance_batch(
            e, (recipe){.always = feature, .jobs = 20, .longest_query = 60, .longest_target = 80},
            OPTIONAL_FEATURES);
        g_autoptr(attempt) a = attempt_new(t);
        g_autoptr(attempt) wanted = conformance_reference(e, t);
        const alnplug_status status = attempt_run(e, a);
        PASSES(wanted != NULL &&
               (status == ALNPLUG_OK ||
                conformance_expect(e, status, ALNPLUG_UNSUPPORTED, "a feature that is not claimed",
                                   &a->message)));
        for (size_t i = 0; status == ALNPLUG_OK && i < t->jobs->len * random_batch_hits_per_job(t);
             i++)
            REQUIRE(e,
                    a->hits[i].status == ALNPLUG_UNSUPPORTED ||
                        hits_equal(&wanted->hits[i], &a->hits[i]),
                    "feature 0x%x is not claimed, and is ignored where it should be refused",
                    (unsigned)feature);
    }
    return true;
}

static bool bad_jobs(conformance *e, const test *self) {
    (void)self;
    g_autoptr(random_batch) t = simple_batch(e);
    alnplug_align_job *jobs = (alnplug_align_job *)t->jobs->data;
    jobs[1].query.offset = t->queries.pool.length + 1;
    jobs[3].target = (alnplug_sequence){UINT64_MAX, 2, 0};
    jobs[4].target = (alnplug_sequence){1, (uint32_t)t->targets.pool.length, 0};
    jobs[6].flags = 1U << 30;
    jobs[7].query.flags = 1U << 30;
    jobs[9].reserved = 1;
    g_autoptr(attempt) a = attempt_new(t);
    PASSES(conformance_expect(e, attempt_run(e, a), ALNPLUG_OK, "a batch with some bad jobs",
                              &a->message) &&
           conformance_compare(e, a));
    REQUIRE(e, a->hits[1].status == ALNPLUG_INVALID && a->hits[6].status == ALNPLUG_UNSUPPORTED,
            "bad jobs are not refused");
    REQUIRE(e, a->message.text[0] != '\0', "poll does not say why a job was refused");
    return true;
}

static bool refuses_one(conformance *e, random_batch *t, uint64_t query_length,
                        uint64_t target_length, alnplug_status wanted) {
    alnplug_align_job *job = &g_array_index(t->jobs, alnplug_align_job, 1);
    job->query.length = job->target.length = 0;
    g_autoptr(attempt) others = conformance_reference(e, t);
    g_autoptr(attempt) a = attempt_new(t);
    job->query.length = (uint32_t)query_length;
    job->target.length = (uint32_t)target_length;
    g_autofree char *what =
        g_strdup_printf("a job of %u x %u", job->query.length, job->target.length);
    PASSES(others != NULL &&
           conformance_expect(e, attempt_run(e, a), ALNPLUG_OK, "a batch with a job past a limit",
                              &a->message) &&
           conformance_expect(e, a->hits[1].status, wanted, what, NULL));
    for (size_t i = 0; i < t->jobs->len; i++)
        REQUIRE(e, i == 1 || hits_equal(&others->hits[i], &a->hits[i]), "%s spoils another job",
                what);
    return true;
}

static bool past_each_limit(conformance *e, random_batch *t) {
    const alnplug_description *d = &e->description;
    const uint64_t m = d->max_query_length, n = d->max_target_length;
    PASSES(m == UINT32_MAX || refuses_one(e, t, m + 1, 1, ALNPLUG_TOO_LARGE));
    PASSES(n == UINT32_MAX || refuses_one(e, t, 1, n + 1, ALNPLUG_TOO_LARGE));
    PASSES(d->max_cells / m >= n || refuses_one(e, t, m, d->max_cells / m + 1, ALNPLUG_TOO_LARGE));
    if (d->features & ALNPLUG_HAS_GLOBAL && n >= 20000 && d->max_cells >= 20000) {
        t->params.mode = ALNPLUG_GLOBAL;
        t->scoring.deletion.extend = 32767;
        PASSES(refuses_one(e, t, 1, 20000, ALNPLUG_OVERFLOW));
    }
    const uint64_t width = d->max_traced_cells / (m + 1024) + 1;
    t->params.flags = ALNPLUG_CIGAR;
    return !(d->features & ALNPLUG_HAS_CIGAR) || width > MIN(m, n) ||
           refuses_one(e, t, m, width, ALNPLUG_TOO_LARGE);
}

/* Pools of more than 2^32 symbols, of which only the random batch's own take memory. */
static bool limits(conformance *e, const test *self) {
    (void)self;
    const size_t start = ((size_t)1 << 32) + 3, bytes = 2 * start + 65536;
    uint8_t *space = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    REQUIRE(e, space != MAP_FAILED, "the test cannot map 8 GiB of address space");
    REQUIRE(e, e->description.max_query_length > 0 && e->description.max_target_length > 0,
            "the plugin states no limits");
    g_autoptr(random_batch) t = simple_batch(e);
    const alnplug_pool wide = {.size = sizeof wide, .data = space, .length = bytes};
    memcpy(space + start, t->queries.pool.data, t->queries.pool.length);
    memcpy(space + start + t->queries.pool.length, t->targets.pool.data, t->targets.pool.length);
    t->batch.queries = t->batch.targets = &wide;
    for (guint i = 0; i < t->jobs->len; i++) {
        g_array_index(t->jobs, alnplug_align_job, i).query.offset += start;
        g_array_index(t->jobs, alnplug_align_job, i).target.offset +=
            start + t->queries.pool.length;
    }
    return conformance_try(e, t) && past_each_limit(e, t) && munmap(space, bytes) == 0;
}

const test struct_tests[] = {
    {"older-host", older_host, {0}},
    {"newer-host", newer_host, {0}},
    {"unknown-values", unknown_values, {0}},
    {"unclaimed-features", unclaimed_features, {0}},
    {"bad-jobs", bad_jobs, {0}},
    {"limits", limits, {0}},
    {NULL, NULL, {0}},
};
