/* The seeding extension: the seeds that BWA-MEM finds in a read, and their places in a BWA index.
 *
 * The host registers an index once. Each job is then a read, from the batch's `queries`; `targets`
 * is not read. The rules below define the answers, which are those of BWA 0.7.17 to 0.7.19. A
 * plugin may decline a job that would take too long or too much memory, with ALNPLUG_TOO_LARGE, and
 * the host seeds that read itself. Plugins may differ in what they decline.
 *
 * Every plugin declines a batch, with ALNPLUG_UNSUPPORTED, unless its index is registered and each
 * of the four bases occurs in the text more than split_count times; and likewise a read with flags.
 * Every plugin finds a read too large if it has more than 2^24 bases, or more than 2^16 positions
 * beyond 256 for each base, or a position that is some 2^16 steps from a sampled row.
 *
 * Registering checks the arrays' lengths, the BWT's counts against its bases, and that the samples
 * lie in the text. Damage that passes may give wrong positions, also past the text, and rows whose
 * steps never reach a sample. So a host bounds each position, and any walk of its own. */
#ifndef ALNPLUG_BWA_SEED_H
#define ALNPLUG_BWA_SEED_H

#include <alnplug/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The table is an alnplug_index_table, whose calls take an alnplug_bwa_index. */
#define ALNPLUG_BWA_SEED_NAME "alnplug.bwa_seed"
#define ALNPLUG_BWA_SEED_VERSION 1

/* THE INDEX. The text is the reference followed by its reverse complement: n bases, with A, C, G
 * and T as 0 to 3. Its n + 1 suffixes, in sorted order, are the rows, and the empty one is row 0. A
 * row's position is where its suffix begins. The BWT has, for each row, the base before that
 * position. It leaves out the primary row, whose position is 0.
 *
 * Each 128 bases of the BWT make a block of 16 words. Eight hold four 64-bit counts of each base in
 * the blocks before. The others hold 16 bases each, from the highest bits down. The last block has
 * only the words that it needs, and is followed by eight more words of counts.
 *
 * Let first(c) be 1 + the number of bases below c in the text, and rank(c, r) the number of c in
 * the BWT of the rows before r. If a string begins the suffixes of rows [r, s), then c and that
 * string begin those of [first(c) + rank(c, r), first(c) + rank(c, s)). With the row's own base as
 * c, the same step leads from a row to the one whose position is 1 less.
 *
 * BWA's file PREFIX.bwt has `primary` and `totals`, and then `bwt`. PREFIX.sa has seven 64-bit
 * words, of which the sixth is sample_interval, and then `samples`. */
typedef struct alnplug_bwa_index {
    uint32_t size;
    uint32_t threads; /* that may work on registering it, the caller's among them; 0 means 1 */
    uint64_t primary;
    uint64_t totals[4]; /* of A, of A and C, of A to G, and of all: n, which is below 2^40 */
    /* Both arrays are borrowed until the index is dropped, and must not change. They are aligned to
     * 4 bytes. A processor seeds much faster if `bwt` is aligned to 64, and in huge pages. */
    const uint32_t *bwt;
    uint64_t bwt_words;
    const void *samples; /* the 64-bit positions of rows sample_interval, twice that, and so on */
    uint64_t sample_count;
    uint32_t sample_interval; /* a power of two */
    uint32_t reserved;
} alnplug_bwa_index;

/* THE SEEDS. The count of a stretch of the read is the number of rows that begin with it, and is 0
 * if it has a letter other than A, C, G and T. A stretch is maximal at t if its count is at least
 * t, and that of no longer stretch around it is. A read has the seeds of three passes:
 *
 *   1. Each stretch of at least min_length that is maximal at 1.
 *   2. For each seed [b, e) of pass 1 with e - b >= split_length and a count c <= split_count: each
 *      stretch of at least min_length that is maximal at c + 1, and holds base floor((b + e) / 2).
 *   3. Unless rare_count is 0, from b = 0 on: take the shortest [b, e) that is longer than
 *      min_length and has a count below rare_count, or that ends in an unknown letter. It is a seed
 *      if its count is not 0. Go on from b = e, until there is no such stretch.
 *
 * They are sorted by begin and then by end. A stretch that is found twice is there twice.
 *
 * THE POSITIONS. A seed of rows [r, r + c) has p = min(c, max_positions) positions: those of the
 * rows r + i * floor(c / p), for i from 0 to p - 1. */

/* It has alnplug_bwa_seed_params, alnplug_bwa_seed_job and alnplug_bwa_seed_hit. */
enum { ALNPLUG_BWA_SEED = 0x301 };

/* The comments give the options of bwa mem, with their defaults. */
typedef struct alnplug_bwa_seed_params {
    uint32_t size;
    uint32_t flags;         /* zero */
    const uint32_t *bwt;    /* that of a registered index */
    uint32_t min_length;    /* -k 19; at least 1 */
    uint32_t split_length;  /* -k times -r, rounded: 28 */
    uint32_t split_count;   /* -s 10 */
    uint32_t max_positions; /* -c 500; 0 gives seeds alone */
    uint64_t rare_count;    /* -y 20 */
} alnplug_bwa_seed_params;

typedef struct alnplug_bwa_seed_job {
    alnplug_sequence read;
} alnplug_bwa_seed_job;

/* Bases [begin, end) of the read. This struct never grows. */
typedef struct alnplug_seed {
    uint32_t begin, end;
    uint64_t count;
} alnplug_seed;

/* The arrays lie in blocks from `allocate`, where the plugin aligns them to 8 bytes. An empty one
 * is NULL. After a refusal all but the status is zero. */
typedef struct alnplug_bwa_seed_hit {
    alnplug_status status;
    uint32_t seed_count;
    const alnplug_seed *seeds;
    const uint64_t *positions; /* those of the first seed, then of the second, and so on */
    uint64_t position_count;
} alnplug_bwa_seed_hit;

#ifdef __cplusplus
}
#endif
#endif
