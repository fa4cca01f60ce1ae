/* The core operations on the cpu plugin: how threads share a batch. */
#include "cpu/operation.h"

#include "run.h"

#define TINY_JOBS 4
#define TINY_CELLS 200000
#define PORTION_CELLS 2e8 /* some milliseconds */

/* Returns its pairs. */
static double measure_job(const request *base, uint64_t index, double *cells) {
    const pairwise_request *r = (const pairwise_request *)base;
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
static uint64_t portion(const request *r, uint64_t begin, cpu_threads threads) {
    double cells;
    const double pairs = measure_job(r, begin, &cells);
    const int64_t left = (int64_t)(r->job_count - begin),
                  vector = divide_up(threads.isa->vector_bytes, (int64_t)pairs);
    const int64_t most = min64((int64_t)(PAIRS_AT_ONCE / pairs), (int64_t)(PORTION_CELLS / cells));
    const int64_t wanted = min64(most, left / (2 * (int64_t)threads.count)) / vector * vector;
    const int64_t fair = divide_up((int64_t)r->job_count, threads.count);
    return (uint64_t)min64(max64(wanted, min64(vector, fair)), left);
}

static bool is_tiny(const request *r) {
    double all = 0;
    for (uint64_t i = 0; i < r->job_count && i < TINY_JOBS; i++) {
        double cells;
        measure_job(r, i, &cells);
        all += cells;
    }
    return r->job_count <= TINY_JOBS && all <= TINY_CELLS;
}

const cpu_operation pairwise_cpu = {{.spec = &pairwise_spec}, portion, pairwise_run_range, is_tiny};
