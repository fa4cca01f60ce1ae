/* Known answers, and seeded random batches against ref, on every plugin. */
#include "suites.h"

#include <stdlib.h>

enum { NAME, MODE, MATCH, MISMATCH, OPEN, EXTEND, QUERY, TARGET, ANSWER, FIELDS = 14 };

static int32_t number(const char *text) {
    return (int32_t)strtol(text, NULL, 10);
}

static char *answer_of(const alnplug_hit *hit) {
    GString *text = g_string_new(NULL);
    g_string_printf(text, "%d\t%u\t%u\t%u\t%u\t%s", hit->score, hit->query_begin, hit->query_end,
                    hit->target_begin, hit->target_end, hit->cigar_count == 0 ? "*" : "");
    for (uint32_t i = 0; i < hit->cigar_count; i++)
        g_string_append_printf(text, "%u%c", hit->cigar[i] >> 4, "MID"[hit->cigar[i] & 15]);
    return g_string_free(text, FALSE);
}

/* The case comes several times over, since a plugin may treat a lone job differently. */
static void run_case(alnplug_session *session, char **f, size_t copies) {
    const alnplug_gap gap = {number(f[OPEN]), number(f[EXTEND])};
    const alnplug_scoring scoring = {.size = sizeof scoring,
                                     .match = number(f[MATCH]),
                                     .mismatch = -number(f[MISMATCH]),
                                     .ambiguous = -1,
                                     .deletion = gap,
                                     .insertion = gap};
    const alnplug_params params = {.size = sizeof params,
                                   .scoring = &scoring,
                                   .flags = ALNPLUG_CIGAR,
                                   .mode = f[MODE][0] == 'l'   ? ALNPLUG_LOCAL
                                           : f[MODE][0] == 'g' ? ALNPLUG_GLOBAL
                                                               : ALNPLUG_SEMIGLOBAL};
    const alnplug_pool queries = {
        .size = sizeof queries, .data = f[QUERY], .length = strlen(f[QUERY])};
    const alnplug_pool targets = {
        .size = sizeof targets, .data = f[TARGET], .length = strlen(f[TARGET])};
    g_autofree alnplug_align_job *jobs = g_new(alnplug_align_job, copies);
    g_autofree alnplug_hit *hits = g_new(alnplug_hit, copies);
    for (size_t i = 0; i < copies; i++)
        jobs[i] = (alnplug_align_job){.query.length = (uint32_t)queries.length,
                                      .target.length = (uint32_t)targets.length};
    attempt blocks = {0};
    const alnplug_batch batch = {sizeof batch, ALNPLUG_ALIGN, &params, &queries,
                                 &targets,     jobs,          hits,    copies,
                                 sizeof *jobs, sizeof *hits,  &blocks};
    ck_assert_int_eq(alnplug_run(session, &batch, NULL, NULL), ALNPLUG_OK);
    g_autofree char *wanted = g_strjoinv("\t", f + ANSWER);
    for (size_t i = 0; i < copies; i++) {
        g_autofree char *got = answer_of(&hits[i]);
        ck_assert_msg(hits[i].status == ALNPLUG_OK && strcmp(got, wanted) == 0, "%s: %s, not %s",
                      f[NAME], got, wanted);
    }
    alnplug_blocks_free(&blocks.blocks);
}

START_TEST(known_answers) {
    g_autofree char *path = g_build_filename(getenv("ALNPLUG_SOURCE"), "tests", "cases.tsv", NULL),
                    *text = NULL;
    ck_assert(g_file_get_contents(path, &text, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(text), "\n", -1);
    ck_assert_uint_gt(g_strv_length(lines), 50);
    alnplug_session *session = open_session(plugins[_i], ALNPLUG_NO_FALLBACK);
    for (char **line = lines + 1; *line != NULL; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
        ck_assert_uint_eq(g_strv_length(fields), FIELDS);
        run_case(session, fields, 1);
        run_case(session, fields, 33);
    }
    alnplug_close(session);
}
END_TEST

START_TEST(random_batches) {
    alnplug_session *session = open_session(plugins[_i], ALNPLUG_NO_FALLBACK);
    for (uint64_t seed = 0; seed < 150; seed++) {
        g_autoptr(random_batch) t =
            random_batch_new(seed, &(recipe){.sometimes = ALL_FEATURES,
                                             .jobs = seed % 10 == 0 ? 500 : 30,
                                             .longest_query = 70,
                                             .longest_target = 90});
        run_and_compare(session, t);
    }
    alnplug_close(session);
}
END_TEST

/* Every byte, in every place of a vector, must count as the letter that ref takes it for. */
START_TEST(every_byte) {
    g_autoptr(random_batch) t = plain_batch(1, ALNPLUG_HAS_GLOBAL, 256);
    uint8_t bytes[256 * 33];
    for (size_t i = 0; i < sizeof bytes; i++)
        bytes[i] = (uint8_t)(i % 257);
    t->scoring = alnplug_default_scoring();
    t->batch.targets = &(alnplug_pool){
        .size = sizeof(alnplug_pool), .data = "ACGTTGCAAGCTTCGAACGTTGCAAGCTTCGAA", .length = 33};
    for (guint i = 0; i < 256; i++)
        g_array_index(t->jobs, alnplug_align_job, i) =
            (alnplug_align_job){.query = {(uint64_t)i * 33, 33, 0}, .target = {0, 33, 0}};
    alnplug_session *session = open_session(plugins[_i], ALNPLUG_NO_FALLBACK);
    const char *letters[] = {NULL, "ACGTN", "=ACMGRSVTWYHKDBN", "NNNNNNNNNNNNNNNNACGT"};
    for (size_t i = 0; i < G_N_ELEMENTS(letters); i++) {
        t->batch.queries = &(alnplug_pool){.size = sizeof(alnplug_pool),
                                           .encoding = i == 0 ? ALNPLUG_ASCII : ALNPLUG_BYTES,
                                           .data = bytes,
                                           .length = sizeof bytes,
                                           .letters = letters[i]};
        run_and_compare(session, t);
    }
    alnplug_close(session);
}
END_TEST

void add_case_tests(Suite *suite) {
    TCase *cases = new_case(suite, "cases");
    tcase_add_loop_test(cases, known_answers, 0, plugin_count());
    tcase_add_loop_test(cases, random_batches, 0, plugin_count());
    tcase_add_loop_test(cases, every_byte, 0, plugin_count());
}
