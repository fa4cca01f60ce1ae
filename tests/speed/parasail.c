/* Times the cpu plugin on one thread beside parasail's fastest function that gets every score
 * right, on the benchmark's workloads.
 *
 * usage: versus-parasail [PLUGIN [DATABASE.fa PROTEINS.fa]], with cpu:isa=avx2 by default */
#include "cli/bench/workload.h"
#include "io/reader.h"

#include <parasail.h>
#include <stdio.h>
#include <stdlib.h>

#define RUNS 5
#define OPEN 7 /* parasail's is the cost of a gap's first base */
#define EXTEND 1
#define PROTEIN_OPEN 11
#define PROTEINS 20 /* queries */

typedef struct contest {
    workload *workload;
    alnplug_session *session;
    alnplug_hit *hits;
    parasail_matrix_t *matrix;
    bool is_one_by_one;
} contest;

static double now(void) {
    return 1e-6 * (double)g_get_monotonic_time();
}

static double time_plugin(const contest *c) {
    alnplug_blocks cigars = {NULL};
    alnplug_batch batch = c->workload->batch;
    const size_t count = batch.job_count;
    batch.context = &cigars;
    batch.job_count = c->is_one_by_one ? 1 : count;
    const double began = now();
    for (size_t i = 0; i < count; i += batch.job_count) {
        batch.jobs = (const alnplug_align_job *)c->workload->batch.jobs + i;
        batch.hits = c->hits + i;
        if (alnplug_run(c->session, &batch, NULL, NULL) != ALNPLUG_OK)
            exit(1);
        alnplug_blocks_free(&cigars);
    }
    return now() - began;
}

/* Infinite if a score differs from the plugin's. */
static double time_parasail(const contest *c, parasail_function_t *function) {
    const workload *w = c->workload;
    const double began = now();
    for (size_t i = 0; i < w->batch.job_count; i++) {
        const alnplug_align_job *job = (const alnplug_align_job *)w->batch.jobs + i;
        const char *query = (const char *)w->queries.data + job->query.offset,
                   *target = (const char *)w->targets.data + job->target.offset;
        parasail_result_t *result = function(query, (int)job->query.length, target,
                                             (int)job->target.length, OPEN, EXTEND, c->matrix);
        const bool is_right = parasail_result_get_score(result) == c->hits[i].score;
        if (is_right && w->params.flags & ALNPLUG_CIGAR)
            parasail_cigar_free(parasail_result_get_cigar(
                result, query, (int)job->query.length, target, (int)job->target.length, c->matrix));
        parasail_result_free(result);
        if (!is_right)
            return G_MAXDOUBLE;
    }
    return now() - began;
}

static char *fastest_function(const contest *c) {
    const char *methods[] = {"striped", "scan", "diag"}, *widths[] = {"8", "16", "sat"};
    char *best = NULL;
    double least = G_MAXDOUBLE;
    for (size_t i = 0; i < 9; i++) {
        g_autofree char *name =
            g_strdup_printf("sw%s_%s_%s", c->workload->params.flags & ALNPLUG_CIGAR ? "_trace" : "",
                            methods[i / 3], widths[i % 3]);
        const double seconds = time_parasail(c, parasail_lookup_function(name));
        if (seconds < least) {
            least = seconds;
            g_free(best);
            best = g_steal_pointer(&name);
        }
    }
    return best;
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void compete(contest *c, const char *name, int pairs, uint32_t flags) {
    const workload_kind *kind = workload_kinds;
    while (strcmp(kind->name, name) != 0)
        kind++;
    g_autoptr(workload) w = c->workload = workload_new(kind, pairs, &(twist){0});
    g_autofree alnplug_hit *hits = c->hits = g_new(alnplug_hit, (size_t)pairs);
    w->params.flags = flags;
    time_plugin(c);
    g_autofree char *function = fastest_function(c);
    double ours[RUNS], theirs[RUNS];
    for (int run = 0; run < RUNS; run++) {
        ours[run] = time_plugin(c);
        theirs[run] = time_parasail(c, parasail_lookup_function(function));
    }
    qsort(ours, RUNS, sizeof *ours, ascending);
    qsort(theirs, RUNS, sizeof *theirs, ascending);
    printf("| `%s`, %s%s | %.1f | %.1f | `%s` | %.1fx |\n", name,
           flags != 0 ? "with CIGAR" : "score and end", c->is_one_by_one ? ", one job a batch" : "",
           1e-9 * w->cells / ours[RUNS / 2], 1e-9 * w->cells / theirs[RUNS / 2], function,
           theirs[RUNS / 2] / ours[RUNS / 2]);
}

static reads *load(const char *path, size_t most) {
    g_autoptr(GError) error = NULL;
    g_autoptr(reader) file = reader_open(path, READER_ANY_LETTER, 1, &error);
    reads *all = reads_new();
    while (file != NULL && reads_count(all) < most && reader_next(file, all, &error))
        ;
    if (error != NULL) {
        (void)fprintf(stderr, "%s\n", error->message);
        exit(1);
    }
    return all;
}

/* Infinite if a best score differs from the plugin's. A profile is made once for each query. */
static double time_search(const reads *queries, const reads *targets, const alnplug_hit *hits,
                          const char *name) {
    parasail_pfunction_t *function = parasail_lookup_pfunction(name);
    const double began = now();
    for (size_t q = 0; q < reads_count(queries); q++) {
        parasail_profile_t *profile = parasail_lookup_pcreator(name)(
            reads_bases(queries, q), (int)reads_at(queries, q)->length,
            parasail_matrix_lookup("blosum62"));
        int best = 0;
        for (size_t t = 0; t < reads_count(targets); t++) {
            parasail_result_t *result =
                function(profile, reads_bases(targets, t), (int)reads_at(targets, t)->length,
                         PROTEIN_OPEN + EXTEND, EXTEND);
            best = MAX(best, parasail_result_get_score(result));
            parasail_result_free(result);
        }
        parasail_profile_free(profile);
        if (best != hits[q].score)
            return G_MAXDOUBLE;
    }
    return now() - began;
}

/* We find each query's best hit with its CIGAR, and parasail only the scores. */
static void compete_on_proteins(alnplug_session *session, const char *database, const char *path) {
    g_autoptr(reads) targets = load(database, SIZE_MAX);
    g_autoptr(reads) queries = load(path, PROTEINS);
    matrix m;
    matrix_load("BLOSUM62", &m, NULL);
    alnplug_scoring scoring = alnplug_default_scoring();
    scoring.deletion.open = scoring.insertion.open = PROTEIN_OPEN;
    scoring.alphabet = m.alphabet;
    scoring.matrix = m.scores;
    alnplug_sequence *list = g_new(alnplug_sequence, reads_count(targets));
    for (size_t t = 0; t < reads_count(targets); t++)
        list[t] = (alnplug_sequence){reads_at(targets, t)->offset, reads_at(targets, t)->length, 0};
    alnplug_search_job jobs[PROTEINS];
    alnplug_hit hits[PROTEINS] = {0};
    for (size_t q = 0; q < reads_count(queries); q++)
        jobs[q] =
            (alnplug_search_job){{reads_at(queries, q)->offset, reads_at(queries, q)->length, 0},
                                 .target_count = (uint32_t)reads_count(targets),
                                 .strands = ALNPLUG_FORWARD};
    const alnplug_params params = {
        sizeof params, ALNPLUG_LOCAL, &scoring, ALNPLUG_CIGAR, 1, list, reads_count(targets), 0, 0};
    const alnplug_pool pools[] = {reads_pool(queries), reads_pool(targets)};
    alnplug_blocks cigars = {NULL};
    const alnplug_batch batch = {sizeof batch, ALNPLUG_SEARCH, &params, &pools[0],
                                 &pools[1],    jobs,           hits,    reads_count(queries),
                                 sizeof *jobs, sizeof *hits,   &cigars};
    static const char *const names[] = {"sw_striped_profile_8", "sw_striped_profile_16",
                                        "sw_striped_profile_sat", "sw_scan_profile_16",
                                        "sw_scan_profile_sat"};
    const char *fastest = NULL;
    double ours = G_MAXDOUBLE, theirs = G_MAXDOUBLE;
    for (size_t run = 0; run < RUNS * G_N_ELEMENTS(names); run++) {
        const double began = now();
        if (run % G_N_ELEMENTS(names) == 0 &&
            alnplug_run(session, &batch, NULL, NULL) == ALNPLUG_OK)
            ours = MIN(ours, now() - began);
        const double seconds =
            time_search(queries, targets, hits, names[run % G_N_ELEMENTS(names)]);
        fastest = seconds < theirs ? names[run % G_N_ELEMENTS(names)] : fastest;
        theirs = MIN(theirs, seconds);
    }
    const double cells = 1e-9 * (double)queries->bases->len * (double)targets->bases->len;
    printf("| Protein search | %.1f | %.1f | `%s` | %.1fx |\n", cells / ours, cells / theirs,
           fastest != NULL ? fastest : "none agrees", theirs / ours);
    alnplug_blocks_free(&cigars);
    g_free(list);
}

int main(int argc, char **argv) {
    const alnplug_session_config config = {.size = sizeof config,
                                           .flags = ALNPLUG_NO_FALLBACK,
                                           .plugin = argc > 1 ? argv[1] : "cpu:isa=avx2",
                                           .options = "threads=0"};
    contest c = {.matrix = parasail_matrix_create("ACGT", 1, -4)};
    alnplug_message message;
    if (alnplug_open(&config, &c.session, &message) != ALNPLUG_OK) {
        (void)fprintf(stderr, "%s\n", message.text);
        return 1;
    }
    printf("| Local alignment | Plugin, GCUPS | parasail, GCUPS | Its function | Ratio "
           "|\n|---|---|---|---|---|\n");
    if (argc == 4)
        compete_on_proteins(c.session, argv[2], argv[3]);
    for (uint32_t flags = 0; flags <= ALNPLUG_CIGAR; flags++) {
        compete(&c, "short", 10000, flags);
        compete(&c, "kilo", 320, flags);
    }
    c.is_one_by_one = true;
    compete(&c, "short", 5000, 0);
    compete(&c, "short", 5000, ALNPLUG_CIGAR);
    alnplug_close(c.session);
    parasail_matrix_free(c.matrix);
    return 0;
}
