/* Sessions: swaps, and jobs that a plugin declines. */
#include "suites.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define BATCHES 12
#define CALLERS 4

START_TEST(swapping_with_batches_in_flight) {
    alnplug_session *session = open_session("ref", ALNPLUG_NO_FALLBACK);
    random_batch *batches[BATCHES];
    attempt *attempts[BATCHES];
    for (int i = 0; i < BATCHES; i++) {
        batches[i] = plain_batch((uint64_t)i, ALNPLUG_HAS_CIGAR, 50);
        attempts[i] = attempt_new(batches[i]);
        ck_assert_int_eq(alnplug_register_pool(session, &batches[i]->targets.pool, NULL, NULL),
                         ALNPLUG_OK);
        submit_attempt(session, attempts[i]);
        const char *next = plugins[i % plugin_count()];
        ck_assert_int_eq(alnplug_swap(session, next, NULL), ALNPLUG_OK);
        ck_assert_int_eq(alnplug_swap(session, "absent", NULL), ALNPLUG_INVALID);
        ck_assert(g_str_has_prefix(next, alnplug_current(session)->name));
    }
    alnplug_completion done = {.size = sizeof done};
    for (int i = 0; i < BATCHES; i++) {
        ck_assert_int_eq(alnplug_poll(session, ALNPLUG_ANY_TICKET, ALNPLUG_FOREVER, &done, NULL),
                         ALNPLUG_OK);
        attempt *a = done.context;
        ck_assert_uint_eq(a->completion.size, 0);
        a->completion = done;
        assert_as_ref(a);
    }
    ck_assert_int_eq(alnplug_poll(session, ALNPLUG_ANY_TICKET, ALNPLUG_FOREVER, &done, NULL),
                     ALNPLUG_IDLE);
    ck_assert_int_eq(poll_attempt(session, attempts[0]), ALNPLUG_INVALID);
    ck_assert_int_eq(alnplug_drop_pool(session, &batches[0]->targets.pool, NULL), ALNPLUG_OK);
    ck_assert_int_eq(alnplug_drop_pool(session, &batches[0]->targets.pool, NULL), ALNPLUG_INVALID);
    alnplug_close(session);
    for (int i = 0; i < BATCHES; i++) {
        attempt_free(attempts[i]);
        random_batch_free(batches[i]);
    }
}
END_TEST

static gpointer call_and_swap(gpointer session) {
    static gint seed;
    for (int round = 0; round < 10; round++) {
        const int number = g_atomic_int_add(&seed, 1);
        g_autoptr(random_batch) t = plain_batch((uint64_t)number, ALNPLUG_HAS_CIGAR, 20);
        g_autoptr(attempt) a = attempt_new(t);
        submit_attempt(session, a);
        if (number % 3 == 0)
            ck_assert_int_eq(
                alnplug_swap(session,
                             number % 2 == 0 ? "faulty" : plugins[number / 6 % plugin_count()],
                             NULL),
                ALNPLUG_OK);
        if (number % 5 == 0)
            ck_assert_int_eq(alnplug_barrier(session, NULL), ALNPLUG_OK);
        ck_assert_int_eq(poll_attempt(session, a), ALNPLUG_OK);
        assert_as_ref(a);
    }
    return NULL;
}

START_TEST(many_threads_call_and_swap) {
    alnplug_session *session = open_session("ref", 0);
    GThread *threads[CALLERS];
    for (int i = 0; i < CALLERS; i++)
        threads[i] = g_thread_new("caller", call_and_swap, session);
    for (int i = 0; i < CALLERS; i++)
        g_thread_join(threads[i]);
    alnplug_close(session);
}
END_TEST

START_TEST(declined_jobs_run_on_the_fallback) {
    setenv("FAULT", "declines", 1);
    g_autoptr(random_batch) t = random_batch_new(
        (uint64_t)_i, &(recipe){.always = ALNPLUG_HAS_CIGAR,
                                .sometimes = ALL_FEATURES & ~(uint64_t)ALNPLUG_HAS_SEARCH,
                                .jobs = 40,
                                .longest_query = 50,
                                .longest_target = 50});
    g_array_index(t->jobs, alnplug_align_job, 20).query.offset = UINT64_MAX;
    g_autoptr(attempt) a = attempt_new(t), alone = attempt_new(t);
    alnplug_session *session = open_session("faulty", 0);
    const random_batch kept = *t;
    submit_attempt(session, a);
    memset(t, 0x7f, sizeof *t); /* a replay must not need the host's structs */
    ck_assert_int_eq(poll_attempt(session, a), ALNPLUG_OK);
    *t = kept;
    assert_as_ref(a);
    assert_has(a->message.text, "lies outside its pool");
    assert_has(session_log->str, "note: the faulty plugin declines some work, so ");
    alnplug_close(session);

    session = open_session("faulty", ALNPLUG_NO_FALLBACK);
    submit_attempt(session, alone);
    ck_assert_int_eq(poll_attempt(session, alone), ALNPLUG_OK);
    ck_assert_uint_gt(alone->completion.refused_count, 1);
    alnplug_close(session);
}
END_TEST

START_TEST(a_declined_batch_runs_on_the_fallback) {
    g_autoptr(random_batch) t = plain_batch(1, ALNPLUG_HAS_SEARCH | ALNPLUG_HAS_CIGAR, 30);
    g_autoptr(attempt) a = attempt_new(t);
    alnplug_session *session = open_session("tiny", ALNPLUG_NO_FALLBACK);
    ck_assert_int_eq(alnplug_submit(session, &a->batch, &a->ticket, NULL), ALNPLUG_UNSUPPORTED);
    ck_assert_int_eq(alnplug_set_hooks(session, NULL, NULL), ALNPLUG_OK);
    alnplug_close(session);
    session = open_session("tiny", 0);
    submit_attempt(session, a);
    run_and_compare(session, t);
    alnplug_close(session); /* which finishes the first */
    assert_as_ref(a);
    assert_has(session_log->str, "note: the tiny plugin declines some work");
    ck_assert_str_eq(strchr(session_log->str, '\n'), "\n");
}
END_TEST

START_TEST(cigars_without_a_context_are_a_wrong_call) {
    g_autoptr(random_batch) t = plain_batch(1, ALNPLUG_HAS_CIGAR, 30);
    g_autoptr(attempt) a = attempt_new(t);
    alnplug_session_config config = session_config(plugins[_i], 0);
    config.allocate = NULL;
    a->batch.context = NULL;
    alnplug_session *session;
    ck_assert_int_eq(alnplug_open(&config, &session, NULL), ALNPLUG_OK);
    ck_assert_int_eq(alnplug_run(session, &a->batch, NULL, &a->message), ALNPLUG_INVALID);
    assert_has(a->message.text, "an alnplug_blocks as its context");
    ck_assert_str_eq(session_log->str, "");
    alnplug_close(session);
}
END_TEST

/* Returns 0 if the parent's open batch fails or is right, and a new one has this status. */
static int use_in_child(alnplug_session *session, attempt *open, alnplug_status wanted) {
    g_autoptr(attempt) a = attempt_new(open->input);
    const alnplug_status status = alnplug_run(session, &a->batch, NULL, &a->message);
    if (status == ALNPLUG_OK)
        assert_as_ref(a);
    const bool is_right = status == wanted && poll_attempt(session, open) == ALNPLUG_DEVICE_LOST &&
                          strstr(open->message.text, "fork") != NULL;
    alnplug_close(session);
    return !is_right;
}

START_TEST(a_child_of_fork_is_refused_or_falls_back) {
    const bool falls_back = _i % 2 == 1;
    g_autoptr(random_batch) t = plain_batch(1, 0, 5);
    g_autoptr(attempt) a = attempt_new(t);
    g_autofree char *plugin = g_strconcat(plugins[_i / 2], ":threads=0", NULL);
    alnplug_session_config config = session_config(plugin, falls_back ? 0 : ALNPLUG_NO_FALLBACK);
    config.fallback = "ref:threads=0";
    alnplug_session *session;
    ck_assert_int_eq(alnplug_open(&config, &session, NULL), ALNPLUG_OK);
    submit_attempt(session, a);
    const pid_t child = fork();
    if (child == 0)
        _exit(use_in_child(session, a, falls_back ? ALNPLUG_OK : ALNPLUG_DEVICE_LOST));
    int status = -1;
    waitpid(child, &status, 0);
    ck_assert_int_eq(status, 0);
    ck_assert_int_eq(poll_attempt(session, a), ALNPLUG_OK);
    assert_as_ref(a);
    alnplug_close(session);
}
END_TEST

static int entries_of(const char *folder) {
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    int count = 0;
    while (g_dir_read_name(listing) != NULL)
        count++;
    return count;
}

/* A thread that was joined may be listed for a moment longer. */
START_TEST(loading_again_and_again_leaves_no_thread_or_file) {
    g_autoptr(random_batch) t = plain_batch(1, 0, 5);
    int threads = 0, files = 0;
    for (int round = 0; round < 20; round++) {
        alnplug_session *session = open_session(plugins[_i], ALNPLUG_NO_FALLBACK);
        run_and_compare(session, t);
        alnplug_close(session);
        threads = round == 0 ? entries_of("/proc/self/task") : threads;
        files = round == 0 ? entries_of("/proc/self/fd") : files;
    }
    for (int wait = 0; wait < 1000 && entries_of("/proc/self/task") > threads; wait++)
        g_usleep(1000);
    ck_assert_int_le(entries_of("/proc/self/task"), threads);
    ck_assert_int_eq(entries_of("/proc/self/fd"), files);
}
END_TEST

static gint has_run;

static gpointer run_many(gpointer session) {
    g_autoptr(random_batch) t = plain_batch(1, 0, 2);
    g_autoptr(attempt) a = attempt_new(t);
    for (int round = 0; round < 3000; round++)
        ck_assert_int_eq(alnplug_run(session, &a->batch, NULL, NULL), ALNPLUG_OK);
    g_atomic_int_set(&has_run, true);
    return NULL;
}

START_TEST(a_poll_for_any_ticket_leaves_those_of_run) {
    alnplug_session *session = open_session("ref", 0);
    GThread *runner = g_thread_new("runner", run_many, session);
    alnplug_completion done = {.size = sizeof done};
    while (!g_atomic_int_get(&has_run))
        if (alnplug_poll(session, ALNPLUG_ANY_TICKET, 0, &done, NULL) != ALNPLUG_IDLE)
            ck_abort_msg("the poll saw a ticket");
    g_thread_join(runner);
    alnplug_close(session);
}
END_TEST

START_TEST(a_batch_past_a_limit_runs_on_the_fallback) {
    setenv("FAULT", "too-large", 1);
    g_autoptr(random_batch) t = plain_batch(1, ALNPLUG_HAS_SEARCH, 30);
    alnplug_session *session = open_session("faulty", 0);
    ck_assert_int_eq(alnplug_register_pool(session, &t->targets.pool, NULL, NULL), ALNPLUG_OK);
    assert_has(session_log->str, "the pool stays on the host");
    run_and_compare(session, t);
    g_autoptr(attempt) a = attempt_new(t);
    t->params.top = 1 << 20;
    ck_assert_int_eq(alnplug_run(session, &a->batch, NULL, NULL), ALNPLUG_TOO_LARGE);
    alnplug_close(session);
}
END_TEST

void add_session_tests(Suite *suite) {
    TCase *sessions = new_case(suite, "session");
    tcase_add_test(sessions, swapping_with_batches_in_flight);
    tcase_add_test(sessions, many_threads_call_and_swap);
    tcase_add_loop_test(sessions, declined_jobs_run_on_the_fallback, 0, 10);
    tcase_add_test(sessions, a_declined_batch_runs_on_the_fallback);
    tcase_add_loop_test(sessions, cigars_without_a_context_are_a_wrong_call, 0, plugin_count());
    tcase_add_test(sessions, a_batch_past_a_limit_runs_on_the_fallback);
    tcase_add_test(sessions, a_poll_for_any_ticket_leaves_those_of_run);
    tcase_add_loop_test(sessions, a_child_of_fork_is_refused_or_falls_back, 0, 2 * plugin_count());
    tcase_add_loop_test(sessions, loading_again_and_again_leaves_no_thread_or_file, 0,
                        plugin_count());
}
