/* Batch checking. The input's first byte picks an operation, and the rest flips bits of a valid
 * batch. Its pointers, and the counts that say how much lies behind them, stay true, since no check
 * could tell. A job that passes lies in its pools.
 */
#include "fuzz.h"
#include "ops/bwa_align/spec.h"
#include "ops/ksw2/spec.h"
#include "ops/pairwise/job.h"

#include <string.h>

enum { SYMBOLS = 64, TARGETS = 2, JOBS = 2, QUALITIES = 256, LETTERS = 40 };

typedef struct parts {
    alnplug_batch batch;
    union {
        alnplug_params params;
        alnplug_ksw2_params ksw2;
        alnplug_bwa_params bwa;
    };
    alnplug_scoring scoring;
    alnplug_pool pools[2];
    union {
        alnplug_align_job align[JOBS];
        alnplug_search_job search[JOBS];
        alnplug_ksw2_job ksw2[JOBS];
        alnplug_bwa_job bwa[JOBS];
    } jobs;
    alnplug_sequence targets[TARGETS];
    char alphabet[LETTERS + 1], letters[2][LETTERS + 1];
    int8_t scores[QUALITIES];
} parts;

#define AT_MOST(field, limit) ((field) = (field) < (limit) ? (field) : (limit))
#define IF_SET(field, pointer) ((field) = (field) != NULL ? (pointer) : NULL)

static parts valid_parts(void) {
    const alnplug_pool bases = {.size = sizeof bases, .length = SYMBOLS};
    const alnplug_sequence some = {.length = 8};
    return (parts){.batch = {.size = sizeof(alnplug_batch),
                             .operation = ALNPLUG_ALIGN,
                             .job_count = JOBS,
                             .job_stride = sizeof(alnplug_align_job),
                             .hit_stride = sizeof(alnplug_hit)},
                   .params = {.size = sizeof(alnplug_params)},
                   .scoring = {.size = sizeof(alnplug_scoring),
                               .match = 1,
                               .mismatch = -4,
                               .ambiguous = -1,
                               .deletion = {6, 1},
                               .insertion = {6, 1}},
                   .pools = {bases, bases},
                   .jobs.align = {{.query = some, .target = some}, {.query = some, .target = some}},
                   .targets = {some, some},
                   .alphabet = "ACGTX",
                   .letters = {"ACGTN", "ACGT"}};
}

static const operation_spec *spec_of(uint32_t number) {
    static const operation_spec *const specs[] = {&pairwise_spec, &ksw2_spec, &bwa_align_spec,
                                                  NULL};
    const operation_spec *const *spec = specs;
    while (*spec != NULL && (number < (*spec)->first_operation || number > (*spec)->last_operation))
        spec++;
    return *spec;
}

static void make_dna_pair(parts *p, uint32_t number) {
    const alnplug_sequence some = p->targets[0];
    const bool is_ksw2 = spec_of(number) == &ksw2_spec;
    p->batch.operation = number;
    p->batch.job_stride = is_ksw2 ? sizeof(alnplug_ksw2_job) : sizeof(alnplug_bwa_job);
    if (is_ksw2)
        p->ksw2 = (alnplug_ksw2_params){.size = sizeof p->ksw2,
                                        .gap = {4, 2},
                                        .gap2 = {number == ALNPLUG_KSW2_EXTZ2 ? 0 : 24, 0},
                                        .matrix = {2, -4}};
    else
        p->bwa = (alnplug_bwa_params){
            .size = sizeof p->bwa, .deletion = {6, 1}, .insertion = {6, 1}, .matrix = {1, -4}};
    memset(&p->jobs, 0, sizeof p->jobs);
    p->jobs.bwa[0] = (alnplug_bwa_job){.query = some, .target = some};
}

static void make_true(parts *p) {
    static const uint8_t symbols[SYMBOLS];
    static const int8_t matrix[LETTERS * LETTERS];
    static alnplug_hit hits[1]; /* checking writes none */
    AT_MOST(p->batch.size, sizeof p->batch);
    AT_MOST(p->params.size, sizeof p->ksw2);
    AT_MOST(p->scoring.size, sizeof p->scoring);
    AT_MOST(p->batch.job_count, JOBS);
    AT_MOST(p->batch.job_stride, sizeof p->jobs / JOBS);
    AT_MOST(p->scoring.quality_count, QUALITIES);
    p->batch.params = &p->params;
    p->batch.queries = &p->pools[0];
    p->batch.targets = &p->pools[1];
    p->batch.jobs = &p->jobs;
    p->batch.hits = hits;
    if (spec_of(p->batch.operation) == &pairwise_spec) {
        AT_MOST(p->params.target_count, TARGETS);
        p->params.scoring = &p->scoring;
        IF_SET(p->params.targets, p->targets);
    }
    p->alphabet[LETTERS] = '\0';
    IF_SET(p->scoring.quality_match, p->scores);
    IF_SET(p->scoring.quality_mismatch, p->scores);
    IF_SET(p->scoring.alphabet, p->alphabet);
    IF_SET(p->scoring.matrix, matrix);
    for (int i = 0; i < 2; i++) {
        AT_MOST(p->pools[i].size, sizeof p->pools[i]);
        AT_MOST(p->pools[i].length, SYMBOLS);
        p->pools[i].data = symbols;
        p->letters[i][LETTERS] = '\0';
        IF_SET(p->pools[i].letters, p->letters[i]);
        IF_SET(p->pools[i].qualities, symbols);
    }
}

static bool lies_in(alnplug_sequence s, const alnplug_pool *symbols) {
    return s.offset <= symbols->length && s.length <= symbols->length - s.offset;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    parts p = valid_parts();
    const uint32_t kind = size > 0 ? data[0] % 8U : 0;
    if (kind >= 1 && kind <= 6)
        make_dna_pair(&p,
                      kind <= 3 ? ALNPLUG_KSW2_EXTZ2 + kind - 1 : ALNPLUG_BWA_EXTEND2 + kind - 4);
    for (size_t i = 0; i + 1 < size && i < sizeof p; i++)
        ((uint8_t *)&p)[i] ^= data[i + 1];
    make_true(&p);
    static union {
        request base;
        pairwise_request pairwise;
        dna_request dna;
    } r;
    memset(&r, 0, sizeof r);
    const operation_spec *spec = spec_of(p.batch.operation);
    alnplug_message message = {""};
    if (spec == NULL || request_read(spec, &p.batch, NULL, &r.base, &message) != ALNPLUG_OK) {
        REQUIRE(spec == NULL || message.text[0] != '\0');
        return 0;
    }
    for (uint64_t i = 0; i < r.base.job_count; i++) {
        REQUIRE(spec->job_cost == NULL || spec->job_cost(&r.base, i) >= 0);
        job j;
        alnplug_ksw2_job ksw2;
        alnplug_bwa_job bwa;
        if (spec == &ksw2_spec && ksw2_job_read(&r.dna, i, &ksw2, &message) == ALNPLUG_OK)
            REQUIRE(lies_in(ksw2.query, &p.pools[0]) && lies_in(ksw2.target, &p.pools[1]));
        if (spec == &bwa_align_spec && bwa_align_job_read(&r.dna, i, &bwa, &message) == ALNPLUG_OK)
            REQUIRE(lies_in(bwa.query, &p.pools[0]) && lies_in(bwa.target, &p.pools[1]));
        if (spec != &pairwise_spec || job_read(&r.pairwise, i, &j, &message) != ALNPLUG_OK)
            continue;
        REQUIRE(lies_in(j.query, &p.pools[0]));
        REQUIRE(r.pairwise.is_search
                    ? (uint64_t)j.first_target + j.target_count <= r.pairwise.target_count
                    : lies_in(j.target, &p.pools[1]));
    }
    return 0;
}
