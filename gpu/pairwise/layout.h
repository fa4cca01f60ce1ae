/* The data that the host and the pairwise kernels exchange. Both sides compile this file.
 *
 * The examples follow one search with CIGARs and top = 1. Two queries, of 6 and 5 bases, go on both
 * strands against two targets: one of 500 bases, and one of 3,000 that is split in two segments.
 * The kernels run in the order score, rank, triage, trace. */
#ifndef GPU_PAIRWISE_LAYOUT_H
#define GPU_PAIRWISE_LAYOUT_H

#include "gpu/warp/size.h"

#define GPU_BLOCK 8 /* query columns per load from a profile */
#define GPU_BASES 5
#define GPU_PADDING_SYMBOL 5 /* no base, nor its complement */
#define GPU_MAX_COLUMNS 40   /* per lane; outside sweep16.h at most 32, the bits of a mask */
#define GPU_MAX_BLOCKS (GPU_MAX_COLUMNS / GPU_BLOCK)
#define GPU_TRACE_COLUMNS 16
#define GPU_STAGED_BYTES 512  /* of shared memory after a multi-warp profile */
#define GPU_SCREEN_LANES 16   /* that have a profile of their own; see profile.h */
#define GPU_KEY_BITS 6        /* a keyed score leaves this many low bits for its column */
#define GPU_ZDROP_INTERVAL 32 /* as in the ABI */

/* Real scores lie within +-GPU_SCORE_LIMIT, and anything derived from GPU_NEVER stays below. */
#define GPU_SCORE_LIMIT (1 << 29)
#define GPU_NEVER (-(1 << 30))
#define GPU_NO_BAND (1 << 30)

/* A sequence's start is the index of its symbol 0 in a stream of words, and these flags. Streams
 * have a readable word before and two after their symbols, and every symbol is a valid letter.
 *
 * A base has 4 bits, the first lowest, with A, C, G, T and N as 0 to 4. So GATTAC is the word
 * 0x00103302. If that is word 2, its start is 16, and that of its reverse complement 21 with both
 * flags. A matrix's letter has 8 bits, and a base with its quality 16. */
#define GPU_REVERSED ((uint64_t)1 << 63)
#define GPU_COMPLEMENTED ((uint64_t)1 << 62)
#define GPU_POSITION (GPU_COMPLEMENTED - 1)

enum {
    GPU_JOB_SEGMENTS = 1, /* target is an index of gpu_segment, and target_length their number */
    GPU_JOB_BOTH_STRANDS = 2, /* candidate = segment * 2 + strand; otherwise candidate = segment */
    GPU_JOB_REVERSE_ONLY = 4  /* for the host, which has turned the query already */
};

/* Candidates are a job's pairs. Each query of the example has 3 segments x 2 strands:
 *
 *     job    query    query_length    target    target_length    first_end
 *      0      16           6            0            3               0
 *      1      24           5            0            3               6
 */
typedef struct gpu_job {
    uint64_t query, target;
    int32_t query_length, target_length;
    int32_t band_low, band_high;
    int32_t initial_score, min_score;
    uint32_t first_end; /* where the gpu_end of candidate 0 goes */
    uint32_t flags;
} gpu_job;

/* Symbols [begin, end) of a target. A long target is split into overlapping segments.
 *
 *     segment    begin     end    target    sibling    siblings
 *        0          0      500      0          0          1
 *        1          0    1,506      1          0          2
 *        2      1,494    3,000      1          1          2
 */
typedef struct gpu_segment {
    uint64_t start; /* of the whole target */
    int32_t begin, end;
    uint32_t target; /* its index for the host, which breaks ties */
    uint32_t sibling,
        siblings; /* this segment's number among its target's, and how many those are */
    uint32_t reserved;
} gpu_segment;

/* Neighbouring jobs with the same shape and the same number of candidates. Their pairs are never
 * listed: pair p is strand p % strands of job p / strands % job_count, against the segment
 * p / strands / job_count. One unit of work is as many pairs as a warp holds.
 *
 * The example is one run of 2 jobs, 3 segments and 2 strands. Its pair 7 is strand 1 of job 1
 * against segment 1, which is that job's candidate 3. With lane_bits = 3 a warp has 4 groups, so in
 * 16 bits a unit is 8 pairs, and the 12 pairs take 2 units. */
typedef struct gpu_run {
    uint32_t first_unit;
    uint32_t first_job, job_count;
    uint32_t segments, strands;
    uint32_t lane_bits;  /* a group has 1 << lane_bits lanes */
    uint32_t columns;    /* per lane */
    uint32_t of_winners; /* not 0: `segments` counts a job's ranked hits instead */
} gpu_run;

/* What scoring leaves for each candidate. Pair 7's is number first_end + 3 = 9. If it is its job's
 * best, ranking writes 3 to that job's entry of `winners`. */
typedef struct gpu_end {
    int32_t score, query_end, target_end;
    int32_t full_score, full_target_end; /* extension only, as is the next */
    int32_t dropped;
} gpu_end;

#define GPU_NO_CANDIDATE 0xffffffffU

/* Job j has its hits from j * hits_per_job on. A CIGAR of 2M1D3M takes the next three free words of
 * the CIGAR buffer: from word 1 on, it has cigar = 1 and cigar_count = 3, and they are 0x20, 0x12,
 * 0x30. */
typedef struct gpu_hit {
    int32_t score, query_end, target_end, query_begin, target_begin;
    uint32_t cigar, cigar_count; /* words of the CIGAR buffer */
    uint32_t candidate;
} gpu_hit;

#define GPU_BOUNDS 40 /* 16-bit entries for each candidate; see bounds.h */

/* Hits that await traceback queue for a window of trace_window.h, and then by size, so that those
 * in a warp take similar times. Each queue is an array of hit numbers with room for all. If only
 * hit 1 has gaps, and it suits the narrow window, queue 0 has count = 1 and the entry 1. */
#define GPU_WINDOWS 2
#define GPU_QUEUES 9
#define GPU_QUEUE_CELLS(queue) ((int64_t)128 << 3 * (queue)) /* the last has no limit */
#define GPU_SCORE_LAUNCHES 7

typedef struct gpu_queue {
    uint32_t count;
    uint32_t columns, rows; /* the longest query, and the most rows of a column, among its hits */
    uint32_t next;          /* the trace kernel's work counter */
} gpu_queue;

#define GPU_SCRATCH_UNIT 4096

/* Zeroed before the kernels run, and read back with the hits. */
typedef struct gpu_counters {
    uint32_t next[GPU_SCORE_LAUNCHES];
    gpu_queue queues[GPU_QUEUES];
    uint32_t cigar_words;    /* may exceed the buffer; then the host enlarges it and runs again */
    uint32_t scratch_wanted; /* likewise, in GPU_SCRATCH_UNIT, if the scratch held no single hit */
    uint32_t reserved[3];
} gpu_counters;

enum {
    GPU_LOCAL = 1,
    GPU_EXTEND = 2,
    GPU_FREE_QUERY_BEGIN = 4,
    GPU_FREE_QUERY_END = 8,
    GPU_FREE_TARGET_BEGIN = 16,
    GPU_FREE_TARGET_END = 32,
    GPU_CIGAR = 64,
    GPU_RANKED = 128, /* the rank kernel has chosen each hit's candidate */
    GPU_BOUNDED = 256 /* scoring leaves bounds */
};

typedef struct gpu_gap {
    int32_t open, extend;
} gpu_gap;

/* Every kernel's first argument. */
typedef struct gpu_params {
    uint64_t scratch_bytes;
    uint64_t slab_bytes; /* scoring: the scratch that one unit needs between its stripes */

    /* The batch. With one gap piece, the second repeats the first. */
    uint32_t flags;
    gpu_gap deletion[2], insertion[2];
    int32_t best_substitution; /* at least 0 */
    int32_t packed_never;      /* minus infinity in 16 bits */
    int32_t lift;              /* see arithmetic.h */
    uint32_t key_scale;        /* 1 << GPU_KEY_BITS; see score/sweep16_row.h */
    int32_t zdrop, end_bonus;
    uint32_t letters;     /* in a target */
    uint32_t table_words; /* per query symbol: a byte for each target letter */
    uint32_t base_scores[GPU_BASES]
                        [2];        /* without qualities: by target base, a byte for each symbol */
    uint32_t query_log, target_log; /* a symbol has 1 << this many bits */
    uint32_t job_count, hits_per_job;
    uint32_t cigar_capacity;

    /* Byte offsets in the chunk's buffer. The table has a row of table_words for each query symbol,
     * with its score against each target letter: under BWA's scoring, C has -4 1 -4 -4 -1 from byte
     * 8 on. In extend mode, hit 5 has its gpu_end, with both kinds of end, in extensions[5]. */
    uint32_t table, jobs, runs, ends, winners, bounds, queues, counters, hits, extensions;
    /* The scratch begins with this many zeroed words for the progress of multi-warp stripes. */
    uint32_t progress_words;

    /* This launch. */
    uint32_t launch; /* which work counter, or which queue */
    uint32_t run_count, unit_count;
    uint32_t profile_stride;     /* bytes from one letter's profile to the next */
    uint32_t multi_warp_stripes; /* not 0: each stripe of a unit goes to its own warp */
} gpu_params;

/* A kernel's method. All but the second group hold two pairs in 16 bits. */
enum {
    GPU_SWEEP16, /* score/sweep16.h */
    GPU_SCREEN,  /* the same for a search's scores, without their ends */
    GPU_PACKED,  /* sweep.h */
    GPU_BANDED,  /* the same with a band */

    GPU_WIDE,       /* sweep.h */
    GPU_MULTI_WARP, /* multi_warp_sweep.h */

    GPU_SWEEP16_HIGH, /* stands in for GPU_PACKED where the scoring allows */
    GPU_HALF = 8      /* added to one of these: in half precision, without DPX */
};
#define GPU_IS_SWEEP16(method)                                                                     \
    ((method) % GPU_HALF <= GPU_SCREEN || (method) % GPU_HALF == GPU_SWEEP16_HIGH)
#define GPU_NEEDS_DPX(method) ((method) < GPU_WIDE || (method) == GPU_SWEEP16_HIGH)

enum { GPU_ENDS_LOCAL, GPU_ENDS_EDGES, GPU_ENDS_EXTEND }; /* where it looks for the end */

/* The numbers of columns per lane that a score kernel is compiled for, as sets of bits. Each costs
 * compile time, so only the commonest work gets a close fit. Z-drop needs divisors of 32. */
#define GPU_COLUMNS(count) ((uint64_t)1 << (count))
#define GPU_FEW (GPU_COLUMNS(8) | GPU_COLUMNS(16))
#define GPU_TWENTY (GPU_FEW | GPU_COLUMNS(20))
#define GPU_TWO_PIECE (GPU_TWENTY | GPU_COLUMNS(24))
#define GPU_NARROW (GPU_FEW | GPU_COLUMNS(4) | GPU_COLUMNS(6))
#define GPU_COARSE (GPU_FEW | GPU_COLUMNS(32))
#define GPU_MEDIUM                                                                                 \
    (GPU_COARSE | GPU_COLUMNS(12) | GPU_COLUMNS(20) | GPU_COLUMNS(24) | GPU_COLUMNS(28))
#define GPU_FINE                                                                                   \
    (GPU_MEDIUM | GPU_COLUMNS(22) | GPU_COLUMNS(26) | GPU_COLUMNS(30) | GPU_COLUMNS(34) |          \
     GPU_COLUMNS(36) | GPU_COLUMNS(38) | GPU_COLUMNS(40))

#define GPU_WIDEST (GPU_MEDIUM | GPU_COLUMNS(40))

/* X(name, body, method, ends, gap pieces, column counts) for each kernel. */
#define GPU_KERNELS(X)                                                                             \
    X(rank, rank_jobs, GPU_WIDE, GPU_ENDS_LOCAL, 1, 0)                                             \
    X(triage, triage_hits, GPU_WIDE, GPU_ENDS_LOCAL, 1, 0)                                         \
    X(score_sweep16_local, score_units, GPU_SWEEP16, GPU_ENDS_LOCAL, 1, GPU_FINE)                  \
    X(score_sweep16_edges, score_units, GPU_SWEEP16, GPU_ENDS_EDGES, 1, GPU_FINE)                  \
    X(score_sweep16_high_local, score_units, GPU_SWEEP16_HIGH, GPU_ENDS_LOCAL, 1, GPU_WIDEST)      \
    X(score_screen, score_units, GPU_SCREEN, GPU_ENDS_LOCAL, 1, GPU_FINE)                          \
    X(score_packed_local, score_units, GPU_PACKED, GPU_ENDS_LOCAL, 1, GPU_COARSE)                  \
    X(score_packed_edges, score_units, GPU_PACKED, GPU_ENDS_EDGES, 1, GPU_COARSE)                  \
    X(score_packed_extend, score_units, GPU_PACKED, GPU_ENDS_EXTEND, 1, GPU_COARSE)                \
    X(score_wide_local, score_units, GPU_WIDE, GPU_ENDS_LOCAL, 1, GPU_MEDIUM)                      \
    X(score_wide_edges, score_units, GPU_WIDE, GPU_ENDS_EDGES, 1, GPU_MEDIUM)                      \
    X(score_wide_extend, score_units, GPU_WIDE, GPU_ENDS_EXTEND, 1, GPU_COARSE)                    \
    X(score_sweep16_local2, score_units, GPU_SWEEP16, GPU_ENDS_LOCAL, 2, GPU_TWO_PIECE)            \
    X(score_packed_local2, score_units, GPU_PACKED, GPU_ENDS_LOCAL, 2, GPU_FEW)                    \
    X(score_packed_edges2, score_units, GPU_PACKED, GPU_ENDS_EDGES, 2, GPU_TWO_PIECE)              \
    X(score_packed_extend2, score_units, GPU_PACKED, GPU_ENDS_EXTEND, 2, GPU_FEW)                  \
    X(score_wide_local2, score_units, GPU_WIDE, GPU_ENDS_LOCAL, 2, GPU_FEW)                        \
    X(score_wide_edges2, score_units, GPU_WIDE, GPU_ENDS_EDGES, 2, GPU_FEW)                        \
    X(score_wide_extend2, score_units, GPU_WIDE, GPU_ENDS_EXTEND, 2, GPU_FEW)                      \
    X(score_banded_edges, score_units, GPU_BANDED, GPU_ENDS_EDGES, 1, GPU_COARSE)                  \
    X(score_banded_extend, score_units, GPU_BANDED, GPU_ENDS_EXTEND, 1, GPU_COARSE)                \
    X(score_banded_edges2, score_units, GPU_BANDED, GPU_ENDS_EDGES, 2, GPU_FEW)                    \
    X(score_banded_extend2, score_units, GPU_BANDED, GPU_ENDS_EXTEND, 2, GPU_FEW)                  \
    X(score_multi_warp_local, score_units, GPU_MULTI_WARP, GPU_ENDS_LOCAL, 1, GPU_NARROW)          \
    X(score_multi_warp_edges, score_units, GPU_MULTI_WARP, GPU_ENDS_EDGES, 1, GPU_NARROW)          \
    X(score_multi_warp_extend, score_units, GPU_MULTI_WARP, GPU_ENDS_EXTEND, 1, GPU_NARROW)        \
    X(score_multi_warp_local2, score_units, GPU_MULTI_WARP, GPU_ENDS_LOCAL, 2, GPU_FEW)            \
    X(score_multi_warp_edges2, score_units, GPU_MULTI_WARP, GPU_ENDS_EDGES, 2, GPU_FEW)            \
    X(score_multi_warp_extend2, score_units, GPU_MULTI_WARP, GPU_ENDS_EXTEND, 2, GPU_FEW)          \
    X(score_half16_local, score_units, GPU_HALF + GPU_SWEEP16, GPU_ENDS_LOCAL, 1, GPU_FINE)        \
    X(score_half16_edges, score_units, GPU_HALF + GPU_SWEEP16, GPU_ENDS_EDGES, 1, GPU_WIDEST)      \
    X(score_half16_high_local, score_units, GPU_HALF + GPU_SWEEP16_HIGH, GPU_ENDS_LOCAL, 1,        \
      GPU_COARSE)                                                                                  \
    X(score_half_local, score_units, GPU_HALF + GPU_PACKED, GPU_ENDS_LOCAL, 1, GPU_TWENTY)         \
    X(score_half_edges, score_units, GPU_HALF + GPU_PACKED, GPU_ENDS_EDGES, 1, GPU_TWENTY)         \
    X(score_half_extend, score_units, GPU_HALF + GPU_PACKED, GPU_ENDS_EXTEND, 1, GPU_FEW)          \
    X(score_half_local2, score_units, GPU_HALF + GPU_PACKED, GPU_ENDS_LOCAL, 2, GPU_TWENTY)        \
    X(score_half_edges2, score_units, GPU_HALF + GPU_PACKED, GPU_ENDS_EDGES, 2, GPU_TWENTY)        \
    X(score_half_extend2, score_units, GPU_HALF + GPU_PACKED, GPU_ENDS_EXTEND, 2, GPU_FEW)         \
    X(window_local, window_queue, GPU_WIDE, GPU_ENDS_LOCAL, 1, 0)                                  \
    X(window_edges, window_queue, GPU_WIDE, GPU_ENDS_EDGES, 1, 0)                                  \
    X(window_local2, window_queue, GPU_WIDE, GPU_ENDS_LOCAL, 2, 0)                                 \
    X(window_edges2, window_queue, GPU_WIDE, GPU_ENDS_EDGES, 2, 0)                                 \
    X(trace_local, trace_queue, GPU_WIDE, GPU_ENDS_LOCAL, 1, 0)                                    \
    X(trace_edges, trace_queue, GPU_WIDE, GPU_ENDS_EDGES, 1, 0)                                    \
    X(trace_local2, trace_queue, GPU_WIDE, GPU_ENDS_LOCAL, 2, 0)                                   \
    X(trace_edges2, trace_queue, GPU_WIDE, GPU_ENDS_EDGES, 2, 0)

#define GPU_KERNEL_ID(name, body, method, ends, pieces, column_set) GPU_KERNEL_##name,
typedef enum gpu_kernel { GPU_KERNELS(GPU_KERNEL_ID) GPU_KERNEL_COUNT } gpu_kernel;
#define GPU_FIRST_SCORE_KERNEL GPU_KERNEL_score_sweep16_local

/* The buffers that follow gpu_params in every kernel's arguments. Several may be the same. */
enum {
    GPU_BUFFER_CHUNK,
    GPU_BUFFER_QUERIES,
    GPU_BUFFER_TARGETS,
    GPU_BUFFER_SEGMENTS,
    GPU_BUFFER_SCRATCH,
    GPU_BUFFER_CIGARS,
    GPU_BUFFER_COUNT
};

#endif
