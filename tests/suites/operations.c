/* What the device layer does for every family: indexes, growing output, one budget, one loss. */
#include "emulator/stand_in.h"
#include "family/occurrences.h"
#include "suites.h"

#include <alnplug/bwa.h>
#include <stdatomic.h>

#define TEXT_LENGTH 20000
#define JOBS 3

typedef struct search {
    alnplug_blocks blocks;
    occurrences_hit hits[JOBS];
    alnplug_ticket ticket;
} search;

static alnplug_status submit_search(const alnplug_plugin *p, alnplug_instance *instance,
                                    const occurrences_text *text, search *s) {
    static const uint64_t jobs[JOBS] = {'a', 300, 'b'};
    const alnplug_batch batch = {.size = sizeof batch,
                                 .operation = OCCURRENCES_FIND,
                                 .params = text,
                                 .jobs = jobs,
                                 .hits = s->hits,
                                 .job_count = JOBS,
                                 .job_stride = sizeof *jobs,
                                 .hit_stride = sizeof *s->hits,
                                 .context = &s->blocks};
    return p->submit(instance, &batch, &s->ticket, NULL);
}

static void assert_found(const occurrences_hit *hit, const char *text, char letter) {
    uint32_t count = 0;
    for (uint32_t at = 0; at < TEXT_LENGTH; at++)
        if (text[at] == letter && (count >= hit->count || hit->positions[count++] != at))
            ck_abort_msg("'%c' at %u is missing", letter, at);
    ck_assert(hit->status == ALNPLUG_OK && hit->count == count && count > 0);
}

START_TEST(a_family_has_an_index_two_kernels_and_output_that_grows) {
    stand_in_controls *driver = find_stand_in();
    static char bytes[TEXT_LENGTH];
    for (int i = 0; i < TEXT_LENGTH; i++)
        bytes[i] = i % 13 == 0 ? 'b' : 'a';
    const occurrences_text text = {sizeof text, TEXT_LENGTH, bytes},
                           damaged = {sizeof text, 2, "a"};
    const alnplug_plugin *p;
    const char *options;
    alnplug_instance *instance;
    alnplug_message message;
    ck_assert_int_eq(alnplug_load("occurrences", &p, &options, NULL), ALNPLUG_OK);
    const alnplug_config config = {sizeof config, 0, "threads=0", alnplug_blocks_allocate};
    ck_assert_int_eq(p->init(&config, &instance, NULL), ALNPLUG_OK);
    const occurrences_table *table = p->extension(OCCURRENCES_NAME, 1);
    search s = {0};
    ck_assert_int_eq(submit_search(p, instance, &text, &s), ALNPLUG_INVALID);
    ck_assert_int_eq(table->add(instance, &damaged, &message), ALNPLUG_INVALID);
    assert_has(message.text, "zero byte");
    ck_assert_int_eq(table->add(instance, &text, NULL), ALNPLUG_OK);

    driver->is_stalled = true;
    ck_assert_int_eq(submit_search(p, instance, &text, &s), ALNPLUG_OK);
    ck_assert_int_eq(table->drop(instance, &text, NULL), ALNPLUG_OK); /* the batch keeps it */
    ck_assert_int_eq(table->drop(instance, &text, NULL), ALNPLUG_INVALID);
    driver->is_stalled = false;
    alnplug_completion done = {.size = sizeof done};
    ck_assert_int_eq(p->poll(instance, s.ticket, ALNPLUG_FOREVER, &done, &message), ALNPLUG_OK);
    ck_assert_int_eq(driver->launches[0], 4);
    ck_assert_int_eq(driver->uploaded_bytes, TEXT_LENGTH);
    assert_found(&s.hits[0], bytes, 'a');
    assert_found(&s.hits[2], bytes, 'b');
    ck_assert(s.hits[1].status == ALNPLUG_INVALID && done.first_refused == 1);
    ck_assert_str_eq(message.text, "300 is no byte");
    alnplug_blocks_free(&s.blocks);
    p->fini(instance);
    ck_assert_int_eq(driver->held, 0);
}
END_TEST

#define MEMORY (1 << 20)
#define CALLS 4
#define LAUNCH_FAILED 719 /* a CUresult, which the stand-in gives only once */

/* One job for the coalescer, whose directions take nearly a quarter of MEMORY. */
typedef struct call {
    attempt cigars; /* only its blocks */
    alnplug_bwa_hit hit;
    alnplug_bwa_job job;
    alnplug_ticket ticket;
} call;

/* Two shapes, which wait in different queues. */
static void submit_call(alnplug_session *session, call *c, bool is_long) {
    static const char letters[2200];
    alnplug_bwa_params params = {.size = sizeof params, .deletion = {6, 1}, .insertion = {6, 1}};
    memset(params.matrix, 1, sizeof params.matrix);
    const alnplug_pool pool = {.size = sizeof pool, .data = letters, .length = sizeof letters};
    c->job = (alnplug_bwa_job){.query.length = is_long ? 110 : 490,
                               .target.length = is_long ? 2200 : 490,
                               .flags = ALNPLUG_BWA_CIGAR,
                               .band = 2200};
    const alnplug_batch batch = {
        sizeof batch,  ALNPLUG_BWA_GLOBAL2, &params,   &pool, &pool, &c->job, &c->hit, 1,
        sizeof c->job, sizeof c->hit,       &c->cigars};
    ck_assert_int_eq(alnplug_submit(session, &batch, &c->ticket, NULL), ALNPLUG_OK);
}

static alnplug_status poll_call(alnplug_session *session, call *c) {
    const alnplug_status status =
        alnplug_poll(session, c->ticket, ALNPLUG_FOREVER,
                     &(alnplug_completion){.size = sizeof(alnplug_completion)}, NULL);
    alnplug_blocks_free(&c->cigars.blocks);
    return status;
}

static void note_bytes(void *most, const alnplug_times *times) {
    for (uint64_t seen; (seen = *(_Atomic uint64_t *)most) < times->device_bytes;)
        atomic_compare_exchange_weak((_Atomic uint64_t *)most, &seen, times->device_bytes);
}

/* The most device memory, with batches for the pipeline and for the coalescer open at once. */
static uint64_t peak_of(const char *plugin, int batches, int call_count) {
    stand_in_controls *driver = find_stand_in();
    g_autoptr(random_batch) t = plain_batch(3, ALNPLUG_HAS_CIGAR, 300);
    alnplug_session *session = open_session(plugin, ALNPLUG_NO_FALLBACK);
    _Atomic uint64_t most = 0;
    alnplug_set_hooks(
        session, &(alnplug_hooks){sizeof(alnplug_hooks), 0, (void *)&most, note_bytes, NULL}, NULL);
    attempt *attempts[CALLS];
    call calls[CALLS] = {0};
    driver->is_stalled = true;
    for (int i = 0; i < CALLS; i++) {
        if (i < batches)
            submit_attempt(session, attempts[i] = attempt_new(t));
        if (i < call_count)
            submit_call(session, &calls[i], i % 2);
    }
    g_usleep(50000);
    driver->is_stalled = false;
    for (int i = 0; i < call_count; i++) {
        ck_assert_int_eq(poll_call(session, &calls[i]), ALNPLUG_OK);
        ck_assert(calls[i].hit.status == ALNPLUG_OK &&
                  calls[i].hit.score == (i % 2 ? 110 - 6 - 2090 : 490));
    }
    for (int i = 0; i < batches; i++) {
        ck_assert_int_eq(poll_attempt(session, attempts[i]), ALNPLUG_OK);
        assert_as_ref(attempts[i]);
        attempt_free(attempts[i]);
    }
    alnplug_close(session);
    ck_assert_int_eq(driver->held, 0);
    return most;
}

START_TEST(a_given_memory_bounds_both_schedulers_together) {
    if (_i == 0)
        ck_assert_uint_gt(peak_of("cuda:threads=0,memory=1M", CALLS, 0) +
                              peak_of("cuda:threads=0,memory=1M", 0, CALLS),
                          MEMORY + MEMORY / 4);
    ck_assert_uint_le(
        peak_of(_i == 0 ? "cuda:threads=0,memory=1M" : "cuda:threads=3,memory=1M", CALLS, CALLS),
        MEMORY);
}
END_TEST

/* The fault strikes the last batch's launch, while the first's waits on a stalled device. */
START_TEST(a_loss_in_one_scheduler_fails_the_batches_of_the_other) {
    stand_in_controls *driver = find_stand_in();
    g_autoptr(random_batch) t = plain_batch(3, 0, 10);
    g_autoptr(attempt) a = attempt_new(t);
    call c = {0};
    alnplug_session *session = open_session("cuda:threads=0", ALNPLUG_NO_FALLBACK);
    driver->is_stalled = true;
    for (int turn = 0; turn < 2; turn++) {
        if (turn == 1)
            stand_in_plan(driver, "LaunchKernel", 1, LAUNCH_FAILED);
        if (turn == _i)
            submit_attempt(session, a);
        else
            submit_call(session, &c, false);
    }
    driver->is_stalled = false;
    ck_assert_int_eq(poll_attempt(session, a), ALNPLUG_DEVICE_LOST);
    ck_assert_int_eq(poll_call(session, &c), ALNPLUG_DEVICE_LOST);
    alnplug_close(session);
    ck_assert_int_eq(driver->held, 0);
}
END_TEST

void add_operation_tests(Suite *suite) {
    TCase *shared = new_case(suite, "operations");
    tcase_add_test(shared, a_family_has_an_index_two_kernels_and_output_that_grows);
    tcase_add_loop_test(shared, a_given_memory_bounds_both_schedulers_together, 0, 2);
    tcase_add_loop_test(shared, a_loss_in_one_scheduler_fails_the_batches_of_the_other, 0, 2);
}
