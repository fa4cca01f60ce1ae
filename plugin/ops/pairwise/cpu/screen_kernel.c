/* The screen, for one instruction set. A lane takes the next target as soon as its own has ended.
 *
 * Sums wrap, since more of a processor's ports can do those. That spoils a lane only after one of
 * its scores has come within a step of the top, which its best score then shows. */
#define BITS 8
#include "cpu/vector.h"
#include "screen.h"

#define ROWS 4         /* that pass the columns together, in registers */
#define NO_LETTER (-1) /* after a target's end. It scores 0, and so raises no best score. */
#define NO_TARGET UINT32_MAX
#define LONG_SHARE 16 /* targets of more than this share of the longest begin first */

typedef struct lane_target {
    uint32_t index;
    int64_t left; /* letters */
    uint64_t place;
    int step;
} lane_target;

typedef struct feeder {
    const screening *screening;
    uint32_t next;
    bool takes_long;
    int busy;
    lane_target lanes[LANES];
    lanes letters[ROWS], is_fresh, best;
} feeder;

static void take_target(feeder *f, lane_target *lane) {
    const screening *s = f->screening;
    *lane = (lane_target){.index = NO_TARGET};
    while (f->next < s->job->target_count || f->takes_long) {
        if (f->next == s->job->target_count) {
            f->next = 0;
            f->takes_long = false;
        }
        const uint32_t index = f->next++;
        const alnplug_sequence t = s->request->target_list[s->job->first_target + index];
        if (t.length > s->longest) {
            s->scores[index] = SCREEN_UNKNOWN;
        } else if ((t.length > s->longest / LONG_SHARE) == f->takes_long) {
            const bool is_reversed = t.flags & ALNPLUG_REVERSED;
            *lane = (lane_target){index, t.length, t.offset + (is_reversed ? t.length - 1 : 0),
                                  is_reversed ? -1 : 1};
            f->busy++;
            return;
        }
    }
}

static void feed(feeder *f) {
    const screening *s = f->screening;
    f->is_fresh.all = splat(0);
    for (int n = 0; n < LANES; n++) {
        lane_target *lane = &f->lanes[n];
        if (lane->left <= 0) {
            if (lane->index != NO_TARGET) {
                s->scores[lane->index] = f->best.each[n] > INT8_MAX - s->request->scheme.best
                                             ? SCREEN_HIGH
                                             : (uint8_t)(f->best.each[n] - s->zero);
                f->busy--;
            }
            take_target(f, lane);
            f->is_fresh.each[n] = 1;
        }
        for (int row = 0; row < ROWS; row++, lane->place += (uint64_t)(int64_t)lane->step)
            f->letters[row].each[n] =
                (element)(lane->left-- > 0 ? pool_letter(&s->request->targets, lane->place)
                                           : NO_LETTER);
    }
}

/* profile[q][row] is the score of query letter q in each lane. */
static void sweep_rows(feeder *f, const vector (*profile)[ROWS]) {
    const screening *s = f->screening;
    const alnplug_gap del = s->request->scheme.deletion[0], ins = s->request->scheme.insertion[0];
    const vector zero = splat(s->zero), deletion_first = splat(del.open + del.extend),
                 deletion_next = splat(del.extend), insertion_first = splat(ins.open + ins.extend),
                 insertion_next = splat(ins.extend);
    const mask is_fresh = greater(f->is_fresh.all, splat(0));
    vector best = pick(is_fresh, zero, f->best.all), diagonal[ROWS], insertion[ROWS];
    for (int row = 0; row < ROWS; row++)
        diagonal[row] = insertion[row] = zero;
    vector *column = s->columns;
    for (const uint8_t *q = s->query, *end = q + s->job->query.length; q < end; q++, column += 2) {
        const vector *scores = profile[*q];
        vector above = pick(is_fresh, zero, column[0]), deletion = pick(is_fresh, zero, column[1]);
#pragma GCC unroll 4
        for (int row = 0; row < ROWS; row++) {
            const vector h = maximum(
                maximum(maximum(add_wrapping(diagonal[row], scores[row]), zero), insertion[row]),
                deletion);
            diagonal[row] = above;
            above = h;
            best = maximum(best, h);
            deletion = maximum(subtract(deletion, deletion_next), subtract(h, deletion_first));
            insertion[row] =
                maximum(subtract(insertion[row], insertion_next), subtract(h, insertion_first));
        }
        column[0] = above;
        column[1] = deletion;
    }
    f->best.all = best;
}

void FOR_ISA(screen)(const screening *s) {
    const scheme *scoring = &s->request->scheme;
    const int letters = scoring->alphabet.letters;
    lanes tables[MAX_LETTERS][2];
    for (int q = 0; q < letters; q++)
        for (int n = 0; n < 2 * LANES; n++) {
            const int t = n / LANES * 16 + n % 16;
            tables[q][n / LANES].each[n % LANES] =
                (element)(t < letters ? scoring->matrix[q * letters + t] : 0);
        }
    feeder f = {.screening = s, .takes_long = true};
    for (int n = 0; n < LANES; n++)
        f.lanes[n].index = NO_TARGET;
    vector profile[MAX_LETTERS][ROWS];
    for (feed(&f); f.busy > 0; feed(&f)) {
        for (int q = 0; q < letters; q++)
            for (int row = 0; row < ROWS; row++)
                profile[q][row] =
                    look_up_32(tables[q][0].all, tables[q][1].all, f.letters[row].all);
        sweep_rows(&f, (const vector(*)[ROWS])profile);
    }
}
