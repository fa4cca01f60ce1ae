#include "align.h"

#include "parallel.h"

#define MOST_BASES ((uint64_t)16 << 20)
#define SMALLEST_CALL 1000 /* cells; a smaller call takes less time than a fiber's sleep */

WRAPPED(kt_for);

typedef struct read_loop {
    void (*body)(void *data, long index, int thread);
    void *data;
    uint32_t fibers;
} read_loop;

/* What mem_process_seqs() is at work on. An item of its loops is a read, or a pair. */
static const bseq1_t *current_reads;
static size_t reads_per_item;

/* BWA is done with a thread's buffer before it aligns, so the thread's fibers can share it. */
static void run_item(void *context, uint64_t index, uint32_t slot) {
    const read_loop *loop = context;
    loop->body(loop->data, (long)index, (int)(slot / loop->fibers));
}

static uint64_t bases_of(void *context, uint64_t index) {
    (void)context;
    const bseq1_t *first = current_reads + index * reads_per_item;
    return (uint64_t)first->l_seq + (reads_per_item == 2 ? (uint64_t)first[1].l_seq : 0);
}

void our_kt_for(int threads, void (*body)(void *, long, int), void *data, int count) {
    if (calls_adapter == NULL) {
        parallel_for(threads, body, data, count);
        return;
    }
    read_loop loop = {body, data, alnplug_adapter_fibers(calls_adapter)};
    alnplug_adapter_for(calls_adapter, &(alnplug_loop){.size = sizeof(alnplug_loop),
                                                       .threads = (uint32_t)threads,
                                                       .count = (uint64_t)count,
                                                       .body = run_item,
                                                       .context = &loop,
                                                       .bases = bases_of,
                                                       .max_bases = MOST_BASES,
                                                       .min_cells = SMALLEST_CALL});
}

static void process(const mem_options *o, const bwaidx_t *index, bool is_paired, int64_t earlier,
                    int count, bseq1_t *sequences) {
    mem_opt_t options = *o->bwa;
    options.flag = is_paired ? options.flag | MEM_F_PE : options.flag & ~MEM_F_PE;
    current_reads = sequences;
    reads_per_item = is_paired ? 2 : 1;
    if (count > 0)
        mem_process_seqs(&options, index->bwt, index->bns, index->pac, earlier, count, sequences,
                         is_paired && o->has_insert_size ? o->insert_sizes : NULL);
}

void chunk_align(chunk *c, const mem_options *o, const bwaidx_t *index, int64_t earlier) {
    bseq1_t *all = (bseq1_t *)(void *)c->sequences->data;
    if (!(o->bwa->flag & MEM_F_SMARTPE)) {
        process(o, index, o->bwa->flag & MEM_F_PE, earlier, (int)c->sequences->len, all);
        return;
    }
    /* Neighbours with one name are a pair. The single reads go first. */
    bseq1_t *groups[2];
    int counts[2];
    bseq_classify((int)c->sequences->len, all, counts, groups);
    for (int is_paired = 0; is_paired < 2; earlier += counts[is_paired++]) {
        bseq1_t *group = groups[is_paired];
        process(o, index, is_paired, earlier, counts[is_paired], group);
        for (int i = 0; i < counts[is_paired]; i++)
            all[group[i].id].sam = group[i].sam;
        free(group);
    }
}
