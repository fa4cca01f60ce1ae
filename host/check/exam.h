/* The conformance suite. Its tests call a plugin's table directly, and compare with ref. */
#ifndef CHECK_EXAM_H
#define CHECK_EXAM_H

#include "hits.h"

typedef struct exam {
    const alnplug_plugin *table, *ref_table;
    const char *options;
    alnplug_instance *instance, *ref;
    alnplug_description description;
    uint64_t seed;
    int effort, stride;      /* of the rounds in which answers are compared */
    const char *why_skipped; /* or NULL */
    char *failure;           /* the first */
} exam;

/* A test returns whether it passed. It may leak when it fails, since its process then ends. */
typedef struct test {
    const char *name;
    bool (*run)(exam *e, const struct test *self);
    recipe recipe; /* its `always` are also the features that the test needs */
} test;

/* Each list ends with a NULL name. */
extern const test answer_tests[], struct_tests[], ticket_tests[], resource_tests[],
    extension_tests[];

/* Loads both plugins, runs the test and finishes them. */
bool exam_run(exam *e, const char *plugin, const test *t);

/* Notes the failure. Any thread may call it. */
void exam_fail(exam *e, const char *format, ...) G_GNUC_PRINTF(2, 3);

#define REQUIRE(e, condition, ...)                                                                 \
    do {                                                                                           \
        if (!(condition)) {                                                                        \
            exam_fail(e, __VA_ARGS__);                                                             \
            return false;                                                                          \
        }                                                                                          \
    } while (0)

/* For a call whose own failure is noted already. */
#define PASSES(call)                                                                               \
    do {                                                                                           \
        if (!(call))                                                                               \
            return false;                                                                          \
    } while (0)

/* Returns `skips`. */
static inline bool exam_skips(exam *e, bool skips, const char *why) {
    if (skips)
        e->why_skipped = why;
    return skips;
}

/* NULL unless the plugin has it. */
const void *extension_of(const alnplug_plugin *table, const char *name);

bool exam_expect(exam *e, alnplug_status got, alnplug_status wanted, const char *what,
                 const alnplug_message *message);

/* Replaces the instance with one that has these options too. */
bool exam_restart(exam *e, const char *options);

/* A trial that sometimes uses each feature of the plugin's, unless it is among `never`. */
trial *exam_trial(exam *e, recipe r, uint64_t never);

/* A batch and its results. It must not move while it is submitted. */
typedef struct attempt {
    alnplug_blocks blocks; /* first, so that a batch's context is both */
    int block_count;
    bool refuses_blocks;
    const trial *trial;
    alnplug_batch batch;
    alnplug_hit *hits; /* filled with rubbish at first */
    alnplug_ticket ticket;
    alnplug_completion completion;
    alnplug_message message;
} attempt;

attempt *attempt_new(const trial *t);
void attempt_free(attempt *a);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(attempt, attempt_free)

/* The `allocate` of the exam's instances. */
void *attempt_allocate(void *context, uint64_t bytes);

alnplug_status attempt_submit(const exam *e, attempt *a);
alnplug_status attempt_poll(const exam *e, attempt *a, int64_t microseconds);

/* Submits and waits, and gives the first status that is not ALNPLUG_OK. */
alnplug_status attempt_run(const exam *e, attempt *a);

/* Runs the trial on ref. */
attempt *exam_reference(exam *e, const trial *t);

/* Compares finished hits with ref's, and scores each CIGAR again. */
bool exam_compare(exam *e, const attempt *a);

/* Runs a trial, and compares. */
bool exam_try(exam *e, const trial *t);

#endif
