/* alnplug bench: one batch, from ASCII in ordinary memory to hits in ordinary memory. */
#include "check/hits.h"
#include "workload.h"

#include <stdio.h>
#include <stdlib.h>

#define RUNS 5
#define SAMPLE_JOBS 2000
#define SAMPLE_CELLS 3e9
#define SHORTER_LENGTH 8000 /* for a pair that would take ref a minute */

typedef struct bench {
    const workload_kind *kind;
    workload *workload;
    alnplug_session *session;
    alnplug_hit *hits;
    alnplug_blocks cigars;
    int threads;
    alnplug_description description;
    alnplug_times times; /* of the last timed run */
    double seconds, kernel_seconds;
    size_t checked, checked_by_cpu, wrong;
} bench;

static void bench_clear(bench *b) {
    alnplug_close(b->session);
    alnplug_blocks_free(&b->cigars);
    g_free(b->hits);
    g_clear_pointer(&b->workload, workload_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench, bench_clear)

static bool run_batch(alnplug_session *session, const alnplug_batch *batch, GError **error) {
    alnplug_completion done = {.size = sizeof done};
    alnplug_message message;
    if (alnplug_run(session, batch, &done, &message) != ALNPLUG_OK)
        return FAILED(error, "the %s plugin failed: %s", alnplug_current(session)->name,
                      message.text);
    return done.refused_count == 0 ||
           FAILED(error, "the %s plugin refused job %" G_GUINT64_FORMAT ": %s",
                  alnplug_current(session)->name, done.first_refused, message.text);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* After a warm-up, the median of the wall times, or of the kernel times that the hook leaves. */
static bool median_run(bench *b, bool of_kernels, double *median, GError **error) {
    alnplug_batch batch = b->workload->batch;
    batch.hits = b->hits;
    batch.context = &b->cigars;
    double seconds[1 + RUNS];
    for (int run = of_kernels; run <= RUNS; run++) {
        alnplug_blocks_free(&b->cigars);
        const double began = now();
        if (!run_batch(b->session, &batch, error))
            return false;
        seconds[run] = of_kernels ? b->times.kernel_seconds : now() - began;
    }
    qsort(seconds + 1, RUNS, sizeof *seconds, ascending);
    *median = seconds[1 + RUNS / 2];
    return true;
}

static void keep_times(void *context, const alnplug_times *times) {
    ((bench *)context)->times = *times;
}

/* Without kernels of its own, a plugin's kernel time is its wall time. */
static bool measure(bench *b, GError **error) {
    if (!median_run(b, false, &b->seconds, error))
        return false;
    const alnplug_hooks hooks = {.size = sizeof hooks, .context = b, .on_times = keep_times};
    if (b->description.device_kind == ALNPLUG_DEVICE_GPU &&
        alnplug_set_hooks(b->session, &hooks, NULL) == ALNPLUG_OK &&
        !median_run(b, true, &b->kernel_seconds, error))
        return false;
    if (b->kernel_seconds <= 0)
        b->kernel_seconds = b->seconds;
    return true;
}

/* Compares evenly spaced jobs, the first and the last among them, with another plugin. */
static bool check_sample(bench *b, const char *judge, size_t *checked, GError **error) {
    alnplug_batch sample = b->workload->batch;
    const size_t count = sample.job_count, stride = sample.job_stride;
    const double affordable =
        SAMPLE_CELLS / b->workload->cells * (double)count * (b->kind->band > 0 ? 10 : 1);
    *checked = MIN(count, (size_t)CLAMP(affordable, 2, SAMPLE_JOBS));
    g_autofree char *jobs = g_malloc_n(*checked, stride);
    g_autofree size_t *origins = g_new0(size_t, *checked);
    g_autofree alnplug_hit *hits = g_new0(alnplug_hit, *checked);
    for (size_t i = 0; i < *checked; i++) {
        origins[i] = i * (count - 1) / MAX(*checked - 1, 1);
        memcpy(jobs + i * stride, (const char *)sample.jobs + origins[i] * stride, stride);
    }
    sample.jobs = jobs;
    sample.hits = hits;
    sample.job_count = *checked;
    sample.context = &b->cigars;
    alnplug_session *other = NULL;
    const bool has_run =
        cli_open(judge, -1, ALNPLUG_NO_FALLBACK, &other, error) && run_batch(other, &sample, error);
    alnplug_close(other);
    for (size_t i = 0; has_run && i < *checked; i++)
        b->wrong += !hits_equal(&hits[i], &b->hits[origins[i]]);
    return has_run;
}

/* Pairs that are too large for ref go to cpu, and a shorter one of their kind to ref. */
static bool check(bench *b, twist changes, GError **error) {
    const workload *w = b->workload;
    if (w->batch.operation != ALNPLUG_ALIGN || b->kind->band > 0 ||
        w->cells / w->pairs <= SAMPLE_CELLS / 2)
        return check_sample(b, "ref", &b->checked, error);
    changes.length = SHORTER_LENGTH;
    alnplug_hit hit;
    g_autoptr(workload) shorter = workload_new(b->kind, 1, &changes);
    shorter->params = w->params;
    shorter->params.scoring = &shorter->scoring;
    shorter->batch.hits = &hit;
    shorter->batch.context = &b->cigars;
    bench small = {.kind = b->kind, .workload = shorter, .hits = &hit};
    const bool has_run = check_sample(b, "cpu", &b->checked_by_cpu, error) &&
                         run_batch(b->session, &shorter->batch, error) &&
                         check_sample(&small, "ref", &b->checked, error);
    b->wrong += small.wrong;
    alnplug_blocks_free(&small.cigars);
    return has_run;
}

static char *json_text(const char *text) {
    return g_strcanon(g_strdup(text), G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS " +-.,:;()[]/@_",
                      '?');
}

static void print_result(const bench *b, bool as_json) {
    const workload *w = b->workload;
    const bool has_cigar = w->params.flags & ALNPLUG_CIGAR;
    g_autofree char *plugin = json_text(alnplug_current(b->session)->name),
                    *device = json_text(b->description.devices);
    const double kernel = 1e-9 * w->cells / b->kernel_seconds, whole = 1e-9 * w->cells / b->seconds;
    if (!as_json) {
        printf("%s on %s, %d thread%s\n%s, %s, %s, %.0f pairs\n", plugin, device, b->threads,
               b->threads == 1 ? "" : "s", b->kind->name, cli_mode_name(w->params.mode),
               has_cigar ? "with CIGAR" : "score and end", w->pairs);
        printf("kernel      %10.2f GCUPS\nend to end  %10.2f GCUPS, %.0f pairs/s, %.3f ms\nchecked "
               "    %10zu against ref, %zu wrong\n",
               kernel, whole, w->pairs / b->seconds, 1e3 * b->seconds, b->checked, b->wrong);
        if (b->checked_by_cpu > 0)
            printf("            %10zu against cpu; ref got a shorter pair of the same kind\n",
                   b->checked_by_cpu);
        return;
    }
    printf("{\"plugin\": \"%s\", \"device\": \"%s\", \"threads\": %d, \"workload\": \"%s\", "
           "\"mode\": \"%s\", \"cigar\": %s, \"pairs\": %.0f, "
           "\"kernel_gcups\": %.4f, \"end_to_end_gcups\": %.4f, \"pairs_per_second\": %.2f, "
           "\"seconds\": %.6f, \"device_bytes\": %" G_GUINT64_FORMAT ", \"stage_seconds\": [",
           plugin, device, b->threads, b->kind->name, cli_mode_name(w->params.mode),
           has_cigar ? "true" : "false", w->pairs, kernel, whole, w->pairs / b->seconds, b->seconds,
           b->times.device_bytes);
    for (int stage = 0; stage < ALNPLUG_STAGE_COUNT; stage++)
        printf("%s%.6f", stage > 0 ? ", " : "", b->times.stage_seconds[stage]);
    printf("], \"checked_by_cpu\": %zu, \"checked\": %zu, \"wrong\": %zu}\n", b->checked_by_cpu,
           b->checked, b->wrong);
}

static bool find_kind(const char *name, const workload_kind **kind, GError **error) {
    for (*kind = workload_kinds; (*kind)->name != NULL; ++*kind)
        if (name == NULL || strcmp(name, (*kind)->name) == 0)
            return true;
    return WRONG_CALL(
        error,
        "--workload: '%s' is not short, mixed, kilo, long, unrelated, protein, genome or huge",
        name);
}

/* A workload's own size suits a GPU. A CPU gets this many cells for each thread. */
static int default_pairs(const bench *b, const twist *changes) {
    const workload_kind *k = b->kind;
    const double usual = (k->shortest_query + k->longest_query) / 2.0,
                 length = changes->length > 0 ? changes->length : usual;
    double pairs = k->pairs * MIN(usual / length, 1);
    if (b->description.device_kind == ALNPLUG_DEVICE_CPU) {
        const double width = k->band > 0 ? 2 * k->band
                             : k->search_targets > 0
                                 ? k->search_targets * MAX(2.0 * k->search_length, length)
                                 : length + k->most_surplus;
        pairs = MIN(pairs, 5e8 * b->threads / (length * width));
    }
    return (int)MAX(pairs, 1);
}

bool bench_command(int argc, char **argv, GError **error) {
    g_autofree char *plugin = NULL, *name = NULL, *mode = NULL, *pairs = NULL, *threads = NULL,
                    *length = NULL, *n_percent = NULL;
    gboolean is_score_only = FALSE, as_json = FALSE;
    twist changes = {0};
    const GOptionEntry entries[] = {
        CLI_VALUE("gpu-plugin", 0, &plugin, "auto (default), a name or a path, then :key=value,...",
                  "PLUGIN"),
        CLI_VALUE("workload", 0, &name,
                  "short (default), mixed, kilo, long, unrelated, protein, genome or huge", "NAME"),
        CLI_VALUE("mode", 0, &mode, "local, global, semiglobal or extend (the workload's own)",
                  "MODE"),
        CLI_FLAG("score-only", &is_score_only, "Score and end, without a CIGAR"),
        CLI_VALUE("pairs", 0, &pairs, "Pairs in the batch; for protein and genome, queries", "N"),
        CLI_VALUE("threads", 't', &threads,
                  "Threads in all, the host's and the plugin's (the processors, up to 16)", "N"),
        CLI_VALUE("length", 0, &length, "Give every query this length", "N"),
        CLI_VALUE("with-n", 0, &n_percent, "Put an N in this share of the queries", "PERCENT"),
        CLI_FLAG("two-piece", &changes.has_two_pieces, "Add a second gap piece"),
        CLI_FLAG("qualities", &changes.has_qualities, "Score mismatches by base quality"),
        CLI_FLAG("json", &as_json, "Print one JSON object"),
        {0}};
    const usage u = {
        "",
        "Times a plugin, as the median of five runs, and compares a sample of its hits with ref.",
        "Example:\n  alnplug bench --gpu-plugin cuda --workload short --mode local --score-only\n",
        0};
    g_auto(bench) b = {.threads = (int)MIN(g_get_num_processors(), 16),
                       .description.size = sizeof b.description};
    int count = 0;
    if (!cli_parse(&u, entries, &argc, &argv, error) || !find_kind(name, &b.kind, error))
        return false;
    uint32_t chosen = b.kind->mode;
    if (!cli_mode(mode, &chosen, error) ||
        !cli_number("--pairs", pairs, 1, 100000000, &count, error) ||
        !cli_number("-t", threads, 1, 1024, &b.threads, error) ||
        !cli_number("--length", length, 1, 1000000, &changes.length, error) ||
        !cli_number("--with-n", n_percent, 0, 100, &changes.n_percent, error))
        return false;
    if (b.kind->is_protein && changes.has_qualities)
        return WRONG_CALL(error, "--qualities does not go with the protein workload");
    if (!cli_open(plugin, b.threads - 1, ALNPLUG_NO_FALLBACK, &b.session, error))
        return false;
    (void)alnplug_describe(b.session, &b.description, NULL);
    b.workload = workload_new(b.kind, count > 0 ? count : default_pairs(&b, &changes), &changes);
    b.workload->params.mode = chosen;
    b.workload->params.flags = is_score_only ? 0 : ALNPLUG_CIGAR;
    b.workload->params.zdrop = chosen == ALNPLUG_EXTEND ? b.kind->zdrop : 0;
    b.hits = g_new0(alnplug_hit, b.workload->batch.job_count);
    if (!measure(&b, error) || !check(&b, changes, error))
        return false;
    print_result(&b, as_json);
    return b.wrong == 0 ||
           FAILED(error, "%zu of %zu hits differ from ref's%s", b.wrong,
                  b.checked + b.checked_by_cpu, b.checked_by_cpu > 0 ? " or cpu's" : "");
}
