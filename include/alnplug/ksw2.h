/* The ksw2 extension: minimap2's ksw_extz2_sse, ksw_extd2_sse and ksw_exts2_sse as operations.
 *
 * A hit equals that function's result in each field below, its ties and band edges included. A
 * plugin that cannot be sure of this for a batch or a job declines it, with ALNPLUG_UNSUPPORTED or
 * ALNPLUG_TOO_LARGE, and the host runs the function itself. Plugins may differ in what they
 * decline. The definition is minimap2 2.24's function; plugin/ops/ksw2/ref.c in alnplug's source
 * has it as a scalar loop.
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
    ALNPLUG_KSW2_SCORE_ONLY = 0x01,
    ALNPLUG_KSW2_RIGHT = 0x02,      /* gaps sit rightmost */
    ALNPLUG_KSW2_APPROX_MAX = 0x08, /* no z-drop; best_* are 0, -1, -1, and full_* never, -1 */
    ALNPLUG_KSW2_EXTEND = 0x40,     /* KSW_EZ_EXTZ_ONLY: the path need not reach both ends */
    ALNPLUG_KSW2_REVERSE_CIGAR = 0x80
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
