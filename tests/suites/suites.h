/* What the Check suites share. */
#ifndef SUITES_SUITES_H
#define SUITES_SUITES_H

#include "check/conformance.h"

#include <check.h>

void add_case_tests(Suite *suite);
void add_oracle_tests(Suite *suite);
void add_loader_tests(Suite *suite);
void add_session_tests(Suite *suite);
void add_index_tests(Suite *suite);
void add_fiber_tests(Suite *suite);
void add_driver_tests(Suite *suite);
void add_operation_tests(Suite *suite);
void add_fault_tests(Suite *suite);

TCase *new_case(Suite *suite, const char *name);

/* The plugins that ALNPLUG_TEST_PLUGINS names, between spaces. */
extern char **plugins;
int plugin_count(void);
bool has_plugin(const char *name);

struct stand_in_controls *find_stand_in(void);

/* What the session has logged, a line each. */
extern GString *session_log;

/* Its batches are attempts. */
alnplug_session_config session_config(const char *plugin, uint32_t flags);
alnplug_session *open_session(const char *plugin, uint32_t flags);

void submit_attempt(alnplug_session *session, attempt *a);
alnplug_status poll_attempt(alnplug_session *session, attempt *a);

/* Fails the test unless the attempt's hits are ref's. */
void assert_as_ref(const attempt *a);

/* Runs the random batch on the session, and does the same. */
void run_and_compare(alnplug_session *session, const random_batch *t);

/* A random batch with these features and no others. */
random_batch *plain_batch(uint64_t seed, uint64_t features, int jobs);

#define ALL_FEATURES ((uint64_t)ALNPLUG_HAS_SEQUENCE_FLAGS * 2 - 1)
#define assert_has(text, part)                                                                     \
    ck_assert_msg(strstr(text, part) != NULL, "'%s' lacks '%s'", text, part)

#endif
