/* What the host tells the chaining kernel, and what it gives back. The rules that the kernel
 * follows, and the words for them, are those of alnplug/minimap2_chain.h.
 *
 * The index is one array of 8-byte words. Say that it has 2 buckets and 1 target, and that the
 * first bucket has 4 slots and 3 places:
 *
 *     word 0    the first bucket: its slots begin at word 5, and are 4
 *     word 2    the second bucket: its slots begin at word 16
 *     word 4    the target
 *     word 5    four pairs of a key and a value. An empty slot has the key CHAIN_EMPTY_KEY.
 *     word 13   the three places
 *
 * A read's answer is its anchors, of two words each, and then its chains and its seeds, of one. */
#ifndef GPU_MINIMAP2_CHAIN_LAYOUT_H
#define GPU_MINIMAP2_CHAIN_LAYOUT_H

#include "gpu/warp/size.h"

#define GPU_CHAIN_KERNELS(X) X(chain_reads, chain_all)

/* The resident index, the scratch, and the pinned output. */
enum { GPU_CHAIN_INDEX, GPU_CHAIN_SCRATCH, GPU_CHAIN_OUTPUT, GPU_CHAIN_BUFFERS };

/* The public header's values, which a kernel cannot include. */
enum { PASS_NONE, PASS_SCAN, PASS_SPLICED_SCAN, PASS_RANGE };
enum { SKIP_REVERSE = 1, SKIP_FORWARD = 2, SKIP_DIAGONAL = 4, SKIP_DUAL = 8 };
enum { ANCHOR_TANDEM = 4, ANCHOR_SELF = 8 };

#define CHAIN_MOST_ANCHORS (1 << 26)
#define CHAIN_EMPTY_KEY (~(uint64_t)0)
#define CHAIN_LINE_BYTES 64    /* the unit of the arena and of the output */
#define CHAIN_LOCAL_BYTES 4224 /* of each warp's own memory */

typedef struct chain_pass {
    int32_t method, target_reach, read_reach, inner_reach, band, max_candidates;
} chain_pass;

/* The params of a batch, with the numbers of its index. */
typedef struct chain_rules {
    int32_t k, w, is_compressed, bucket_bits;
    uint32_t flags, max_count, rescue_count, rescue_spacing;
    float max_share, gap_cost, skip_cost, rejoin_share;
    int32_t max_skip, min_anchors, min_score, rejoin_length;
    chain_pass passes[2];
} chain_rules;

typedef struct gpu_chain_job {
    uint32_t letters; /* their offset in the input */
    int32_t length;
    uint32_t name_rank, unused;
} gpu_chain_job;

enum { CHAIN_DONE, CHAIN_TOO_LARGE, CHAIN_AMBIGUOUS };

typedef struct chain_result {
    int32_t outcome, chain_count, anchor_count, seed_count, repeat_length;
    uint32_t line; /* of the answer, in the output */
} chain_result;

#define CHAIN_ANSWER_WORDS(r)                                                                      \
    (2 * (uint64_t)(r).anchor_count + (uint64_t)(r).chain_count + (uint64_t)(r).seed_count)

/* The scratch begins with it, zeroed. */
typedef struct gpu_chain_counters {
    uint32_t taken;        /* reads */
    uint32_t arena_lines;  /* that warps have taken to work in */
    uint32_t output_lines; /* after the results */
    uint32_t unused;
} gpu_chain_counters;

typedef struct gpu_chain_params {
    chain_rules rules;
    uint64_t part_bytes;         /* of the index */
    uint64_t input, jobs, arena; /* byte offsets in the scratch */
    uint32_t job_count, arena_lines;
    /* The output has the counters, a result for each job, and from `first_line` on the answers. */
    uint32_t first_line, output_lines;
    int32_t most_steps, unused; /* of one read */
} gpu_chain_params;

#endif
