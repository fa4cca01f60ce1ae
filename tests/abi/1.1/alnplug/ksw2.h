/* The ksw2 extension: minimap2's ksw_extz2_sse, ksw_extd2_sse and ksw_exts2_sse as operations.
 *
 * A hit equals that function's result in each field below, its ties and band edges included. A
 * plugin that cannot be sure of this for a batch or a job declines it, with ALNPLUG_UNSUPPORTED or
 * ALNPLUG_TOO_LARGE, and the host runs the function itself. Plugins may differ in what they
 * decline. The rules below define the answers, which are those of minimap2 2.24 to 2.31.
 *
 * The matrix counts A, C, G, T and N from 0. Pools may have any encoding, so for minimap2's own
 * codes set `letters` to "ACGTN". Sequences take no flags. A position is that of the last symbol
 * used, as in ksw2, and is -1 if there is none.
 *
 * Every plugin declines a job unless all of these hold, where G and G2 are open + extend of the two
 * pieces:
 *   - neither sequence is empty, no gap cost is negative, and gap.extend is above gap2.extend;
 *   - the first score is not negative, no score is below -2 * G, and G + G2 <= 128;
 *   - EXTD2 and EXTS2: G < G2. EXTS2: gap2.extend is 0;
 *   - EXTZ2: no score is above 127 - 2 * G.
 *
 * Where its band binds, ksw_extz2_sse gives other results on SSE2 or NEON than on SSE4.1. EXTZ2
 * gives those of SSE4.1. */
#ifndef ALNPLUG_KSW2_H
#define ALNPLUG_KSW2_H

#include <alnplug/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The table is an alnplug_extension. */
#define ALNPLUG_KSW2_NAME "alnplug.ksw2"
#define ALNPLUG_KSW2_VERSION 1

/* CELLS. With a target of n symbols and a query of m, cell (t, q) pairs target symbol t with query
 * symbol q, from 0. Anti-diagonal r has the cells with t + q = r, and its band those with t from
 * lo = max(0, r - m + 1, ceil((r - band) / 2)) to hi = min(n - 1, r, floor((r + band) / 2)). The
 * anti-diagonals are taken in order, and an empty band ends the job with is_dropped.
 *
 * The gaps are a deletion and an insertion at `gap`, then in EXTD2 a deletion and an insertion at
 * `gap2`, or in EXTS2 an intron, which is a deletion. Let C(k) be the cost of the cheapest gap of
 * k, with C(0) = 0. As in Suzuki and Kasahara (2018), a cell holds only differences of scores H:
 *
 *     U = H(t, q) - H(t-1, q)      V = H(t, q) - H(t, q-1)
 *     X[g] = the score of gap g, one symbol further on, less H(t, q)
 *
 * Each t has a latest cell. At first that is blank: X[g] is -(open + extend) of g, and U and V
 * equal the first X. Before anti-diagonal r, t = -1 gets V = C(r) - C(r+1), and t = r gets that as
 * its U if the anti-diagonal's blocks reach so far. A new cell comes from the latest of its own t
 * and that of t - 1, called own and left:
 *
 *     O[g] = left.X[g] + left.V for a deletion, and own.X[g] + own.U for an insertion
 *     Y    = max(the symbols' score, every O[g]), where an intron's O gains acceptors[t]
 *     Z    = Y in EXTS2, and otherwise min(Y, the matrix's first score)
 *     U    = Z - left.V            V = Z - own.U
 *     X[g] = max(O[g] - Z + open, F) - open - extend, where F is donors[t] for an intron, or else 0
 *
 * The cell's source is the first of the pair and the gaps that gives Y, and gap g goes on through
 * it if O[g] - Z + open > F. With ALNPLUG_KSW2_RIGHT the source is the last of them, and equality
 * lets a gap go on.
 *
 * BLOCKS. These rules matter only where the band binds, or where differences leave 8 bits.
 *   - An anti-diagonal computes every t from lo, rounded down to a multiple of 16, to the end of
 *     the block of 16 that holds hi, but not past r or n - 1. The first of them has a blank left,
 *     unless t is 0, or the anti-diagonal before computed t - 1.
 *   - Each t keeps its symbols' score, at first 0. That is renewed from lo to hi, and without
 *     WHOLE_MATRIX on to a multiple of 16 cells. A query symbol before the first is A.
 *   - Every sum wraps to 8 signed bits.
 *   - EXTZ2 stores U, V and X plus B = open + extend, and adds 2 * B to the symbols' score and to
 *     the limit of Z. It reads U and V as unsigned when it adds them to a score. For Z, but not
 *     for the source, it compares the insertion with the better of the other two as unsigned. If
 *     the first cell's left has a negative V, the next three cells take their left's V as -1.
 *
 * ENDS. H(0, 0) is V - C(1). After that H(hi) is the H of hi - 1 on the anti-diagonal before, plus
 * U, or for hi = 0 its own plus V; the others in the band add V to their own. The best cell has the
 * highest H. Among equals it is hi; or else, with T = lo + 4 * floor((hi - lo) / 4), the t below T
 * with the least (t - lo) mod 4; and then the least t. The hit starts with a best_score of 0, other
 * scores of ALNPLUG_KSW2_NEVER, and positions of -1. For each anti-diagonal:
 *   1. If cell lo has q = m - 1 and an H above full_score, it gives full_score and full_target.
 *   2. If the best cell's H is above best_score, it gives best_score, best_target and best_query.
 *   3. Otherwise let it lie a rows and b columns after (best_target, best_query). If a, b and
 *      zdrop are not negative, and best_score - H > zdrop + |a - b| * the last gap's extend, the
 *      job ends with is_dropped.
 *
 * Unless it is dropped, the score is H(n-1, m-1). With APPROX_MAX that is summed along one walk
 * from -C(1) at t = 0: on each anti-diagonal it adds V(t) if t >= lo and either t = hi or
 * V(t) > U(t+1), and otherwise moves on to t + 1 and adds its U.
 *
 * THE PATH starts at the best cell if the job was dropped, or else without EXTEND at (n-1, m-1).
 * With EXTEND it starts at the full cell, and sets is_full, if full_score + end_bonus > best_score,
 * and else at the best. In each cell it stays in its gap if that goes on, and otherwise takes the
 * source. At a t below the anti-diagonal's blocks it takes an insertion, and above them a deletion.
 * Once it has left the matrix, the rest is one gap. In EXTS2 a deletion there is an intron if it
 * would cost at least gap2.open. */

/* Each has alnplug_ksw2_params, alnplug_ksw2_job and alnplug_ksw2_hit. */
enum {
    ALNPLUG_KSW2_EXTZ2 = 0x101, /* one gap piece */
    ALNPLUG_KSW2_EXTD2 = 0x102, /* two */
    ALNPLUG_KSW2_EXTS2 = 0x103  /* the second is an intron: target symbols only, at gap2.open */
};

/* KSW_EZ_GENERIC_SC. Without it only three scores count: the first for a match, the second for a
 * mismatch, and the last for an N. If that is 0, an N scores -gap2.extend in EXTD2, and -gap.extend
 * in the others. */
enum { ALNPLUG_KSW2_WHOLE_MATRIX = 1 };

typedef struct alnplug_ksw2_params {
    uint32_t size;
    uint32_t flags;
    alnplug_gap gap, gap2; /* gap2 is zero in EXTZ2 */
    int8_t matrix[25];     /* target letter * 5 + query letter */
    int8_t reserved[7];
} alnplug_ksw2_params;

/* A job's flags, with ksw2's values. */
enum {
    ALNPLUG_KSW2_SCORE_ONLY = 0x01,   /* no path, so is_full stays 0 */
    ALNPLUG_KSW2_RIGHT = 0x02,        /* gaps sit rightmost */
    ALNPLUG_KSW2_APPROX_MAX = 0x08,   /* no z-drop; best_* are 0, -1, -1, and full_* never, -1 */
    ALNPLUG_KSW2_EXTEND = 0x40,       /* KSW_EZ_EXTZ_ONLY: the path need not reach both ends */
    ALNPLUG_KSW2_REVERSE_CIGAR = 0x80 /* the operations run from the last to the first */
};

typedef struct alnplug_ksw2_job {
    alnplug_sequence query, target;
    uint32_t flags;
    int32_t band;      /* w, or negative for none, as it must be in EXTS2 */
    int32_t zdrop;     /* negative for none */
    int32_t end_bonus; /* within +-2^29, as is zdrop */
    /* EXTS2: a score for each target symbol, or NULL for zeros. An intron that follows symbol t
     * gains donors[t], and one that ends with it acceptors[t]. So the splice model is the host's.
     * Both are borrowed, as the job is. */
    const int8_t *donors, *acceptors;
} alnplug_ksw2_job;

#define ALNPLUG_KSW2_NEVER (-0x40000000) /* a score that was not reached */

enum { ALNPLUG_CIGAR_N = 3 };

/* The comments give the fields of ksw_extz_t. After a refusal all but the status is zero. */
typedef struct alnplug_ksw2_hit {
    alnplug_status status;
    uint32_t cigar_count;
    const uint32_t *cigar;
    int32_t score;
    int32_t best_score, best_query, best_target; /* max, max_q, max_t */
    int32_t full_score, full_target;             /* mqe, mqe_t */
    int32_t is_dropped, is_full;                 /* zdropped, reach_end */
} alnplug_ksw2_hit;

#ifdef __cplusplus
}
#endif
#endif
