/* Batch checking. The input flips bits of a valid batch. Its pointers, and the counts that say how
 * much lies behind them, stay true, since no check could tell. A job that passes lies in its pools.
 */
#include "common/job.h"
#include "fuzz.h"

#include <string.h>

enum { SYMBOLS = 64, TARGETS = 2, JOBS = 2, QUALITIES = 256, LETTERS = 40 };

typedef struct parts {
    alnplug_batch batch;
    alnplug_params params;
    alnplug_scoring scoring;
    alnplug_pool pools[2];
    union {
        alnplug_align_job align[JOBS];
        alnplug_search_job search[JOBS];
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

static void make_true(parts *p) {
    static const uint8_t symbols[SYMBOLS];
    static const int8_t matrix[LETTERS * LETTERS];
    static alnplug_hit hits[1]; /* checking writes none */
    AT_MOST(p->batch.size, sizeof p->batch);
    AT_MOST(p->params.size, sizeof p->params);
    AT_MOST(p->scoring.size, sizeof p->scoring);
    AT_MOST(p->batch.job_count, JOBS);
    AT_MOST(p->batch.job_stride, sizeof p->jobs / JOBS);
    AT_MOST(p->params.target_count, TARGETS);
    AT_MOST(p->scoring.quality_count, QUALITIES);
    p->batch.params = &p->params;
    p->batch.queries = &p->pools[0];
    p->batch.targets = &p->pools[1];
    p->batch.jobs = &p->jobs;
    p->batch.hits = hits;
    p->params.scoring = &p->scoring;
    p->alphabet[LETTERS] = '\0';
    IF_SET(p->params.targets, p->targets);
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
    for (size_t i = 0; i < size && i < sizeof p; i++)
        ((uint8_t *)&p)[i] ^= data[i];
    make_true(&p);
    static request r;
    alnplug_message message = {""};
    if (request_read(&p.batch, 0, &r, &message) != ALNPLUG_OK) {
        REQUIRE(message.text[0] != '\0');
        return 0;
    }
    for (uint64_t i = 0; i < r.job_count; i++) {
        job j;
        if (job_read(&r, i, &j, &message) != ALNPLUG_OK)
            continue;
        REQUIRE(lies_in(j.query, &p.pools[0]));
        REQUIRE(r.is_search ? (uint64_t)j.first_target + j.target_count <= r.target_count
                            : lies_in(j.target, &p.pools[1]));
    }
    return 0;
}
