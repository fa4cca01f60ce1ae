/* The BWA extension: BWA's ksw_extend2, ksw_global2 and ksw_align2 as operations.
 *
 * A hit equals that function's result in each field below. A plugin that cannot be sure of this for
 * a batch or a job declines it, with ALNPLUG_UNSUPPORTED or ALNPLUG_TOO_LARGE, and the host runs
 * the function itself. Plugins may differ in what they decline. The rules below define the answers,
 * which are those of BWA 0.7.17 to 0.7.19.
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

/* CELLS. With a target of n symbols and a query of m, cell (i, j) has used i of the target and j of
 * the query. It lies in row i and column j. For i and j from 1,
 *
 *     M(i, j) = H(i-1, j-1) + the score of the two symbols
 *     D(i, j) = max(D(i-1, j), P(i-1, j) - open) - extend       with the deletion's costs
 *     I(i, j) = max(I(i, j-1), P(i, j-1) - open) - extend       with the insertion's costs
 *     H(i, j) = max(M(i, j), D(i, j), I(i, j), the floor)
 *
 *                P    floor    H(0, 0)          row i has the columns
 *     GLOBAL2    M    none     0                from i - band to i + band
 *     EXTEND2    M    0        initial_score    from i - band to its reach
 *     ALIGN2     H    0        0                from 1 to the end of the padding
 *
 * So only in ALIGN2 may one gap follow another. H(i, 0) and H(0, j) are H(0, 0) less a deletion of
 * i or an insertion of j, but at least the floor. In row 0, in column 0 and outside a row's
 * columns, M, D and I are minus infinity. Outside a row's columns H is the floor, with one
 * exception in EXTEND2.
 *
 * GLOBAL2. The score is H(n, m), and the path is traced back from there. Among equals it leaves a
 * cell by a pair of symbols, or else by the shortest deletion, or else by the shortest insertion,
 * and after a gap it takes a pair. From row 0 or column 0, the rest is one gap.
 *
 * EXTEND2. First the band is narrowed to at most max(1, 1 + floor(G / extend)) for each of the two
 * gaps, where G is m * the matrix's largest entry + end_bonus - open. No path goes on from 0: M is
 * 0 after an H of 0. Row i reaches to column min(m, i + band), but from row 2 on no further
 * than two columns past the last positive H of the row above. A column that no row up to i has
 * reached has H(i, j) = H(0, j).
 *
 * The hit starts with initial_score, a full_score of -1, and zeros. Then for each row i in turn,
 * with R as its highest H and c as the last column that has it:
 *   1. If the row reaches column m, and H(i, m) >= full_score, then full_score is H(i, m) and
 *      full_target_end is i.
 *   2. If the row has no positive H, the extension ends.
 *   3. If R > score, then score is R, target_end is i, query_end is c, and widest_offset becomes at
 *      least |c - i|.
 *   4. Otherwise let k be (i - target_end) - (c - query_end). It is a deletion if positive, and
 *      else an insertion. If zdrop > 0 and score - R - |k| * that gap's extend > zdrop, the
 *      extension ends.
 *
 * ALIGN2. The query is padded to a multiple of 8 symbols, or 16 with ALNPLUG_BWA_BYTES, which score
 * 0 against everything. The end is the cell with the highest H; among equals the smallest i, then
 * the smallest j. It gives the score, target_end = i - 1 and query_end = j - 1. A score of 0 has
 * target_end = -1 and query_end = 0.
 *
 * THE BEGINNING. The target up to target_end and the query up to query_end are reversed, and
 * aligned in the same way without padding. Each beginning is the hit's end less the end of that
 * alignment.
 *
 * THE SECOND BEST. Let R(i) be the highest H of row i, padding included. Going down the rows, one
 * with R >= min_score starts a climb, which goes on while the next row has a higher R. Its last row
 * is a peak, and the row after that starts no climb. The second best is the first highest peak that
 * lies more than ceil(score / the largest entry) rows from the end. It gives second_score = R(i)
 * and second_target_end = i - 1. */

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
