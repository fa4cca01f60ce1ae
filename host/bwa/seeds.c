#include "seeds.h"

#include "codes.h"
#include "index_check.h"
#include "parallel.h"

#define SLICE_BYTES ((uint64_t)512 << 20)
#define DEVICE_BATCH_BASES (2 << 20)
#define PROCESSOR_BATCH_BASES (64 << 10)
#define DEVICE_THREADS 3 /* they only pack, wait and copy */
#define READ_OVERHEAD 32 /* bases' worth, so that a batch of empty reads ends too */

alnplug_bwa_seed_params seed_params_of(const mem_opt_t *o, const bwt_t *bwt) {
    const double split = (double)((float)o->min_seed_len * o->split_factor) + .499;
    return (alnplug_bwa_seed_params){.size = sizeof(alnplug_bwa_seed_params),
                                     .bwt = bwt->bwt,
                                     .min_length = (uint32_t)o->min_seed_len,
                                     .split_length = (uint32_t)MAX(split, 0),
                                     .split_count = (uint32_t)o->split_width,
                                     .max_positions = (uint32_t)o->max_occ,
                                     .rare_count = o->max_mem_intv};
}

alnplug_status seeder_start(seeder *s, alnplug_adapter *adapter, const mem_opt_t *o,
                            const bwt_t *bwt, alnplug_message *message) {
    const alnplug_bwa_index index = index_describe(bwt, o->n_threads);
    *s = (seeder){adapter, seed_params_of(o, bwt)};
    return alnplug_adapter_register(adapter, ALNPLUG_BWA_SEED_NAME, &index, message);
}

typedef struct seeding {
    const seeder *seeder;
    bseq1_t *reads;
    size_t count, batch_bases;
    GMutex lock; /* guards the rest */
    seed_slice *slice;
    uint64_t bytes;
} seeding;

/* Returns the use of the hits. */
static int seed_batch(const seeder *s, bseq1_t *reads, size_t count, size_t bases,
                      alnplug_bwa_seed_hit *hits, alnplug_blocks *blocks) {
    g_autofree alnplug_bwa_seed_job *jobs = g_malloc(count * sizeof *jobs + bases);
    uint8_t *letters = (uint8_t *)(jobs + count);
    alnplug_pool pool = {
        .size = sizeof pool, .encoding = ALNPLUG_BYTES, .data = letters, .letters = "ACGTN"};
    for (size_t i = 0; i < count; pool.length += (uint64_t)reads[i++].l_seq) {
        code_bases(reads[i].seq, (size_t)reads[i].l_seq, letters + pool.length);
        memcpy(reads[i].seq, letters + pool.length, (size_t)reads[i].l_seq);
        jobs[i].read = (alnplug_sequence){pool.length, (uint32_t)reads[i].l_seq, 0};
    }
    const int use = alnplug_adapter_seed(
        s->adapter, &(alnplug_batch){sizeof(alnplug_batch), ALNPLUG_BWA_SEED, &s->params, &pool,
                                     NULL, jobs, hits, count, sizeof *jobs, sizeof *hits, blocks});
    for (size_t i = 0; use == ALNPLUG_USE_OWN && i < count; i++)
        hits[i] = (alnplug_bwa_seed_hit){.status = ALNPLUG_UNSUPPORTED};
    return use;
}

static void seed_batches(void *context, long number, int thread) {
    (void)number, (void)thread;
    seeding *s = context;
    seed_slice *slice = s->slice;
    g_mutex_lock(&s->lock);
    while (slice->end < s->count && s->bytes < SLICE_BYTES) {
        const size_t first = slice->end;
        size_t bases = 0, end = first;
        for (; end < s->count && bases < s->batch_bases; end++)
            bases += (size_t)s->reads[end].l_seq + READ_OVERHEAD;
        slice->end = end;
        alnplug_blocks *blocks = g_new0(alnplug_blocks, 1);
        g_ptr_array_add(slice->blocks, blocks);
        g_mutex_unlock(&s->lock);
        const int use = seed_batch(s->seeder, s->reads + first, end - first, bases,
                                   slice->hits + first, blocks);
        uint64_t bytes = 0;
        for (const alnplug_bwa_seed_hit *hit = slice->hits + first; hit < slice->hits + end; hit++)
            bytes +=
                hit->seed_count * sizeof *hit->seeds + hit->position_count * sizeof *hit->positions;
        g_mutex_lock(&s->lock);
        s->bytes += bytes;
        slice->wants_check |= use == ALNPLUG_USE_BOTH;
    }
    g_mutex_unlock(&s->lock);
}

static void free_blocks(void *blocks) {
    alnplug_blocks_free(blocks);
    g_free(blocks);
}

void seed_next_slice(const seeder *s, bseq1_t *reads, size_t count, int threads,
                     seed_slice *slice) {
    if (slice->hits == NULL) {
        slice->hits = g_new(alnplug_bwa_seed_hit, count);
        slice->blocks = g_ptr_array_new_with_free_func(free_blocks);
    }
    g_ptr_array_set_size(slice->blocks, 0);
    slice->begin = slice->end;
    const bool is_on_device = alnplug_adapter_state(s->adapter) & ALNPLUG_ADAPTER_ON_DEVICE;
    seeding work = {s, reads, count, is_on_device ? DEVICE_BATCH_BASES : PROCESSOR_BATCH_BASES,
                    .slice = slice};
    g_mutex_init(&work.lock);
    threads = is_on_device ? MIN(threads, DEVICE_THREADS) : threads;
    parallel_for(threads, seed_batches, &work, threads);
    g_mutex_clear(&work.lock);
}

void seed_slice_clear(seed_slice *slice) {
    g_clear_pointer(&slice->hits, g_free);
    g_clear_pointer(&slice->blocks, g_ptr_array_unref);
}

static bool are_same(const mem_opt_t *o, const bwt_t *bwt, const bwtintv_v *own,
                     const alnplug_bwa_seed_hit *hit) {
    bool are = own->n == hit->seed_count;
    uint64_t done = 0;
    for (size_t i = 0; are && i < own->n; i++) {
        const alnplug_seed *s = &hit->seeds[i];
        const uint64_t count = own->a[i].x[2], wanted = MIN(count, (uint64_t)o->max_occ);
        are = own->a[i].info == ((uint64_t)s->begin << 32 | s->end) && s->count == count &&
              done + wanted <= hit->position_count;
        for (uint64_t k = 0; are && k < wanted; k++)
            are = hit->positions[done++] == bwt_sa(bwt, own->a[i].x[0] + k * (count / wanted));
    }
    return are && done == hit->position_count;
}

bool seeds_are_stock(const mem_opt_t *o, const bwaidx_t *index, const bseq1_t *read,
                     const alnplug_bwa_seed_hit *hit) {
    bwtintv_v spare[2] = {{0}, {0}};
    seeding_buffers buffers = {.spare = {&spare[0], &spare[1]}};
    mem_opt_t seeds_only = *o;
    seeds_only.max_occ = -1; /* so no position is looked up, and there is no chain */
    free(mem_chain(&seeds_only, index->bwt, index->bns, read->l_seq, (const uint8_t *)read->seq,
                   &buffers)
             .chains);
    const bool are = are_same(o, index->bwt, &buffers.seeds, hit);
    free(buffers.seeds.a);
    free(buffers.some.a);
    free(spare[0].a);
    free(spare[1].a);
    return are;
}
