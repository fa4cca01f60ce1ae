#include "index.h"

#include "parallel.h"

#include <glib.h>

#define FEW_PLACES 4096 /* counts below this are tallied, and the others listed */

int index_threads = 1;

/* What index.c keeps to itself, in each release that configure accepts. The table is a khash. */
typedef struct stock_table {
    uint32_t slot_count, size, occupied, limit;
    const uint32_t *states;
    const uint64_t *keys, *values;
} stock_table;

struct mm_idx_bucket_s {
    mm128_v unsorted;
    int32_t place_count;
    const uint64_t *places;
    const stock_table *table;
};

static alnplug_minimizer_bucket bucket_at(const mm_idx_t *index, long number) {
    const struct mm_idx_bucket_s *b = &index->B[number];
    const stock_table t = b->table != NULL ? *b->table : (stock_table){0};
    return (alnplug_minimizer_bucket){t.states,  t.keys,       t.values,
                                      b->places, t.slot_count, (uint32_t)b->place_count};
}

alnplug_minimap2_index index_describe(const mm_idx_t *index) {
    alnplug_minimizer_bucket *buckets = g_new(alnplug_minimizer_bucket, (gsize)1 << index->b);
    for (long i = 0; i < 1L << index->b; i++)
        buckets[i] = bucket_at(index, i);
    return (alnplug_minimap2_index){.size = sizeof(alnplug_minimap2_index),
                                    .threads = (uint32_t)index_threads,
                                    .flags = index->flag & MM_I_HPC ? ALNPLUG_INDEX_COMPRESSED : 0,
                                    .k = (uint32_t)index->k,
                                    .w = (uint32_t)index->w,
                                    .bucket_bits = (uint32_t)index->b,
                                    .buckets = buckets,
                                    .target_count = index->n_seq};
}

/* A byte has two bases, the first in its low half. */
int our_mm_idx_getseq(const mm_idx_t *mi, uint32_t rid, uint32_t st, uint32_t en, uint8_t *seq) {
    if (rid >= mi->n_seq || st >= mi->seq[rid].len)
        return -1;
    en = MIN(en, mi->seq[rid].len);
    uint64_t at = mi->seq[rid].offset + st;
    const uint64_t end = mi->seq[rid].offset + en;
    const char *pairs = (const char *)mi->S;
    if (at < end && at % 2 == 1)
        *seq++ = (uint8_t)pairs[at++ / 2] >> 4;
    for (uint8_t block[16]; at + 2 * sizeof block <= end; at += 2 * sizeof block) {
        memcpy(block, pairs + at / 2, sizeof block);
        for (size_t i = 0; i < sizeof block; i++) {
            *seq++ = block[i] & 15;
            *seq++ = block[i] >> 4;
        }
    }
    for (; at < end; at++)
        *seq++ = (uint8_t)pairs[at / 2] >> at % 2 * 4 & 15;
    return (int)(en - st);
}

/* How many minimizers have each count of places. */
typedef struct census {
    const mm_idx_t *index;
    GMutex lock;
    uint64_t minimizers, places, with[FEW_PLACES];
    GArray *many; /* the other counts */
} census;

static void count_share(void *context, long share, int thread) {
    (void)thread;
    census *all = context;
    uint64_t with[FEW_PLACES] = {0}, singles = 0;
    for (long i = share; i < 1L << all->index->b; i += index_threads) {
        const alnplug_minimizer_bucket b = bucket_at(all->index, i);
        for (uint32_t slot = 0; slot < b.slot_count; slot++) {
            const uint64_t is_filled = (b.states[slot / 16] >> slot % 16 * 2 & 3) == 0;
            singles += is_filled & b.keys[slot];
            if (!(is_filled & ~b.keys[slot]))
                continue;
            const uint32_t count = (uint32_t)b.values[slot];
            if (count < FEW_PLACES) {
                with[count]++;
                continue;
            }
            g_mutex_lock(&all->lock);
            g_array_append_val(all->many, count);
            all->minimizers++;
            all->places += count;
            g_mutex_unlock(&all->lock);
        }
    }
    with[1] += singles;
    g_mutex_lock(&all->lock);
    for (uint64_t count = 0; count < FEW_PLACES; count++) {
        all->with[count] += with[count];
        all->minimizers += with[count];
        all->places += with[count] * count;
    }
    g_mutex_unlock(&all->lock);
}

static int by_count(const void *a, const void *b) {
    const uint32_t x = *(const uint32_t *)a, y = *(const uint32_t *)b;
    return (x > y) - (x < y);
}

static census *latest; /* both of its users ask about the same index */

void index_forget(void) {
    if (latest != NULL)
        g_array_unref(latest->many);
    g_clear_pointer(&latest, g_free);
}

static const census *census_of(const mm_idx_t *index) {
    if (latest != NULL)
        return latest;
    latest = g_new(census, 1);
    *latest = (census){.index = index, .many = g_array_new(FALSE, FALSE, sizeof(uint32_t))};
    g_mutex_init(&latest->lock);
    parallel_for(index_threads, count_share, latest, index_threads);
    g_mutex_clear(&latest->lock);
    g_array_sort(latest->many, by_count);
    return latest;
}

/* One more than the count that a share f of the minimizers reach. */
int32_t our_mm_idx_cal_max_occ(const mm_idx_t *mi, float f) {
    if (f <= 0)
        return INT32_MAX;
    const census *c = census_of(mi);
    uint64_t rank = f <= 1 ? (uint64_t)((1.0 - f) * (double)c->minimizers) : UINT64_MAX;
    if (rank >= c->minimizers || c->minimizers > UINT32_MAX) /* where the releases differ */
        return stock_mm_idx_cal_max_occ(mi, f);
    for (int count = 0; count < FEW_PLACES; rank -= c->with[count++])
        if (rank < c->with[count])
            return count + 1;
    return (int32_t)g_array_index(c->many, uint32_t, rank) + 1;
}

void our_mm_idx_stat(const mm_idx_t *mi) {
    (void)fprintf(stderr, "[M::mm_idx_stat] kmer size: %d; skip: %d; is_hpc: %d; #seq: %u\n", mi->k,
                  mi->w, mi->flag & MM_I_HPC, mi->n_seq);
    const census *c = census_of(mi);
    uint64_t bases = 0;
    for (uint32_t i = 0; i < mi->n_seq; i++)
        bases += mi->seq[i].len;
    const double seconds = realtime() - mm_realtime0, minimizers = (double)c->minimizers;
    (void)fprintf(stderr,
                  "[M::mm_idx_stat::%.3f*%.2f] distinct minimizers: %" G_GUINT64_FORMAT
                  " (%.2f%% are singletons); average occurrences: %.3f; average spacing: %.3f; "
                  "total length: %" G_GUINT64_FORMAT "\n",
                  seconds, cputime() / seconds, c->minimizers,
                  100.0 * (double)c->with[1] / minimizers, (double)c->places / minimizers,
                  (double)bases / (double)c->places, bases);
}
