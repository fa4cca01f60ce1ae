/* Each allocation, thread start and driver call fails in turn. A batch then gives ref's hits or a
 * status, every ticket completes, and all is given back. */
#include "emulator/stand_in.h"
#include "extension_work.h"
#include "faults/opencl.h"
#include "faults/scarcity.h"
#include "suites.h"

#include <alnplug/bwa.h>
#include <alnplug/fibers.h>
#include <dlfcn.h>

#define CUDA_OUT_OF_MEMORY 2
#define OPENCL_OUT_OF_RESOURCES (-5)
#define MOST_BATCHES 3

typedef struct scenario {
    const char *plugin;
    uint32_t flags;
    int batch_count;
    bool has_extensions;
    extension_work *extensions;
    random_batch *batches[MOST_BATCHES];
    attempt *answers[MOST_BATCHES];
    _Atomic long failures;
} scenario;

static void scenario_begin(scenario *s) {
    const uint64_t features[] = {0, ALNPLUG_HAS_CIGAR, ALNPLUG_HAS_SEARCH | ALNPLUG_HAS_CIGAR};
    alnplug_session *ref = open_session("ref", 0);
    for (int i = 0; i < s->batch_count; i++) {
        s->batches[i] = plain_batch((uint64_t)i + 1, features[i], 6);
        submit_attempt(ref, s->answers[i] = attempt_new(s->batches[i]));
        ck_assert_int_eq(poll_attempt(ref, s->answers[i]), ALNPLUG_OK);
    }
    alnplug_close(ref);
    s->extensions = extension_work_new();
}

static void scenario_end(scenario *s) {
    extension_work_free(s->extensions);
    for (int i = 0; i < s->batch_count; i++) {
        attempt_free(s->answers[i]);
        random_batch_free(s->batches[i]);
    }
}

static bool succeeds(void *context, alnplug_status status) {
    scenario *s = context;
    ck_assert_msg(status == ALNPLUG_OK || status == ALNPLUG_OUT_OF_MEMORY ||
                      status == ALNPLUG_DEVICE_LOST || status == ALNPLUG_NO_DEVICE,
                  "the status is %s", alnplug_status_name(status));
    s->failures += status != ALNPLUG_OK;
    return status == ALNPLUG_OK;
}

static void ignore_times(void *context, const alnplug_times *times) {
    (void)context;
    (void)times;
}

/* An extension's operation, through a fiber. */
static void align_globally(void *context, uint64_t index, uint32_t slot) {
    (void)slot;
    alnplug_bwa_params params = {.size = sizeof params, .deletion = {6, 1}, .insertion = {6, 1}};
    for (int i = 0; i < 25; i++)
        params.matrix[i] = (int8_t)(i % 6 == 0 && i < 24 ? 1 : -4);
    const uint32_t length = 4 + (uint32_t)index;
    const alnplug_bwa_job job = {
        {0, length, 0}, {0, length, 0}, .flags = ALNPLUG_BWA_CIGAR, .band = 3};
    alnplug_bwa_hit hit;
    const alnplug_call call = {.size = sizeof call,
                               .operation = ALNPLUG_BWA_GLOBAL2,
                               .params = &params,
                               .query = "GATTACAT",
                               .target = "GATTACAT",
                               .job = &job,
                               .hit = &hit,
                               .job_size = sizeof job,
                               .hit_size = sizeof hit};
    if (succeeds(context, alnplug_await(&call, NULL)))
        ck_assert(hit.score == (int)length && hit.cigar_count == 1 && hit.cigar[0] == length << 4);
}

static void use_session(scenario *s, alnplug_session *session) {
    const alnplug_hooks hooks = {.size = sizeof hooks, .on_times = ignore_times};
    ck_assert_int_eq(alnplug_set_hooks(session, &hooks, NULL), ALNPLUG_OK);
    succeeds(s, alnplug_register_pool(session, &s->batches[0]->targets.pool, NULL, NULL));
    attempt *attempts[MOST_BATCHES];
    const int count = s->batch_count;
    for (int i = 0; i < count; i++) {
        attempts[i] = attempt_new(s->batches[i]);
        succeeds(s, alnplug_submit(session, &attempts[i]->batch, &attempts[i]->ticket, NULL));
    }
    const alnplug_loop loop = {
        .size = sizeof loop, .threads = 2, .count = 4, .body = align_globally, .context = s};
    if (s->has_extensions) {
        succeeds(s, alnplug_for(session, &loop, NULL, NULL));
        extension_work_run(s->extensions, session, succeeds, s);
    }
    for (int i = 0; i < count; i++) {
        attempt *a = attempts[i];
        if (a->ticket != 0 && succeeds(s, poll_attempt(session, a)))
            for (size_t k = 0; k < a->batch.job_count * random_batch_hits_per_job(a->input); k++)
                ck_assert(hits_equal(&a->hits[k], &s->answers[i]->hits[k]));
        attempt_free(a);
    }
}

/* Returns whether the session warned, which it may do once. */
static bool scenario_run(scenario *s) {
    g_string_truncate(session_log, 0);
    const alnplug_session_config config = session_config(s->plugin, s->flags);
    alnplug_session *session = NULL;
    alnplug_message message = {""};
    const alnplug_status status = alnplug_open(&config, &session, &message);
    if (succeeds(s, status))
        use_session(s, session);
    else
        ck_assert(session == NULL && message.text[0] != '\0');
    s->failures -= status != ALNPLUG_OK;
    alnplug_close(session);
    const char *warning = strstr(session_log->str, "warning: ");
    ck_assert_msg(warning == NULL || strstr(warning + 1, "warning: ") == NULL, "%s",
                  session_log->str);
    return warning != NULL;
}

/* With a fall-back, no driver's fault reaches the host once the plugin has started. */
static void check_driver_counts(const scenario *s, long calls, long warnings) {
    ck_assert_int_eq(s->flags != 0 ? warnings : s->failures, 0);
    ck_assert_int_gt(s->flags != 0 ? s->failures : warnings, calls / 3);
}

START_TEST(each_allocation_and_thread_start_fails_in_turn) {
    const bool is_opencl = g_str_has_prefix(plugins[_i / 3], "opencl");
    if (is_opencl && _i % 3 > 0) /* each start builds kernels, and the pipeline is that of cuda */
        return;
    g_autofree char *plugin = g_strconcat(plugins[_i / 3], ":threads=2", NULL);
    scenario s = {.plugin = plugin,
                  .flags = _i % 3 == 0 ? ALNPLUG_NO_FALLBACK : 0,
                  .batch_count = is_opencl ? 1 : MOST_BATCHES,
                  .has_extensions = !is_opencl};
    scenario_begin(&s);
    long request = 0, leaked;
    for (bool has_failed = true; has_failed;) {
        const long failures = s.failures;
        scarcity_begin(++request, _i % 3 == 2);
        scenario_run(&s);
        has_failed = scarcity_end(&leaked);
        ck_assert_msg(leaked == 0, "%s leaks after request %ld fails", plugin, request);
        ck_assert(has_failed || s.failures == failures);
    }
    ck_assert(request > 15 && s.failures > 0);
    scenario_end(&s);
}
END_TEST

START_TEST(each_cuda_call_fails_in_turn) {
    stand_in_controls *driver = find_stand_in();
    scenario s = {.plugin = "cuda:threads=0",
                  .flags = _i & 2 ? ALNPLUG_NO_FALLBACK : 0,
                  .batch_count = MOST_BATCHES,
                  .has_extensions = true};
    scenario_begin(&s);
    long call = 0, warnings = 0;
    do {
        *driver = (stand_in_controls){
            .device_count = 1, .failing_call = ++call, .failure = _i & 1 ? CUDA_OUT_OF_MEMORY : 0};
        warnings += scenario_run(&s);
        ck_assert_msg(driver->held == 0, "after call %ld fails, %ld things are not given back",
                      call, driver->held);
    } while (call <= driver->calls);
    check_driver_counts(&s, call, warnings);
    scenario_end(&s);
}
END_TEST

/* The relay takes the real loader's name, so that must not be open when the relay is. */
static relay_controls *open_relay(void) {
    void *loader = dlopen("libOpenCL.so.1", RTLD_NOW);
    Dl_info where;
    ck_assert(loader != NULL && dladdr(dlsym(loader, "clFinish"), &where) != 0);
    g_autofree char *path = g_strdup(where.dli_fname);
    dlclose(loader);
    void *library = dlopen("tests/faults/.libs/libOpenCL.so.1", RTLD_NOW);
    ck_assert_ptr_nonnull(library);
    relay_controls *relay = dlsym(library, RELAY_SYMBOL);
    relay->loader = dlopen(path, RTLD_NOW);
    return relay;
}

START_TEST(each_opencl_call_fails_in_turn) {
    relay_controls *relay = open_relay();
    scenario s = {.plugin = "opencl:threads=0", .batch_count = 1};
    scenario_begin(&s);
    long warnings = 0;
    relay->failure = OPENCL_OUT_OF_RESOURCES;
    do {
        relay->failing_call++;
        relay->calls = 0;
        warnings += scenario_run(&s);
        ck_assert_msg(relay->held == 0, "after call %ld fails, %ld things are not given back",
                      relay->failing_call, relay->held);
    } while (relay->failing_call <= relay->calls);
    check_driver_counts(&s, relay->calls, warnings);
    scenario_end(&s);
}
END_TEST

void add_fault_tests(Suite *suite) {
    TCase *faults = new_case(suite, "faults");
    tcase_add_loop_test(faults, each_allocation_and_thread_start_fails_in_turn, 0,
                        3 * plugin_count());
    const int left_out = g_getenv("ALNPLUG_TEST_BRIEF") != NULL; /* 1 and 2 differ in both ways */
    if (has_plugin("cuda"))
        tcase_add_loop_test(faults, each_cuda_call_fails_in_turn, left_out, 4 - left_out);
    if (has_plugin("opencl"))
        tcase_add_test(faults, each_opencl_call_fails_in_turn);
}
