/* What the host tells the seeding kernels, and what they give back.
 *
 * The first kernel finds each read's seeds, and the second their positions. Say that read 7 has two
 * seeds, with 1 and 3 positions. Other lanes take places in the list of seeds too, so it may have:
 *
 *     seeds[40]    previous: none    first_position: 0
 *     seeds[95]    previous: 40      first_position: 1
 *     results[7]   last_seed: 95     seed_count: 2    position_count: 4    output: 5,000
 *
 * From word 5,000 on, the output then gets two found_seeds of three words each, with first_position
 * in place of the row, and the four positions. A word has 8 bytes. */
#ifndef GPU_BWA_SEED_LAYOUT_H
#define GPU_BWA_SEED_LAYOUT_H

#include "gpu/warp/size.h"

#define GPU_SEED_KERNELS(X) X(seed_search, search_reads) X(seed_locate, locate_reads)

/* The resident index, the scratch, and the pinned output. */
enum { GPU_SEED_INDEX, GPU_SEED_SCRATCH, GPU_SEED_OUTPUT, GPU_SEED_BUFFERS };

#define FM_BLOCK_BASES 128
#define FM_BLOCK_WORDS 16
#define FM_COUNT_WORDS 8
#define FM_WORD_BASES 16
#define FM_LONGEST_WALK 65536 /* to a sampled row. A damaged index may have no end to one. */

/* A read may have so many positions. */
#define SEED_MOST_POSITIONS(length) (65536 + 256 * (uint64_t)(length))

/* An index's numbers, in the words of bwa_seed.h. */
typedef struct fm_shape {
    uint64_t first[5]; /* the last is the number of rows */
    uint64_t primary;
    uint32_t sample_bits; /* of the interval */
    uint32_t unused;
} fm_shape;

/* The params of bwa_seed.h. Lengths are cut down to what a read can have. */
typedef struct seed_rules {
    int32_t min_length, split_length;
    uint32_t split_count, max_positions;
    uint64_t rare_count;
} seed_rules;

typedef struct found_seed {
    uint32_t begin, end;
    uint64_t count, row; /* the first of its rows */
} found_seed;

#define FOUND_SEED_WORDS 3
#define NO_SEED 0xffffffffU

typedef struct listed_seed {
    found_seed seed;
    uint32_t previous, first_position;
} listed_seed;

typedef struct gpu_seed_job {
    uint32_t letters; /* their offset in the input */
    int32_t length;
} gpu_seed_job;

typedef struct gpu_seed_result {
    uint32_t is_declined, last_seed, seed_count, position_count;
    uint64_t output;
} gpu_seed_result;

/* The scratch begins with it, zeroed. */
typedef struct gpu_seed_counters {
    uint32_t searched, located; /* reads taken by each kernel */
    uint32_t seeds;
    uint32_t output_lines; /* after the results */
} gpu_seed_counters;

#define GPU_SEED_LINE_WORDS 8

typedef struct gpu_seed_params {
    fm_shape shape;
    seed_rules rules;
    uint64_t part_bytes;                  /* of the index */
    uint64_t samples;                     /* their byte offset in the index */
    uint64_t input, jobs, results, seeds; /* theirs in the scratch */
    uint32_t job_count, seed_room;
    /* The output has the counters, a result for each job, and from `first_line` on the rest. */
    uint32_t first_line, output_lines;
} gpu_seed_params;

#endif
