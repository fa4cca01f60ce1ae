/* The BWA extension: BWA's ksw_extend2, ksw_global2 and ksw_align2 as operations.
 *
 * A hit equals that function's result in each field below. A plugin that cannot be sure of this for
 * a batch or a job declines it, with ALNPLUG_UNSUPPORTED or ALNPLUG_TOO_LARGE, and the host runs
 * the function itself. Plugins may differ in what they decline. The definitions are BWA 0.7.17's
 * functions; plugin/ops/bwa_align/ref.c in alnplug's source has them as scalar loops.
 *
 * The matrix counts A, C, G, T and N from 0. Pools may have any encoding, so for BWA's own codes
 * set `letters` to "ACGTN". Sequences take no flags.
 *
 * Every plugin declines a job unless all of these hold:
 *   - neither sequence is empty, and some score is positive;
 *   - no gap opens below 0 or extends below 1;
 *   - EXTEND2: initial_score is positive, and the band is not negative;
 *   - GLOBAL2: the band is at least the difference of the lengths;
 *   - ALIGN2: some score is negative, and each open + extend is below 128;
 *   - ALIGN2: insertion.open is positive, since BWA's vector code loses paths without that;
 *   - ALIGN2: no path could pass 32,000;
 *   - ALIGN2 with ALNPLUG_BWA_BYTES: the best is below 255 plus the lowest score. */
#ifndef ALNPLUG_BWA_H
#define ALNPLUG_BWA_H

#include <alnplug/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The table is an alnplug_extension. */
#define ALNPLUG_BWA_NAME "alnplug.bwa"
#define ALNPLUG_BWA_VERSION 1

/* Each has alnplug_bwa_params, alnplug_bwa_job and alnplug_bwa_hit. */
enum {
    ALNPLUG_BWA_EXTEND2 = 0x201, /* extends a seed */
    ALNPLUG_BWA_GLOBAL2 = 0x202, /* global, in a band */
    ALNPLUG_BWA_ALIGN2 = 0x203   /* local, with a second best score */
};

typedef struct alnplug_bwa_params {
    uint32_t size;
    uint32_t flags; /* none yet */
    alnplug_gap deletion, insertion;
    int8_t matrix[25]; /* target letter * 5 + query letter */
    int8_t reserved[7];
} alnplug_bwa_params;

/* A job's flags. */
enum {
    ALNPLUG_BWA_CIGAR = 1,  /* GLOBAL2 */
    ALNPLUG_BWA_BYTES = 2,  /* ALIGN2: KSW_XBYTE, which pads the query to 16 columns, and not 8 */
    ALNPLUG_BWA_SECOND = 4, /* ALIGN2: KSW_XSUBO, with min_score as its threshold */
    ALNPLUG_BWA_BEGINS = 8  /* ALIGN2: KSW_XSTART, for a score of at least min_score */
};

/* A field that the operation does not use is zero. The others lie within +-2^24. */
typedef struct alnplug_bwa_job {
    alnplug_sequence query, target;
    uint32_t flags;
    int32_t band;                            /* w, in EXTEND2 and GLOBAL2 */
    int32_t initial_score, end_bonus, zdrop; /* EXTEND2; a zdrop below 1 is none */
    int32_t min_score;                       /* 0 to 65,535 with ALNPLUG_BWA_SECOND */
} alnplug_bwa_job;

/* The comments give BWA's names. Each field counts as it does there: EXTEND2's ends are lengths,
 * and ALIGN2's are last symbols, with -1 for none, and for what it did not look for. A field of
 * another operation is zero. */
typedef struct alnplug_bwa_hit {
    alnplug_status status;
    uint32_t cigar_count;
    const uint32_t *cigar;
    int32_t score;
    int32_t query_end, target_end;           /* qle and tle, or qe and te */
    int32_t full_score, full_target_end;     /* gscore, gtle */
    int32_t widest_offset;                   /* max_off */
    int32_t query_begin, target_begin;       /* qb, tb */
    int32_t second_score, second_target_end; /* score2, te2 */
} alnplug_bwa_hit;

#ifdef __cplusplus
}
#endif
#endif
