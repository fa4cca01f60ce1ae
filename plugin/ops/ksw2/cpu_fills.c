/* A fill is a job that asks only for the best global path, with no band that binds and no N. If no
 * difference can leave 8 bits, the rules of ksw2.h then are the plain recurrence.
 *
 * Its band has the diagonals between those of its two corners, and a margin on each side. A path
 * that leaves it has insertions and deletions of at least margin + 1 each, beyond the difference of
 * the lengths, and so many pairs fewer. If the best path inside scores more than that could, all
 * best paths are inside. Their cells keep their scores and no other gains, so ties fall as in the
 * whole matrix. If not, its score tells which margin will do. With equal lengths and no margin,
 * this proves that a fill has no gap. */
#include "cpu_kernel.h"
#include "runtime/message.h"

#include <stdlib.h>
#include <string.h>

#define FIRST_MARGIN 4
#define WIDEST_BAND 256
#define WIDTH_STEP 12 /* bands that differ by less share a vector */
#define MOST_DIRECTION_BYTES ((int64_t)16 << 20)
/* The time of a vector of a band's cells, and that of a sweep's anti-diagonal beside its vectors,
 * where one of those takes 5. */
#define BAND_TIME 4
#define DIAGONAL_TIME 8
#define SWEEP_TIME 5

#define FILLER_OF(isa, ...) ksw2_fill_##isa,
static ksw2_filler *const fillers[] = {ISAS(FILLER_OF)};

typedef struct fill {
    ksw2_item *item;
    int rows, excess; /* of the query's length over the target's */
    int margin;
} fill;

typedef struct filler {
    workspace *workspace;
    task *task;
    const dna_scoring *scoring;
    alnplug_gap pieces[2];
    int step; /* the most that a symbol changes a score, a gap's opening apart */
} filler;

static bool has_plain_recurrence(const filler *f) {
    const dna_scoring *s = f->scoring;
    return s->operation != ALNPLUG_KSW2_EXTS2 && s->matrix[1] <= s->matrix[0] &&
           s->matrix[TRANSITION] == s->matrix[1] &&
           2 * (first_cost(f->pieces[0]) + s->matrix[0]) + f->pieces[1].extend <= INT8_MAX;
}

static bool is_fill(const filler *f, const ksw2_item *item) {
    const alnplug_ksw2_job *j = &item->job;
    const int64_t m = j->query.length, n = j->target.length;
    return j->flags == ALNPLUG_KSW2_APPROX_MAX && j->band >= max64(m, n) &&
           f->step * (m + n) <= FILL_RANGE &&
           memchr(item->query, LETTER_N, (size_t)(m + n)) == NULL;
}

static int width_of(const fill *x) {
    return abs(x->excess) + 2 * x->margin + 1;
}

static bool is_proven(const filler *f, const fill *x, int margin, int score) {
    const int64_t pairs = x->rows + min64(x->excess, 0) - margin - 1;
    return pairs < 0 || score > f->scoring->matrix[0] * pairs - gap_cost(f->pieces, margin + 1) -
                                    gap_cost(f->pieces, abs(x->excess) + margin + 1);
}

static alnplug_status answer(const filler *f, ksw2_item *item, int score, cigar path,
                             alnplug_message *message) {
    alnplug_ksw2_hit hit = blank_hit();
    hit.score = score;
    hit.cigar = path.words;
    hit.cigar_count = path.count;
    item->is_done = true;
    return dna_answer(f->task, item->index, (dna_hit *)&hit, message);
}

static int diagonal_score(const filler *f, const ksw2_item *item) {
    int matches = 0;
    const int length = (int)item->job.query.length;
    for (int i = 0; i < length; i++)
        matches += item->query[i] == item->target[i];
    return matches * f->scoring->matrix[0] + (length - matches) * f->scoring->matrix[1];
}

static void trace(const fill_group *g, int lane, ptrdiff_t lanes, cigar *path) {
    const fill_lane *l = &g->lanes[lane];
    int t = (int)l->item->job.target.length, q = (int)l->item->job.query.length;
    const ptrdiff_t row = g->width * lanes;
    for (int state = FROM_PAIR; t > 0 && q > 0;) {
        const int16_t *direction = g->directions + (t - 1) * row + (q - t - l->low) * lanes + lane;
        state = state_after(state, *direction);
        int length = 1;
        if (state == FROM_PAIR)
            for (const int most = (int)min64(t, q);
                 length < most && (direction[-length * row] & FROM_MASK) == FROM_PAIR;)
                length++;
        const uint32_t operation = state == FROM_PAIR ? ALNPLUG_CIGAR_M
                                   : state % 2 == 1   ? ALNPLUG_CIGAR_D
                                                      : ALNPLUG_CIGAR_I;
        cigar_add(path, operation, length);
        t -= operation != ALNPLUG_CIGAR_I ? length : 0;
        q -= operation != ALNPLUG_CIGAR_D ? length : 0;
    }
    cigar_add(path, ALNPLUG_CIGAR_D, t);
    cigar_add(path, ALNPLUG_CIGAR_I, q);
    cigar_turn(path);
}

static int by_falling_rows(const void *a, const void *b) {
    return ((const fill *)b)->rows - ((const fill *)a)->rows;
}

static int by_shape(const void *a, const void *b) {
    const int order = width_of(b) / WIDTH_STEP - width_of(a) / WIDTH_STEP;
    return order != 0 ? order : by_falling_rows(a, b);
}

/* Each lane gets all of the group's width. A fill that is not proven gets the margin that it needs.
 */
static alnplug_status run_group(const filler *f, fill_group *g, fill *fills,
                                alnplug_message *message) {
    workspace *w = f->workspace;
    const int64_t vector = w->isa->vector_bytes;
    g->state = buffer_reserve(&w->buffers[BUFFER_STATE], (4L * g->width + g->rows + 4) * vector);
    g->directions = buffer_reserve(&w->buffers[BUFFER_DIRECTIONS], vector * g->rows * g->width);
    uint32_t *words = buffer_reserve(&w->buffers[BUFFER_PATH],
                                     (2L * g->rows + g->width) * (int64_t)sizeof *words);
    if (g->state == NULL || g->directions == NULL || words == NULL)
        return FAIL_MEMORY(message, "an alignment");
    qsort(fills, (size_t)g->count, sizeof *fills, by_falling_rows);
    for (int i = 0; i < g->count; i++) {
        fills[i].margin = (g->width - 1 - abs(fills[i].excess)) / 2;
        g->lanes[i] =
            (fill_lane){fills[i].item, (int)min64(fills[i].excess, 0) - fills[i].margin, 0};
    }
    fillers[w->isa->number](g);
    for (int i = 0; i < g->count; i++) {
        fill *x = &fills[i];
        const int score = g->lanes[i].score;
        cigar path = {words, 0};
        if (is_proven(f, x, x->margin, score)) {
            trace(g, i, vector / 2, &path);
            TRY(answer(f, x->item, score, path, message));
        }
        while (!is_proven(f, x, x->margin, score))
            x->margin++;
    }
    return ALNPLUG_OK;
}

static bool beats_sweeps(const filler *f, const fill_group *g, const fill *fills) {
    const workspace *w = f->workspace;
    int64_t sweeps = 0;
    for (const fill *x = fills; x < fills + g->count; x++)
        sweeps += (2L * x->rows + x->excess) *
                  (DIAGONAL_TIME + SWEEP_TIME * (x->rows / 2 / w->isa->vector_bytes + 1));
    const int64_t cells = (int64_t)g->rows * g->width;
    return BAND_TIME * cells < sweeps &&
           cells * w->isa->vector_bytes <= min64(MOST_DIRECTION_BYTES, w->budget);
}

/* A fill that would spoil a group is left to a sweep. */
static alnplug_status run_bands(const filler *f, fill *fills, size_t count,
                                alnplug_message *message) {
    qsort(fills, count, sizeof *fills, by_shape);
    for (size_t first = 0; first < count;) {
        fill_group g = {
            .scoring = f->scoring,
            .count = (int)min64(f->workspace->isa->vector_bytes / 2, (int64_t)(count - first))};
        for (const fill *x = fills + first; x < fills + first + g.count; x++) {
            g.rows = (int)max64(g.rows, x->rows);
            g.width = (int)max64(g.width, width_of(x));
        }
        const bool pays = g.width <= WIDEST_BAND && f->step * g.width <= FILL_RANGE / 4 &&
                          beats_sweeps(f, &g, fills + first);
        if (pays)
            TRY(run_group(f, &g, fills + first, message));
        first += pays ? (size_t)g.count : 1;
    }
    return ALNPLUG_OK;
}

alnplug_status ksw2_run_fills(workspace *w, task *t, ksw2_item *items, size_t count,
                              alnplug_message *message) {
    filler f = {w, t, &dna_request_of(t)->scoring, .step = 0};
    pieces_of(f.scoring, f.pieces);
    f.step = (int)max64(max64(f.scoring->matrix[0], -f.scoring->matrix[1]), f.pieces[0].extend);
    if (!has_plain_recurrence(&f))
        return ALNPLUG_OK;
    fill *fills = buffer_reserve(&w->buffers[BUFFER_FILLS], (int64_t)(count * sizeof *fills));
    if (fills == NULL)
        return FAIL_MEMORY(message, "a plan");
    size_t waiting = 0;
    for (ksw2_item *item = items; item < items + count; item++) {
        if (!is_fill(&f, item))
            continue;
        const int rows = (int)item->job.target.length;
        fill x = {item, rows, (int)item->job.query.length - rows, FIRST_MARGIN};
        const int score = x.excess == 0 ? diagonal_score(&f, item) : 0;
        if (x.excess == 0 && is_proven(&f, &x, 0, score))
            TRY(answer(&f, item, score,
                       (cigar){(uint32_t[]){(uint32_t)rows << 4 | ALNPLUG_CIGAR_M}, 1}, message));
        else
            fills[waiting++] = x;
    }
    TRY(run_bands(&f, fills, waiting, message));
    size_t again = 0;
    for (size_t i = 0; i < waiting; i++)
        if (!fills[i].item->is_done && fills[i].margin > FIRST_MARGIN)
            fills[again++] = fills[i];
    return run_bands(&f, fills, again, message);
}
