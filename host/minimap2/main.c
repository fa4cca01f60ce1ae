/* alnplug-minimap2: minimap2's own main, with its loop over reads run as fibers. */
#include "heap.h"
#include "io/program.h"
#include "parallel.h"
#include "reading.h"
#include "stock.h"

#include <alnplug/ksw2.h>
#include <signal.h>

/* A base in flight holds about 20 bytes. */
#define MOST_BASES ((uint64_t)64 << 20)
#define MOST_THREADS 4096
#define STACK_BYTES (256 << 10)

int main(int argc, char **argv);
WRAPPED(main);
WRAPPED(mm_check_opt);
WRAPPED(mm_idx_reader_open);
WRAPPED(mm_map_file);
WRAPPED(mm_map_file_frag);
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

static alnplug_adapter *adapter;
static const char *objection;
static int mapping_threads; /* 0 unless reads are being mapped */

int our_mm_check_opt(const mm_idxopt_t *io, const mm_mapopt_t *mo) {
    if (!(mo->flag & MM_F_CIGAR))
        objection = "without -a or -c, minimap2 aligns no bases";
    else if (mo->flag & MM_F_SR)
        objection = "short reads spend too little time in alignment for it to pay";
    return stock_mm_check_opt(io, mo);
}

mm_idx_reader_t *our_mm_idx_reader_open(const char *fn, const mm_idxopt_t *opt,
                                        const char *fn_out) {
    alnplug_adapter_start(adapter, objection);
    return stock_mm_idx_reader_open(fn, opt, fn_out);
}

/* Fibers cannot share an arena, and one each would take megabytes. Without one, minimap2 uses
 * malloc. This is the latest moment to wait for the plugin, which starts while reads are read. */
void *our_km_init(void) {
    return mapping_threads > 0 && alnplug_adapter_is_on(adapter) ? NULL : stock_km_init();
}

/* minimap2 makes a buffer for each thread that it is asked for, so ask for one for each fiber. */
int our_mm_map_file_frag(const mm_idx_t *idx, int n_segs, const char **fn, const mm_mapopt_t *opt,
                         int n_threads) {
    if (n_threads > MOST_THREADS)
        n_threads = MOST_THREADS;
    mapping_threads = n_threads > 1 ? n_threads : 1;
    reading_threads = mapping_threads / n_segs;
    const int buffers = mapping_threads * (int)alnplug_adapter_fibers(adapter);
    const int result = stock_mm_map_file_frag(idx, n_segs, fn, opt, buffers);
    mapping_threads = 0;
    return result;
}

int our_mm_map_file(const mm_idx_t *idx, const char *fn, const mm_mapopt_t *opt, int n_threads) {
    return our_mm_map_file_frag(idx, 1, &fn, opt, n_threads);
}

static void map_fragment(void *context, uint64_t index, uint32_t slot) {
    const mapping_loop *loop = context;
    loop->map(loop->step, (long)index, (int)slot);
}

static uint64_t bases_of(void *context, uint64_t index) {
    const mapping_step *step = ((const mapping_loop *)context)->step;
    uint64_t bases = 0;
    for (int i = 0; i < step->reads_per_fragment[index]; i++)
        bases += (uint64_t)step->reads[step->first_reads[index] + i].l_seq;
    return bases;
}

/* Indexing has such a loop too, but never while reads are mapped. */
void our_kt_for(int n_threads, void (*func)(void *, long, int), void *data, long n) {
    if (mapping_threads == 0 || !alnplug_adapter_is_on(adapter)) {
        parallel_for(mapping_threads > 0 ? mapping_threads : n_threads, func, data, n);
        return;
    }
    keep_freed_memory();
    calls_adapter = adapter;
    alnplug_adapter_for(adapter, &(alnplug_loop){.size = sizeof(alnplug_loop),
                                                 .threads = (uint32_t)mapping_threads,
                                                 .count = (uint64_t)n,
                                                 .body = map_fragment,
                                                 .context = &(mapping_loop){func, data},
                                                 .stack_bytes = STACK_BYTES,
                                                 .bases = bases_of,
                                                 .max_bases = MOST_BASES});
}

void our_kt_pipeline(int n_threads, void *(*func)(void *, int, void *), void *shared_data,
                     int n_steps) {
    parallel_stages(n_threads, func, shared_data, n_steps);
}

int our_main(int argc, char **argv) {
    const alnplug_adapter_config config = {sizeof config, ALNPLUG_KSW2_VERSION, ALNPLUG_KSW2_NAME,
                                           "alnplug-minimap2", NULL};
    program_begin(config.program);
    (void)signal(SIGPIPE, SIG_DFL); /* as in minimap2 */
    adapter = alnplug_adapter_new(&config, &argc, argv);
    const bool helps = argc == 1 || strcmp(argv[1], "-h") == 0 || strcmp(argv[1], "--help") == 0;
    const int status = stock_main(argc, argv);
    if (helps)
        (void)fprintf(status == 0 ? stdout : stderr,
                      "\n%s\nExample:\n  alnplug-minimap2 --gpu-plugin cuda -ax splice genome.fa "
                      "reads.fq > reads.sam\n",
                      alnplug_adapter_help());
    if (status == 0)
        alnplug_adapter_finish(adapter);
    return status;
}
