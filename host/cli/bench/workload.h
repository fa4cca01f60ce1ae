/* The benchmark's workloads, which are the same on every run. */
#ifndef CLI_BENCH_WORKLOAD_H
#define CLI_BENCH_WORKLOAD_H

#include "cli/cli.h"
#include "io/matrix.h"

typedef struct workload_kind {
    const char *name;
    int pairs;     /* by default; in a search, the queries */
    uint32_t mode; /* by default */
    int shortest_query, longest_query;
    int least_surplus, most_surplus; /* of a target over its query */
    double substitutions, indels;    /* per base; below 0 for a query that is unrelated */
    int band, zdrop;                 /* or 0 */
    int search_targets,
        search_length; /* a search: so many targets, of this length or like the queries */
    bool is_protein;
} workload_kind;

/* It ends with a NULL name. */
extern const workload_kind workload_kinds[];

/* Changes to a workload, to see what they cost. */
typedef struct twist {
    int length;    /* of every query, or 0 */
    int n_percent; /* of queries that get an N */
    gboolean has_two_pieces, has_qualities;
} twist;

/* It points into itself. */
typedef struct workload {
    alnplug_scoring scoring;
    matrix matrix;
    int8_t quality_match[41], quality_mismatch[41];
    alnplug_params params; /* without mode or flags */
    alnplug_pool queries, targets;
    alnplug_batch batch; /* without hits or context */
    double cells, pairs;
} workload;

workload *workload_new(const workload_kind *kind, int pairs, const twist *changes);
void workload_free(workload *w);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(workload, workload_free)

#endif
