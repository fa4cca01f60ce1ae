/* A loop over reads with blocking calls, run as fibers. */
#include "suites.h"

#include <alnplug/fibers.h>
#include <stdatomic.h>

#define SLOTS ((size_t)128 * 1024)

/* Item i makes i % 4 calls, each of which depends on the random batch and the job that it picks. */
typedef struct aligner {
    random_batch *batches[2];
    attempt *answers[2];
    _Atomic int bodies, answered, declined, wrong;
    _Atomic uint64_t bases, most_bases;
    _Atomic char *slots;
} aligner;

static uint64_t bases_of(void *context, uint64_t index) {
    (void)context;
    return 100 + index % 50;
}

static void align_one(aligner *a, uint64_t number) {
    const random_batch *t = a->batches[number % 2];
    const size_t index = number / 2 % t->jobs->len;
    const alnplug_scoring scoring = t->scoring;
    alnplug_params params = t->params;
    params.scoring = &scoring;
    alnplug_hit hit;
    const alnplug_call call = {sizeof call,
                               ALNPLUG_ALIGN,
                               &params,
                               t->queries.pool.data,
                               t->targets.pool.data,
                               NULL,
                               &g_array_index(t->jobs, alnplug_align_job, index),
                               &hit,
                               sizeof(alnplug_align_job),
                               sizeof hit,
                               0};
    const alnplug_status status = alnplug_await(&call, NULL);
    if (status == ALNPLUG_UNSUPPORTED)
        a->declined++;
    else if (status == hit.status && hits_equal(&a->answers[number % 2]->hits[index], &hit))
        a->answered++;
    else
        a->wrong++;
}

static void body(void *context, uint64_t index, uint32_t slot) {
    aligner *a = context;
    a->wrong += atomic_exchange(&a->slots[slot], 1);
    const uint64_t now = atomic_fetch_add(&a->bases, bases_of(a, index)) + bases_of(a, index);
    for (uint64_t most = a->most_bases;
         most < now && !atomic_compare_exchange_weak(&a->most_bases, &most, now);)
        ;
    for (uint64_t call = 0; call < index % 4; call++)
        align_one(a, index * 3 + call);
    a->bases -= bases_of(a, index);
    a->slots[slot] = 0;
    a->bodies++;
}

/* Returns what the loop counted. Its count must be a multiple of 4. */
static alnplug_tally run_loop(const char *plugin, alnplug_loop loop, aligner *a) {
    alnplug_session *ref = open_session("ref:threads=0", 0), *session = open_session(plugin, 0);
    for (int i = 0; i < 2; i++) {
        a->batches[i] =
            plain_batch((uint64_t)i,
                        ALNPLUG_HAS_CIGAR | ALNPLUG_HAS_SEQUENCE_FLAGS | ALNPLUG_HAS_MIN_SCORE, 50);
        submit_attempt(ref, a->answers[i] = attempt_new(a->batches[i]));
        ck_assert_int_eq(poll_attempt(ref, a->answers[i]), ALNPLUG_OK);
    }
    a->slots = g_malloc0(SLOTS);
    loop.size = sizeof loop;
    loop.body = body;
    loop.context = a;
    alnplug_tally tally = {.size = sizeof tally};
    ck_assert_int_eq(alnplug_for(session, &loop, &tally, NULL), ALNPLUG_OK);
    ck_assert_int_eq(a->wrong, 0);
    ck_assert_int_eq(a->bodies, (int)loop.count);
    ck_assert_int_eq(a->answered + a->declined, (int)(loop.count / 4 * 6));
    ck_assert_uint_eq(tally.calls, loop.count / 4 * 6);
    for (int i = 0; i < 2; i++) {
        attempt_free(a->answers[i]);
        random_batch_free(a->batches[i]);
    }
    g_free((void *)a->slots);
    alnplug_close(ref);
    alnplug_close(session);
    return tally;
}

START_TEST(calls_become_full_batches) {
    aligner a = {0};
    const alnplug_tally tally =
        run_loop(plugins[_i], (alnplug_loop){.threads = 2, .count = 2000}, &a);
    ck_assert(tally.served_calls == tally.calls && tally.served_cells == tally.cells &&
              tally.cells > 0);
    ck_assert_uint_le(tally.rounds, tally.calls / 20);
}
END_TEST

/* More rounds are open than the plugin has tickets. */
START_TEST(any_number_of_threads_and_fibers) {
    const alnplug_loop loops[] = {{.threads = 128, .count = 8000},
                                  {.fibers = 1, .count = 40},
                                  {.threads = 9, .fibers = 3, .count = 400},
                                  {.threads = 4}};
    aligner a = {0};
    run_loop("ref", loops[_i], &a);
    ck_assert_int_eq(a.declined, 0);
}
END_TEST

START_TEST(bases_in_flight_are_capped) {
    aligner capped = {0}, tiny = {0}, unlimited = {0};
    run_loop("ref",
             (alnplug_loop){.threads = 2, .count = 1000, .bases = bases_of, .max_bases = 5000},
             &capped);
    run_loop("ref", (alnplug_loop){.threads = 2, .count = 100, .bases = bases_of, .max_bases = 1},
             &tiny);
    run_loop("ref", (alnplug_loop){.threads = 2, .count = 1000}, &unlimited);
    ck_assert(capped.most_bases > 2000 && capped.most_bases <= 5000 && tiny.most_bases < 600 &&
              unlimited.most_bases > 20000);
}
END_TEST

START_TEST(small_rounds_stay_off_the_plugin) {
    aligner a = {0};
    alnplug_session *small = _i == 1 ? open_session("ref:threads=0", 0) : NULL;
    const alnplug_tally tally = run_loop(
        "ref", (alnplug_loop){.fibers = 64, .count = 400, .min_calls = 12, .small_rounds = small},
        &a);
    ck_assert(tally.served_calls > tally.calls / 2 && tally.served_calls < tally.calls);
    ck_assert_uint_eq((uint64_t)a.declined, small != NULL ? 0 : tally.calls - tally.served_calls);
    alnplug_close(small);
}
END_TEST

static void bad_call(void *context, uint64_t index, uint32_t slot) {
    const random_batch *t = context;
    alnplug_align_job job = {.flags = index == 1 ? 1U << 30 : 0};
    alnplug_params params = t->params;
    params.top = index == 2;
    alnplug_hit hit;
    alnplug_message message = {""};
    const alnplug_call call = {sizeof call, ALNPLUG_ALIGN, &params,    NULL,       NULL, NULL,
                               &job,        &hit,          sizeof job, sizeof hit, 0};
    const alnplug_status wanted[] = {ALNPLUG_OK, ALNPLUG_UNSUPPORTED, ALNPLUG_INVALID};
    const char *causes[] = {"", "unknown flags", "top"};
    ck_assert_int_eq(alnplug_await(&call, &message),
                     slot == UINT32_MAX ? ALNPLUG_UNSUPPORTED : wanted[index]);
    assert_has(message.text, causes[index]);
}

START_TEST(a_bad_call_spoils_no_other) {
    g_autoptr(random_batch) t = plain_batch(1, 0, 1);
    alnplug_session *session = open_session("ref", ALNPLUG_NO_FALLBACK);
    bad_call(t, 0, UINT32_MAX); /* outside a loop */
    ck_assert_int_eq(
        alnplug_for(session,
                    &(alnplug_loop){
                        .size = sizeof(alnplug_loop), .count = 3, .body = bad_call, .context = t},
                    NULL, NULL),
        ALNPLUG_OK);
    ck_assert_int_eq(
        alnplug_for(session, &(alnplug_loop){.size = sizeof(alnplug_loop), .count = 3}, NULL, NULL),
        ALNPLUG_INVALID);
    alnplug_close(session);
}
END_TEST

/* The two scorings make two batches, which come back at different times. */
static void call_all(void *context, uint64_t index, uint32_t slot) {
    (void)slot;
    enum { MOST = 40 };
    aligner *a = context;
    alnplug_call calls[MOST] = {{0}};
    alnplug_hit hits[MOST];
    alnplug_status statuses[MOST];
    for (size_t i = 0; i < index % MOST; i++) {
        const random_batch *t = a->batches[i % 2];
        calls[i] = (alnplug_call){sizeof *calls,
                                  ALNPLUG_ALIGN,
                                  &t->params,
                                  t->queries.pool.data,
                                  t->targets.pool.data,
                                  NULL,
                                  &g_array_index(t->jobs, alnplug_align_job, i),
                                  i == 7 ? NULL : &hits[i],
                                  sizeof(alnplug_align_job),
                                  sizeof *hits,
                                  0};
    }
    alnplug_await_all(calls, index % MOST, statuses, NULL);
    for (size_t i = 0; i < index % MOST; i++, a->answered++)
        a->wrong += i == 7 ? statuses[i] != ALNPLUG_INVALID
                           : statuses[i] != hits[i].status ||
                                 !hits_equal(&a->answers[i % 2]->hits[i], &hits[i]);
}

START_TEST(many_calls_sleep_once_and_keep_their_cigars) {
    alnplug_session *session = open_session(plugins[_i], 0);
    aligner a = {0};
    for (int i = 0; i < 2; i++) {
        a.batches[i] = plain_batch((uint64_t)i, ALNPLUG_HAS_CIGAR, 50);
        submit_attempt(session, a.answers[i] = attempt_new(a.batches[i]));
        ck_assert_int_eq(poll_attempt(session, a.answers[i]), ALNPLUG_OK);
    }
    const alnplug_loop loop = {.size = sizeof loop,
                               .threads = 2,
                               .count = 80,
                               .body = call_all,
                               .context = &a,
                               .round_calls = 30};
    ck_assert_int_eq(alnplug_for(session, &loop, NULL, NULL), ALNPLUG_OK);
    ck_assert(a.wrong == 0 && a.answered == 2 * 39 * 40 / 2);
    for (int i = 0; i < 2; i++) {
        attempt_free(a.answers[i]);
        random_batch_free(a.batches[i]);
    }
    alnplug_close(session);
}
END_TEST

void add_fiber_tests(Suite *suite) {
    TCase *fibers = new_case(suite, "fibers");
    tcase_add_loop_test(fibers, calls_become_full_batches, 0, plugin_count());
    tcase_add_loop_test(fibers, any_number_of_threads_and_fibers, 0, 4);
    tcase_add_loop_test(fibers, many_calls_sleep_once_and_keep_their_cigars, 0, plugin_count());
    tcase_add_test(fibers, bases_in_flight_are_capped);
    tcase_add_loop_test(fibers, small_rounds_stay_off_the_plugin, 0, 2);
    tcase_add_test(fibers, a_bad_call_spoils_no_other);
}
