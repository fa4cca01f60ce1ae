/* Finding, loading and starting plugins. */
#include "suites.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <unistd.h>

static alnplug_status try_open(const char *plugin, alnplug_message *message) {
    const alnplug_session_config config = {.size = sizeof config, .plugin = plugin};
    alnplug_session *session;
    const alnplug_status status = alnplug_open(&config, &session, message);
    ck_assert((status == ALNPLUG_OK) == (session != NULL));
    alnplug_close(session);
    return status;
}

static const struct {
    const char *plugin, *fault;
    alnplug_status status;
    const char *cause;
} failures[] = {
    {"absent", "", ALNPLUG_INVALID, "no plugin is named 'absent' in"},
    {"absent.so", "", ALNPLUG_INVALID, "write ./absent.so"},
    {"", "", ALNPLUG_INVALID, "empty"},
    {"./absent.so", "", ALNPLUG_INVALID, "No such file"},
    {"./Makefile", "", ALNPLUG_INVALID, "invalid ELF header"},
    {"lib/.libs/libalnplug.so", "", ALNPLUG_INVALID, "it has no alnplug_entry"},
    {"faulty", "too-new", ALNPLUG_UNSUPPORTED, "too new: it has ABI 2."},
    {"faulty", "no-table", ALNPLUG_INVALID, "gives no table"},
    {"faulty", "no-poll", ALNPLUG_INVALID, "incomplete table"},
    {"ref:speed=9", "", ALNPLUG_INVALID, "unknown option 'speed'"},
    {"ref:cache=/a/b", "", ALNPLUG_INVALID, "unknown option 'cache'"},
    {"./a:b/c.so:cache=/d", "", ALNPLUG_INVALID, "./a:b/c.so: cannot open"},
    {"auto:speed=9", "", ALNPLUG_INVALID, "unknown option 'speed'"},
    {"ref:threads", "", ALNPLUG_INVALID, "'threads' is not key=value"},
    {"ref:threads=-1", "", ALNPLUG_INVALID, "threads=-1: expected a number"},
    {"ref:threads=99999999999999999999", "", ALNPLUG_INVALID, "expected a number"},
    {"ref:memory=12", "", ALNPLUG_INVALID, "memory=12: expected a size"},
    {"ref:memory=1000000000000G", "", ALNPLUG_INVALID, "expected a size"},
    {"ref:device=0+", "", ALNPLUG_INVALID, "device=0+: expected an index"},
};

START_TEST(failures_name_their_cause) {
    alnplug_message message = {""};
    setenv("FAULT", failures[_i].fault, 1);
    ck_assert_int_eq(try_open(failures[_i].plugin, &message), failures[_i].status);
    assert_has(message.text, failures[_i].cause);
    ck_assert_int_eq(try_open(failures[_i].plugin, NULL), failures[_i].status);
}
END_TEST

START_TEST(a_newer_minor_version_loads) {
    setenv("FAULT", "newer-minor", 1);
    ck_assert_int_eq(try_open("faulty", NULL), ALNPLUG_OK);
}
END_TEST

START_TEST(the_working_directory_is_never_searched) {
    ck_assert_int_eq(g_chdir("tests/plugins/.libs"), 0);
    setenv("ALNPLUG_PATH", "::/nonexistent:", 1);
    ck_assert_int_eq(try_open("faulty", NULL), ALNPLUG_INVALID);
    ck_assert_int_eq(try_open("./faulty.so:threads=1", NULL), ALNPLUG_OK);
}
END_TEST

START_TEST(the_environment_names_the_default) {
    setenv("ALNPLUG_PLUGIN", "faulty:threads=1", 1);
    alnplug_session *session = open_session(NULL, 0);
    ck_assert_str_eq(alnplug_current(session)->name, "faulty");
    alnplug_close(session);
}
END_TEST

void add_loader_tests(Suite *suite) {
    TCase *loader = new_case(suite, "loader");
    tcase_add_loop_test(loader, failures_name_their_cause, 0, G_N_ELEMENTS(failures));
    tcase_add_test(loader, a_newer_minor_version_loads);
    tcase_add_test(loader, the_working_directory_is_never_searched);
    tcase_add_test(loader, the_environment_names_the_default);
}
