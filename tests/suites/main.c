/* Runs the Check suites. CK_RUN_CASE=NAME runs one case, and CK_EXCLUDE_TAGS leaves some out. */
#include "suites.h"

#include <stdlib.h>

char **plugins;
GString *session_log;

int plugin_count(void) {
    return (int)g_strv_length(plugins);
}

bool has_plugin(const char *name) {
    return g_strv_contains((const char *const *)plugins, name);
}

TCase *new_case(Suite *suite, const char *name) {
    TCase *made = tcase_create(name);
    tcase_set_timeout(made, 600);
    tcase_set_tags(made, name);
    suite_add_tcase(suite, made);
    return made;
}

static void keep_line(void *context, int level, const char *text) {
    g_string_append_printf(context, "%s: %s\n", level == ALNPLUG_WARNING ? "warning" : "note",
                           text);
}

alnplug_session_config session_config(const char *plugin, uint32_t flags) {
    return (alnplug_session_config){.size = sizeof(alnplug_session_config),
                                    .flags = flags,
                                    .plugin = plugin,
                                    .allocate = attempt_allocate,
                                    .log = keep_line,
                                    .log_context = session_log};
}

alnplug_session *open_session(const char *plugin, uint32_t flags) {
    const alnplug_session_config config = session_config(plugin, flags);
    alnplug_session *session = NULL;
    alnplug_message message = {""};
    ck_assert_msg(alnplug_open(&config, &session, &message) == ALNPLUG_OK, "%s", message.text);
    return session;
}

void submit_attempt(alnplug_session *session, attempt *a) {
    ck_assert_msg(alnplug_submit(session, &a->batch, &a->ticket, &a->message) == ALNPLUG_OK, "%s",
                  a->message.text);
}

alnplug_status poll_attempt(alnplug_session *session, attempt *a) {
    a->completion.size = sizeof a->completion;
    return alnplug_poll(session, a->ticket, ALNPLUG_FOREVER, &a->completion, &a->message);
}

void assert_as_ref(const attempt *a) {
    conformance e = {0};
    const alnplug_config config = {sizeof config, 0, "threads=0", attempt_allocate};
    ck_assert_int_eq(alnplug_load("ref", &e.ref_table, &e.options, NULL), ALNPLUG_OK);
    ck_assert_int_eq(e.ref_table->init(&config, &e.ref, NULL), ALNPLUG_OK);
    const bool is_equal = conformance_compare(&e, a);
    ck_assert_msg(is_equal, "%s", e.failure);
    e.ref_table->fini(e.ref);
}

void run_and_compare(alnplug_session *session, const random_batch *t) {
    g_autoptr(attempt) a = attempt_new(t);
    submit_attempt(session, a);
    ck_assert_int_eq(poll_attempt(session, a), ALNPLUG_OK);
    assert_as_ref(a);
}

random_batch *plain_batch(uint64_t seed, uint64_t features, int jobs) {
    return random_batch_new(seed, &(recipe){.always = features,
                                            .sometimes = MODE_FEATURES,
                                            .jobs = jobs,
                                            .longest_query = 50,
                                            .longest_target = 70});
}

int main(void) {
    const char *names = getenv("ALNPLUG_TEST_PLUGINS");
    plugins = g_strsplit(names != NULL ? names : "ref", " ", -1);
    session_log = g_string_new(NULL);
    Suite *suite = suite_create("alnplug");
    add_case_tests(suite);
    add_oracle_tests(suite);
    add_loader_tests(suite);
    add_session_tests(suite);
    add_index_tests(suite);
    add_fiber_tests(suite);
    add_fault_tests(suite);
    if (has_plugin("cuda")) {
        add_driver_tests(suite);
        add_operation_tests(suite);
    }
    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    const int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed == 0 ? 0 : 1;
}
