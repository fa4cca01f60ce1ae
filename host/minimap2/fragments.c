#include "fragments.h"

#include "parallel.h"

/* A base in flight holds about 20 bytes. */
#define MOST_BASES ((uint64_t)64 << 20)
#define SPLICED_WEIGHT 24 /* its calls hold the introns too */
#define STACK_BYTES (256 << 10)

WRAPPED(kt_for);
WRAPPED(kt_pipeline);
WRAPPED(km_init);

/* How the data that map.c gives kt_for() begins, in each release that configure accepts. */
typedef struct mapping_step {
    const void *pipeline;
    int read_count, fragment_count;
    const mm_bseq1_t *reads;
    const int *hit_counts, *first_reads, *reads_per_fragment;
} mapping_step;

typedef struct mapping_loop {
    void (*map)(void *step, long index, int buffer);
    mapping_step *step;
} mapping_loop;

static const mm_mapopt_t *mapping_options;
static int mapping_threads;              /* 0 unless reads are being mapped */
static alnplug_adapter *mapping_adapter; /* NULL unless they are mapped by fibers */

uint64_t weight_of(const mm_mapopt_t *o, const mm_bseq1_t *read) {
    const bool holds_introns = o->flag & MM_F_SPLICE && o->flag & MM_F_CIGAR;
    return (uint64_t)read->l_seq * (holds_introns ? SPLICED_WEIGHT : 1);
}

void run_fibers(alnplug_adapter *adapter, alnplug_loop loop) {
    loop.size = sizeof loop;
    loop.stack_bytes = STACK_BYTES;
    loop.max_bases = MOST_BASES;
    alnplug_adapter_for(adapter, &loop);
}

/* As in replay.c, fibers have no arenas. */
void *our_km_init(void) {
    return mapping_adapter != NULL ? NULL : stock_km_init();
}

/* minimap2 makes a buffer for each thread that it is asked for, so ask for one for each fiber. */
int fragments_map(alnplug_adapter *adapter, const mm_idx_t *index, int file_count,
                  const char **paths, const mm_mapopt_t *o, int threads) {
    mapping_options = o;
    mapping_threads = threads;
    mapping_adapter = alnplug_adapter_is_on(adapter) ? adapter : NULL;
    const int result = stock_mm_map_file_frag(
        index, file_count, paths, o,
        threads * (mapping_adapter != NULL ? (int)alnplug_adapter_fibers(adapter) : 1));
    mapping_threads = 0;
    mapping_adapter = NULL;
    return result;
}

static void map_fragment(void *context, uint64_t index, uint32_t slot) {
    const mapping_loop *loop = context;
    loop->map(loop->step, (long)index, (int)slot);
}

static uint64_t bases_of(void *context, uint64_t index) {
    const mapping_step *step = ((const mapping_loop *)context)->step;
    uint64_t bases = 0;
    for (int i = 0; i < step->reads_per_fragment[index]; i++)
        bases += weight_of(mapping_options, &step->reads[step->first_reads[index] + i]);
    return bases;
}

/* Indexing has such a loop too, but never while reads are mapped. */
void our_kt_for(int n_threads, void (*func)(void *, long, int), void *data, long n) {
    if (mapping_adapter == NULL)
        parallel_for(n_threads, func, data, n);
    else
        run_fibers(mapping_adapter, (alnplug_loop){.threads = (uint32_t)mapping_threads,
                                                   .count = (uint64_t)n,
                                                   .body = map_fragment,
                                                   .context = &(mapping_loop){func, data},
                                                   .bases = bases_of});
}

void our_kt_pipeline(int n_threads, void *(*func)(void *, int, void *), void *shared_data,
                     int n_steps) {
    parallel_stages(n_threads, func, shared_data, n_steps, NO_FREE_STAGE);
}
