/* An index follows a session through swaps, and to the fall-back. */
#include "check/small_index.h"
#include "suites.h"

#define READ_BASES 60

static small_index *genome;

static void make_genome(void) {
    genome = small_index_new(&(rng){1}, 2000, 32);
}

static void free_genome(void) {
    small_index_free(genome);
}

static alnplug_status add_index(alnplug_session *session) {
    return alnplug_register_index(session, ALNPLUG_BWA_SEED_NAME, &genome->index, NULL);
}

/* The read is the beginning of the text. */
static alnplug_status seed(alnplug_session *session) {
    const alnplug_bwa_seed_params params = {
        .size = sizeof params, .bwt = genome->index.bwt, .min_length = 19, .max_positions = 500};
    const alnplug_pool pool = {.size = sizeof pool,
                               .encoding = ALNPLUG_BYTES,
                               .data = genome->text,
                               .length = READ_BASES,
                               .letters = "ACGT"};
    const alnplug_bwa_seed_job job = {{0, READ_BASES, 0}};
    alnplug_bwa_seed_hit hit;
    attempt output = {.block_count = 0};
    const alnplug_status status =
        alnplug_run(session,
                    &(alnplug_batch){sizeof(alnplug_batch), ALNPLUG_BWA_SEED, &params, &pool, NULL,
                                     &job, &hit, 1, sizeof job, sizeof hit, &output},
                    NULL, NULL);
    if (status == ALNPLUG_OK) {
        ck_assert(hit.seed_count == 1 && hit.seeds[0].begin == 0 && hit.seeds[0].end == READ_BASES);
        bool has_origin = false;
        for (uint64_t i = 0; i < hit.position_count; i++)
            has_origin |= hit.positions[i] == 0;
        ck_assert(has_origin);
    }
    alnplug_blocks_free(&output.blocks);
    return status;
}

START_TEST(an_index_outlives_swaps) {
    alnplug_session *session = open_session("tiny", 0);
    ck_assert_int_eq(seed(session), ALNPLUG_UNSUPPORTED);
    ck_assert_int_eq(add_index(session), ALNPLUG_OK);
    ck_assert_int_eq(seed(session), ALNPLUG_OK);
    assert_has(session_log->str, "the tiny plugin declines some work");
    for (int i = 0; i < plugin_count(); i++) {
        ck_assert_int_eq(alnplug_swap(session, plugins[i], NULL), ALNPLUG_OK);
        ck_assert_int_eq(seed(session), ALNPLUG_OK);
    }
    ck_assert_int_eq(alnplug_drop_index(session, ALNPLUG_BWA_SEED_NAME, &genome->index, NULL),
                     ALNPLUG_OK);
    ck_assert_int_eq(alnplug_drop_index(session, ALNPLUG_BWA_SEED_NAME, &genome->index, NULL),
                     ALNPLUG_INVALID);
    ck_assert_int_eq(seed(session), ALNPLUG_UNSUPPORTED);
    alnplug_close(session);
}
END_TEST

START_TEST(a_bad_index_is_refused_by_whichever_takes_it) {
    alnplug_session *session = open_session(_i == 0 ? "tiny" : "ref", 0);
    ck_assert_int_eq(alnplug_register_index(session, ALNPLUG_TIMING_NAME, &genome->index, NULL),
                     ALNPLUG_UNSUPPORTED);
    ck_assert_int_eq(alnplug_register_index(session, ALNPLUG_BWA_SEED_NAME, NULL, NULL),
                     ALNPLUG_INVALID);
    genome->index.totals[2]--;
    ck_assert_int_eq(add_index(session), ALNPLUG_INVALID);
    alnplug_close(session);
}
END_TEST

START_TEST(an_index_goes_to_the_fallback_of_a_failing_card) {
    const char *const plans[] = {"MemAlloc:1,2", "LaunchKernel:1"};
    g_setenv("STAND_IN_FAIL", plans[_i], TRUE);
    alnplug_session *session = open_session("cuda", 0);
    ck_assert_int_eq(add_index(session), ALNPLUG_OK);
    for (int i = 0; i < 2; i++)
        ck_assert_int_eq(seed(session), ALNPLUG_OK);
    assert_has(session_log->str, _i == 0 ? "does not fit the device" : "the cuda plugin failed");
    alnplug_close(session);
}
END_TEST

void add_index_tests(Suite *suite) {
    TCase *indexes = new_case(suite, "indexes");
    tcase_add_checked_fixture(indexes, make_genome, free_genome);
    tcase_add_test(indexes, an_index_outlives_swaps);
    tcase_add_loop_test(indexes, a_bad_index_is_refused_by_whichever_takes_it, 0, 2);
    if (has_plugin("cuda"))
        tcase_add_loop_test(indexes, an_index_goes_to_the_fallback_of_a_failing_card, 0, 2);
}
