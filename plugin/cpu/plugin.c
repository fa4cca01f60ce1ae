/* The cpu plugin: its instruction sets, and how its threads share a batch. */
#include "ops/bwa_align/cpu.h"
#include "ops/pairwise/cpu/run.h"
#include "runtime/job_queue.h"
#include "runtime/message.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TINY_JOBS 4
#define TINY_CELLS 200000
#define PORTION_CELLS 2e8 /* some milliseconds */

/* The best comes first. */
#if defined(__x86_64__)
static const isa isas[] = {{"avx512", 64, {SWEEPERS(avx512)}, {BWA_SWEEPERS(avx512)}},
                           {"avx2", 32, {SWEEPERS(avx2)}, {BWA_SWEEPERS(avx2)}},
                           {"sse41", 16, {SWEEPERS(sse41)}, {BWA_SWEEPERS(sse41)}}};
static const choice choices[] = {{"isa", {"auto", "avx512", "avx2", "sse41"}}, {NULL, {NULL}}};

static bool is_supported(const isa *set) {
    return set == &isas[0]   ? __builtin_cpu_supports("avx512bw")
           : set == &isas[1] ? __builtin_cpu_supports("avx2")
                             : __builtin_cpu_supports("sse4.1");
}
#else
static const isa isas[] = {{"neon", 16, {SWEEPERS(neon)}, {BWA_SWEEPERS(neon)}}};
static const choice choices[] = {{"isa", {"auto", "neon"}}, {NULL, {NULL}}};

static bool is_supported(const isa *set) {
    return set != NULL;
}
#endif

typedef struct cpu {
    job_queue queue; /* its lock guards `idle` too */
    const isa *isa;
    int threads;
    int64_t budget; /* of each thread */
    workspace *idle;
} cpu;

static alnplug_status run(job_queue *d, task *t, uint64_t begin, uint64_t end,
                          alnplug_message *message) {
    cpu *self = (cpu *)d;
    pthread_mutex_lock(&d->lock);
    workspace *w = self->idle;
    if (w != NULL)
        self->idle = w->next;
    pthread_mutex_unlock(&d->lock);
    if (w == NULL && (w = calloc(1, sizeof *w)) == NULL)
        return FAIL_MEMORY(message, "a workspace");
    w->isa = self->isa;
    w->budget = self->budget;
    const alnplug_status status =
        (t->request.mimic.operation != 0 ? bwa_run_range : run_range)(w, t, begin, end, message);
    workspace_trim(w, w->budget);
    pthread_mutex_lock(&d->lock);
    w->next = self->idle;
    self->idle = w;
    pthread_mutex_unlock(&d->lock);
    return status;
}

/* Returns its pairs. */
static double measure_job(const request *r, uint64_t index, double *cells) {
    job j;
    if (job_read(r, index, &j, NULL) != ALNPLUG_OK)
        j = (job){0};
    const double pairs =
        r->is_search ? 1 + (double)j.target_count * __builtin_popcount(j.strands) : 1;
    *cells = pairs * (j.query.length + 1.0) * ((double)job_width(&j) + 1);
    return pairs;
}

/* Enough to sort into full vectors, but less towards the end, so that threads finish together. The
 * first job stands for its neighbours. */
static uint64_t portion(const job_queue *d, const request *r, uint64_t begin) {
    const cpu *self = (const cpu *)d;
    if (r->mimic.operation != 0) /* the more there are to sort, the fuller the vectors */
        return (uint64_t)min64(
            clamp64((int64_t)r->job_count / self->threads, BWA_MAX_LANES, PAIRS_AT_ONCE),
            (int64_t)(r->job_count - begin));
    double cells;
    const double pairs = measure_job(r, begin, &cells);
    const int64_t left = (int64_t)(r->job_count - begin),
                  vector = divide_up(self->isa->vector_bytes, (int64_t)pairs);
    const int64_t most = min64((int64_t)(PAIRS_AT_ONCE / pairs), (int64_t)(PORTION_CELLS / cells));
    const int64_t wanted = min64(most, left / (2 * (int64_t)self->threads)) / vector * vector;
    const int64_t fair = divide_up((int64_t)r->job_count, self->threads);
    return (uint64_t)min64(max64(wanted, min64(vector, fair)), left);
}

static bool is_tiny(const request *r) {
    if (r->mimic.operation != 0)
        return false;
    double all = 0;
    for (uint64_t i = 0; i < r->job_count && i < TINY_JOBS; i++) {
        double cells;
        measure_job(r, i, &cells);
        all += cells;
    }
    return r->job_count <= TINY_JOBS && all <= TINY_CELLS;
}

static alnplug_status accept_task(void *state, task *t, alnplug_message *message) {
    if (t->request.mimic.operation != 0 && !bwa_suits(&t->request.mimic))
        return FAIL(message, ALNPLUG_UNSUPPORTED,
                    "the matrix has more than a match, a mismatch and a score for N");
    return job_queue_accept(state, t, message);
}

static alnplug_status start(alnplug_instance *instance, const options *o, void **state,
                            alnplug_message *message) {
    const isa *set = &isas[o->chosen[0] > 0 ? o->chosen[0] - 1 : 0];
    while (o->chosen[0] == 0 && !is_supported(set) && set + 1 < isas + sizeof isas / sizeof *isas)
        set++;
    if (!is_supported(set))
        return FAIL(message, ALNPLUG_NO_DEVICE, "this processor has no %s", set->name);
    cpu *self = calloc(1, sizeof *self);
    if (self == NULL)
        return FAIL_MEMORY(message, "an instance");
    job_queue_init(&self->queue, instance, run);
    self->queue.portion = portion;
    self->isa = set;
    self->threads = o->threads + 1; /* with a caller that waits */
    self->budget = o->memory / self->threads;
    *state = self;
    return ALNPLUG_OK;
}

static void stop(void *state) {
    cpu *self = state;
    while (self->idle != NULL) {
        workspace *w = self->idle;
        self->idle = w->next;
        workspace_trim(w, 0);
        free(w);
    }
    job_queue_destroy(&self->queue);
    free(self);
}

static void describe(void *state, alnplug_description *description) {
    description->device_kind = ALNPLUG_DEVICE_CPU;
    (void)snprintf(description->devices, sizeof description->devices, "CPU, %s",
                   ((const cpu *)state)->isa->name);
}

backend plugin_backend(void) {
    return (backend){.mimics = MIMICS_BWA,
                     .choices = choices,
                     .start = start,
                     .stop = stop,
                     .describe = describe,
                     .accept = accept_task,
                     .step = job_queue_step,
                     .is_tiny = is_tiny,
                     .run_at_once = job_queue_run_at_once};
}

const alnplug_plugin *alnplug_entry(uint32_t host_abi_version) {
    static const alnplug_plugin table = {INSTANCE_CALLS, .name = "cpu"};
    (void)host_abi_version;
    return &table;
}
