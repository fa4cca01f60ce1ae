/* Compares a plugin with ref on seeded random batches, and the vector packer with the scalar rule.
 * It needs only libc, so that a bare cross-compiler can build it. */
#include "check/random.h"
#include "device/pack.h"

#include <alnplug/bwa.h>
#include <alnplug/host.h>
#include <stdio.h>
#include <stdlib.h>

#define ROUNDS 400
#define JOBS 40
#define POOL 4096

typedef struct round_data {
    char text[POOL];
    uint8_t qualities[POOL];
    int8_t scores[25];
    alnplug_scoring scoring;
    alnplug_params params;
    alnplug_align_job jobs[JOBS];
} round_data;

static void make_scoring(rng *random, round_data *d) {
    const int scale = rng_one_in(random, 4) ? 25 : 1;
    for (size_t i = 0; i < sizeof d->scores; i++)
        d->scores[i] = (int8_t)(scale * (i % 6 == 0 ? 3 : rng_between(random, -5, 0)));
    d->scoring = (alnplug_scoring){
        .size = sizeof d->scoring,
        .match = scale * rng_between(random, 1, 5),
        .mismatch = d->scores[1],
        .ambiguous = -1,
        .deletion = {scale * rng_between(random, 0, 8), rng_between(random, 0, 3)},
        .insertion = {rng_between(random, 0, 8), scale * rng_between(random, 1, 9)}};
    if (rng_one_in(random, 4)) {
        d->scoring.flags = ALNPLUG_TWO_PIECE;
        d->scoring.deletion2 = d->scoring.insertion2 = (alnplug_gap){12, rng_between(random, 0, 1)};
    }
    if (rng_one_in(random, 6)) {
        d->scoring.alphabet = "ACGTX";
        d->scoring.matrix = d->scores;
    } else if (rng_one_in(random, 5)) {
        d->scoring.quality_count = 12;
        d->scoring.quality_match = d->scores;
        d->scoring.quality_mismatch = d->scores + 13;
    }
}

/* The second half of the pool is the first with edits. */
static void make_round(rng *random, round_data *d) {
    for (int i = 0, from = 0; i < POOL; i++) {
        from += i > POOL / 2 && rng_one_in(random, 30) ? rng_between(random, 0, 2) : i > POOL / 2;
        d->text[i] = (char)(i >= POOL / 2 && !rng_one_in(random, 20)
                                ? d->text[from]
                                : "ACGTN"[rng_between(random, 0, 100) / 25]);
        d->qualities[i] = (uint8_t)rng_between(random, 0, 15);
    }
    make_scoring(random, d);
    const uint32_t mode = (uint32_t)rng_between(random, ALNPLUG_LOCAL, ALNPLUG_EXTEND);
    d->params = (alnplug_params){
        .size = sizeof d->params,
        .mode = mode,
        .scoring = &d->scoring,
        .zdrop = mode == ALNPLUG_EXTEND ? rng_between(random, 0, 60) : 0,
        .flags = ALNPLUG_CIGAR |
                 (mode == ALNPLUG_GLOBAL ? 2U * (uint32_t)rng_between(random, 0, 15) : 0)};
    const int longest = rng_one_in(random, 20) ? 700 : 140,
              band = rng_one_in(random, 3) ? rng_between(random, 1, 90) : 0;
    for (int i = 0; i < JOBS; i++) {
        const uint64_t offset = (uint64_t)rng_between(random, 0, 1000);
        d->jobs[i] = (alnplug_align_job){
            .query = {POOL / 2 + offset, (uint32_t)rng_between(random, 0, longest), 0},
            .target = {offset, (uint32_t)rng_between(random, 0, longest), rng_one_in(random, 9)},
            .flags = band > 0 ? ALNPLUG_BANDED : 0,
            .band_low = -band,
            .band_high = band};
    }
}

static bool plugins_agree(alnplug_session *const *sessions, rng *random) {
    static round_data d;
    make_round(random, &d);
    const alnplug_pool both = {
        .size = sizeof both, .data = d.text, .length = POOL, .qualities = d.qualities};
    alnplug_hit hits[2][JOBS];
    alnplug_blocks cigars = {NULL};
    const uint64_t count = rng_one_in(random, 3) ? 2 : JOBS;
    bool is_same = true;
    for (int side = 0; side < 2; side++) {
        const alnplug_batch batch = {sizeof batch,   ALNPLUG_ALIGN, &d.params,  &both,
                                     &both,          d.jobs,        hits[side], count,
                                     sizeof *d.jobs, sizeof **hits, &cigars};
        is_same &= alnplug_run(sessions[side], &batch, NULL, NULL) == ALNPLUG_OK;
    }
    for (uint64_t i = 0; is_same && i < count; i++) {
        const uint32_t *cigar = hits[0][i].cigar;
        hits[0][i].cigar = hits[1][i].cigar;
        is_same = memcmp(&hits[0][i], &hits[1][i], sizeof **hits) == 0 &&
                  (cigar == NULL ||
                   memcmp(cigar, hits[1][i].cigar, hits[0][i].cigar_count * sizeof *cigar) == 0);
    }
    alnplug_blocks_free(&cigars);
    return is_same;
}

static bool extensions_agree(alnplug_session *const *sessions, rng *random) {
    static round_data d;
    make_round(random, &d);
    alnplug_bwa_params params = {.size = sizeof params, .deletion = {6, 1}, .insertion = {3, 2}};
    for (int i = 0; i < 25; i++)
        params.matrix[i] = (int8_t)(i % 5 == 4 || i >= 20 ? -1 : i % 6 == 0 ? 1 : -4);
    alnplug_bwa_job jobs[JOBS];
    for (int i = 0; i < JOBS; i++)
        jobs[i] =
            (alnplug_bwa_job){.query = d.jobs[i].query,
                              .target = d.jobs[i].target,
                              .band = i,
                              .initial_score = rng_between(random, 1, i % 9 == 0 ? 30000 : 99),
                              .zdrop = i % 4 * 9};
    const alnplug_pool both = {.size = sizeof both, .data = d.text, .length = POOL};
    alnplug_bwa_hit hits[2][JOBS];
    bool is_same = true;
    for (int side = 0; side < 2; side++)
        is_same &= alnplug_run(sessions[side],
                               &(alnplug_batch){sizeof(alnplug_batch), ALNPLUG_BWA_EXTEND2, &params,
                                                &both, &both, jobs, hits[side], JOBS, sizeof *jobs,
                                                sizeof **hits, NULL},
                               NULL, NULL) == ALNPLUG_OK;
    return is_same && memcmp(hits[0], hits[1], sizeof *hits) == 0;
}

static bool packs_right(const char *letters) {
    uint8_t bytes[257 * 32], packed[sizeof bytes / 2 + PACK_SLACK];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i % 257);
    const alnplug_pool in = {.size = sizeof in,
                             .encoding = letters != NULL ? ALNPLUG_BYTES : ALNPLUG_ASCII,
                             .data = bytes,
                             .length = sizeof bytes,
                             .letters = letters};
    alphabet bases;
    pool source;
    packer p;
    if (alphabet_read(NULL, &bases, NULL) != ALNPLUG_OK ||
        pool_read(&in, &bases, &source, NULL) != ALNPLUG_OK)
        return false;
    packer_init(&p, &source, 0);
    pack(&p, 0, sizeof bytes, packed, 0);
    bool is_right = p.vectors != NULL;
    for (size_t i = 0; i < sizeof bytes; i++)
        is_right &= (packed[i / 2] >> i % 2 * 4 & 15) == pool_letter(&source, i);
    return is_right;
}

int main(int argc, char **argv) {
    alnplug_session *sessions[2];
    alnplug_message message = {"usage: compare PLUGIN REF"};
    for (int side = 0; side < 2; side++)
        if (argc != 3 ||
            alnplug_open(&(alnplug_session_config){.size = sizeof(alnplug_session_config),
                                                   .flags = ALNPLUG_NO_FALLBACK,
                                                   .plugin = argv[1 + side],
                                                   .options = "threads=0"},
                         &sessions[side], &message) != ALNPLUG_OK) {
            puts(message.text);
            return 1;
        }
    int agreed = 0;
    for (rng random = {1}; agreed < ROUNDS && plugins_agree(sessions, &random) &&
                           extensions_agree(sessions, &random);)
        agreed++;
    const bool is_packed = packs_right(NULL) && packs_right("=ACMGRSVTWYHKDBN");
    printf("%d of %d batches agree; the packer is %s\n", agreed, ROUNDS,
           is_packed ? "right" : "wrong");
    alnplug_close(sessions[0]);
    alnplug_close(sessions[1]);
    return agreed == ROUNDS && is_packed ? 0 : 1;
}
