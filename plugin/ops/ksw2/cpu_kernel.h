/* The cpu plugin has two ways to run a job of ksw2.h. A sweep follows the rules there, with an
 * anti-diagonal's cells in a vector's lanes. A fill, which is what minimap2 asks between two
 * anchors, can often be proven to stay in a narrow band, and then each lane takes a job. */
#ifndef KSW2_CPU_KERNEL_H
#define KSW2_CPU_KERNEL_H

#include "cpu/workspace.h"
#include "ops/cigar.h"
#include "spec.h"

enum {
    BUFFER_ITEMS,
    BUFFER_LETTERS,
    BUFFER_FILLS,
    BUFFER_STATE,
    BUFFER_DIRECTIONS,
    BUFFER_PATH,
};

/* A direction has its cell's source, and a bit for each gap that goes on through the cell. */
enum { FROM_PAIR, FROM_DELETION, FROM_INSERTION, FROM_DELETION2, FROM_INSERTION2, FROM_MASK = 7 };
#define GOES_ON(gap) (4 << (gap))

/* The state in which a path leaves a cell, if it came there in `state`. */
static inline int state_after(int state, int direction) {
    return state != FROM_PAIR && direction & GOES_ON(state) ? state : direction & FROM_MASK;
}

typedef struct ksw2_item {
    alnplug_ksw2_job job;
    const uint8_t *query, *target;
    uint64_t index;
    bool is_done;
} ksw2_item;

static inline alnplug_ksw2_hit blank_hit(void) {
    return (alnplug_ksw2_hit){.score = ALNPLUG_KSW2_NEVER,
                              .best_query = -1,
                              .best_target = -1,
                              .full_score = ALNPLUG_KSW2_NEVER,
                              .full_target = -1};
}

/* The two gap pieces. EXTZ2 has its one twice. */
static inline void pieces_of(const dna_scoring *s, alnplug_gap *pieces) {
    pieces[0] = s->gaps[0];
    pieces[1] = s->gaps[s->operation != ALNPLUG_KSW2_EXTZ2];
}

/* Each answers or refuses items, and a failure is the batch's. The first does those that it can. */
alnplug_status ksw2_run_fills(workspace *w, task *t, ksw2_item *items, size_t count,
                              alnplug_message *message);
alnplug_status ksw2_run_sweep(workspace *w, task *t, const ksw2_item *item,
                              alnplug_message *message);

/* ---- Sweeps ---- */

#define KSW2_BLOCK 16
#define SWEEP_ROOM(length) round_up((int64_t)(length) + 3L * VECTOR_ALIGNMENT, VECTOR_ALIGNMENT)
#define SWEEP_TARGET_BYTES 14 /* of state for each symbol, with room; a query symbol has one */

typedef struct cell_range {
    int first, last;
} cell_range;

static inline cell_range band_on(const alnplug_ksw2_job *j, int r) {
    return (cell_range){(int)max64(max64(0, r + 1 - (int)j->query.length), (r + 1 - j->band) >> 1),
                        (int)min64(min64(r, j->target.length - 1), (r + j->band) >> 1)};
}

static inline cell_range in_blocks(cell_range band) {
    return (cell_range){band.first & -KSW2_BLOCK, band.last | (KSW2_BLOCK - 1)};
}

typedef struct ksw2_sweep {
    const dna_scoring *scoring;
    const ksw2_item *item;
    int8_t *state;
    /* Those of anti-diagonal r begin at r * stride with its first block. A vector may spill over.
     */
    int8_t *directions;
    int64_t stride;
} ksw2_sweep;

/* Sets all of a blank hit but its path. */
typedef void ksw2_sweeper(const ksw2_sweep *s, alnplug_ksw2_hit *hit);

/* ---- Fills ---- */

#define FILL_LANES 32
#define FILL_RANGE 10000 /* of a fill's scores, which have 16 bits */

/* Row t has the cells of the query symbols from t + low on, which count from 1 in a fill. */
typedef struct fill_lane {
    const ksw2_item *item;
    int low, score;
} fill_lane;

typedef struct fill_group {
    const dna_scoring *scoring;
    int count, rows, width;
    void *state; /* vectors: four for each cell of a row, and one for each row; and 4 more */
    int16_t *directions; /* a vector for each cell, from row 1 on */
    fill_lane lanes[FILL_LANES];
} fill_group;

typedef void ksw2_filler(fill_group *g);

#define DECLARE_KSW2_KERNELS(isa, ...)                                                             \
    ksw2_sweeper ksw2_sweep_##isa;                                                                 \
    ksw2_filler ksw2_fill_##isa;
ISAS(DECLARE_KSW2_KERNELS)

#endif
