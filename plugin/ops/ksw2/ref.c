/* The operations of alnplug/ksw2.h, by the rules there. Their answers depend on the differences
 * that stay in cells outside the band, so this holds differences too, and not a matrix of scores.
 */
#include "ops/dna_pair_ref.h"
#include "ref/operation.h"
#include "spec.h"

#include <stdlib.h>

#define BLOCK 16

/* Where a cell's score came from, in the order of preference. Bit 2 + state of a direction says
 * that the gap goes on through the cell. */
enum { DIAGONAL, DELETION, INSERTION, DELETION2, INSERTION2, STATES, SOURCE_MASK = 7 };

/* The latest cell of a target position. */
typedef struct column {
    int along_target, along_query; /* its score less that of the cell before it on each sequence */
    int gaps[STATES];              /* the score of each gap one symbol on, less its own */
    int substitution;
    int score; /* kept inside the band only */
} column;

typedef struct span {
    int first, last;
} span;

typedef struct table {
    const dna_pair *pair;
    const alnplug_ksw2_job *job;
    const alnplug_gap *pieces;
    int states;
    int bias; /* of each difference */
    bool is_spliced, prefers_right;
    column blank, *columns;
    uint8_t *directions;
    size_t stride;
} table;

static span band_of(const table *m, int r) {
    const int band = m->job->band;
    return (span){(int)max64(max64(0, r - m->pair->query_length + 1), (r - band + 1) >> 1),
                  (int)min64(min64(m->pair->target_length - 1, r), (r + band) >> 1)};
}

static span blocks_of(span band) {
    return (span){band.first / BLOCK * BLOCK, band.last / BLOCK * BLOCK + BLOCK - 1};
}

static alnplug_gap piece_of(const table *m, int state) {
    return m->pieces[state >= DELETION2];
}

/* The difference that symbol r makes along an edge of the matrix. */
static int edge_step(const table *m, int r) {
    const alnplug_gap both[] = {m->pieces[0], piece_of(m, m->states - 1)};
    return (int)(gap_cost(both, r) - gap_cost(both, r + 1));
}

static void refresh_substitutions(const table *m, int r, span band) {
    const dna_pair *p = m->pair;
    const int64_t unit = p->scoring->flags & ALNPLUG_KSW2_WHOLE_MATRIX ? 1 : BLOCK;
    const int64_t end = band.first + round_up(band.last - band.first + 1, unit);
    for (int t = band.first; t < min64(end, p->target_length); t++)
        m->columns[t].substitution =
            (int)p->scoring->matrix[p->target[t] * DNA_LETTERS + (t <= r ? p->query[r - t] : 0)];
}

static int wrapped(int value) {
    return ((value + 128) & 255) - 128;
}

static int unbiased(const table *m, int difference) {
    return m->bias > 0 ? (uint8_t)difference - m->bias : difference;
}

/* `gain` is the best offer. extz2 compares the insertion again, as unsigned. */
static int capped(const table *m, int gain, int before_insertion, int insertion) {
    const int cap = m->pair->scoring->matrix[0] + 2 * m->bias;
    if (m->bias > 0)
        return (int)min64(max64((uint8_t)before_insertion, (uint8_t)insertion), cap);
    return m->is_spliced ? gain : (int)min64(gain, cap);
}

static bool beats(const table *m, int challenger, int holder) {
    return m->prefers_right ? challenger >= holder : challenger > holder;
}

/* Replaces column t's cell with its next. `left` is the cell of column t - 1. */
static uint8_t next_cell(table *m, int t, const column *left) {
    column *c = &m->columns[t];
    const int donor = m->job->donors != NULL ? m->job->donors[t] : 0,
              acceptor = m->job->acceptors != NULL ? m->job->acceptors[t] : 0;
    const int paired = c->substitution + 2 * m->bias;
    int offers[STATES] = {0}, gain = paired, direction = DIAGONAL;
    for (int state = DELETION; state < m->states; state++) {
        offers[state] = wrapped(state % 2 == DELETION ? left->gaps[state] + left->along_query
                                                      : c->gaps[state] + c->along_target);
        const int closed = wrapped(offers[state] + (state == DELETION2 ? acceptor : 0));
        if (beats(m, closed, gain)) {
            gain = closed;
            direction = state;
        }
    }
    gain = capped(m, gain, (int)max64(paired, offers[DELETION]), offers[INSERTION]);
    c->along_query = wrapped(gain - c->along_target);
    c->along_target = wrapped(gain - left->along_query);
    for (int state = DELETION; state < m->states; state++) {
        const alnplug_gap piece = piece_of(m, state);
        const int kept = wrapped(offers[state] - gain + piece.open),
                  opened = state == DELETION2 ? donor : 0;
        direction |= beats(m, kept, opened) << (2 + state);
        c->gaps[state] = wrapped((int)max64(kept, opened) - piece.open - piece.extend + m->bias);
    }
    return (uint8_t)direction;
}

static void next_diagonal(table *m, int r, span band) {
    const span blocks = blocks_of(band);
    column before = m->blank;
    if (blocks.first == 0)
        before.along_query = edge_step(m, r) + m->bias;
    else if (blocks.first > blocks_of(band_of(m, r - 1)).first)
        before = m->columns[blocks.first - 1];
    const int last = (int)min64(min64(blocks.last, r), m->pair->target_length - 1);
    if (last == r)
        m->columns[r].along_target = edge_step(m, r) + m->bias;
    refresh_substitutions(m, r, band);
    for (int t = last; t >= blocks.first; t--) {
        column left = t > blocks.first ? m->columns[t - 1] : before;
        /* extz2 extends the sign of the value that it shifts in over three more cells. */
        if (m->bias > 0 && before.along_query < 0 && t > blocks.first && t <= blocks.first + 3)
            left.along_query = -1;
        const uint8_t direction = next_cell(m, t, &left);
        if (m->directions != NULL)
            m->directions[(size_t)r * m->stride + (size_t)(t - blocks.first)] = direction;
    }
}

/* Updates the scores, and returns the best cell. Ties follow ksw2's four lanes: the last cell wins,
 * then each lane in turn, then the cells that fill no vector. */
static int best_of_diagonal(const table *m, int r, span band) {
    column *c = m->columns;
    if (r == 0)
        c[0].score = unbiased(m, c[0].along_query) + edge_step(m, 0);
    else if (band.last == 0)
        c[0].score += unbiased(m, c[0].along_query);
    else
        c[band.last].score = c[band.last - 1].score + unbiased(m, c[band.last].along_target);
    for (int t = band.first; t < band.last; t++)
        c[t].score += unbiased(m, c[t].along_query);
    const int tail = band.first + (band.last - band.first) / 4 * 4;
    int best = band.last;
    for (int lane = 0; lane < 4; lane++)
        for (int t = band.first + lane; t < tail; t += 4)
            best = c[t].score > c[best].score ? t : best;
    for (int t = tail; t < band.last; t++)
        best = c[t].score > c[best].score ? t : best;
    return best;
}

/* Notes the ends that the anti-diagonal offers, and returns whether z-drop stops here. */
static bool note_ends(const table *m, int r, span band, alnplug_ksw2_hit *hit) {
    const int t = best_of_diagonal(m, r, band), score = m->columns[t].score;
    const int edge = m->columns[band.first].score;
    if (r - band.first == m->pair->query_length - 1 && edge > hit->full_score) {
        hit->full_score = edge;
        hit->full_target = band.first;
    }
    if (score > hit->best_score) {
        hit->best_score = score;
        hit->best_target = t;
        hit->best_query = r - t;
        return false;
    }
    const int target_since = t - hit->best_target, query_since = r - t - hit->best_query;
    const int allowance = abs(target_since - query_since) * piece_of(m, m->states - 1).extend;
    return target_since >= 0 && query_since >= 0 && m->job->zdrop >= 0 &&
           hit->best_score - score > m->job->zdrop + allowance;
}

/* APPROX_MAX follows one cell from each anti-diagonal to the next. Returns the better step's gain.
 */
static int follow(const table *m, span band, int *t) {
    const column *c = &m->columns[*t];
    const int stay = unbiased(m, c[0].along_query);
    if (*t >= band.first && (*t == band.last || stay > unbiased(m, c[1].along_target)))
        return stay;
    ++*t;
    return unbiased(m, c[1].along_target);
}

static void fill(table *m, alnplug_ksw2_hit *hit) {
    const bool finds_ends = !(m->job->flags & ALNPLUG_KSW2_APPROX_MAX);
    int followed = 0, score = edge_step(m, 0);
    for (int r = 0; r < m->pair->query_length + m->pair->target_length - 1; r++) {
        const span band = band_of(m, r);
        hit->is_dropped = band.first > band.last;
        if (hit->is_dropped)
            return;
        next_diagonal(m, r, band);
        score += follow(m, band, &followed);
        hit->is_dropped = finds_ends && note_ends(m, r, band, hit);
        if (hit->is_dropped)
            return;
    }
    hit->score = finds_ends ? m->columns[followed].score : score;
}

/* Outside the computed blocks, a path is turned back towards them. */
static int state_at(const table *m, int t, int q, int state) {
    const span blocks = blocks_of(band_of(m, t + q));
    if (t < blocks.first || t > blocks.last)
        return t < blocks.first ? INSERTION : DELETION;
    const int direction = m->directions[(size_t)(t + q) * m->stride + (size_t)(t - blocks.first)];
    return state != DIAGONAL && direction >> (2 + state) & 1 ? state : direction & SOURCE_MASK;
}

static void trace(const table *m, int t, int q, cigar *path) {
    const uint32_t long_deletion = m->is_spliced ? ALNPLUG_CIGAR_N : ALNPLUG_CIGAR_D;
    const uint32_t operations[] = {ALNPLUG_CIGAR_M, ALNPLUG_CIGAR_D, ALNPLUG_CIGAR_I, long_deletion,
                                   ALNPLUG_CIGAR_I};
    for (int state = DIAGONAL; t >= 0 && q >= 0;) {
        state = state_at(m, t, q, state);
        cigar_add(path, operations[state], 1);
        t -= operations[state] != ALNPLUG_CIGAR_I;
        q -= operations[state] == ALNPLUG_CIGAR_I || state == DIAGONAL;
    }
    const bool is_long = m->pieces[0].open + (t + 1) * m->pieces[0].extend >= m->pieces[1].open;
    cigar_add(path, is_long ? long_deletion : ALNPLUG_CIGAR_D, t + 1);
    cigar_add(path, ALNPLUG_CIGAR_I, q + 1);
    if (!(m->job->flags & ALNPLUG_KSW2_REVERSE_CIGAR))
        cigar_turn(path);
}

static void trace_from_end(const table *m, alnplug_ksw2_hit *hit, cigar *path) {
    const int last_query = m->pair->query_length - 1;
    const bool extends = m->job->flags & ALNPLUG_KSW2_EXTEND;
    hit->is_full =
        !hit->is_dropped && extends && hit->full_score + m->job->end_bonus > hit->best_score;
    if (!hit->is_dropped && !extends)
        trace(m, m->pair->target_length - 1, last_query, path);
    else if (hit->is_full)
        trace(m, hit->full_target, last_query, path);
    else
        trace(m, hit->best_target, hit->best_query, path);
}

static alnplug_status align(const dna_pair *p, void *out, cigar *path) {
    const alnplug_ksw2_job *j = p->job;
    alnplug_ksw2_hit *hit = out;
    const uint32_t operation = p->scoring->operation;
    table m = {.pair = p,
               .job = j,
               .pieces = p->scoring->gaps,
               .states = operation == ALNPLUG_KSW2_EXTZ2   ? DELETION2
                         : operation == ALNPLUG_KSW2_EXTS2 ? INSERTION2
                                                           : STATES,
               .is_spliced = operation == ALNPLUG_KSW2_EXTS2,
               .prefers_right = j->flags & ALNPLUG_KSW2_RIGHT,
               .stride = (size_t)(ksw2_width(j) + 2L * BLOCK)};
    m.bias = operation == ALNPLUG_KSW2_EXTZ2 ? m.pieces[0].open + m.pieces[0].extend : 0;
    for (int state = DELETION; state < m.states; state++)
        m.blank.gaps[state] = m.bias - piece_of(&m, state).open - piece_of(&m, state).extend;
    m.blank.along_target = m.blank.along_query = m.blank.gaps[DELETION];
    const bool traces = !(j->flags & ALNPLUG_KSW2_SCORE_ONLY);
    m.columns = calloc((size_t)p->target_length, sizeof *m.columns);
    m.directions =
        traces ? calloc((size_t)p->query_length + (size_t)p->target_length, m.stride) : NULL;
    alnplug_status status = ALNPLUG_OUT_OF_MEMORY;
    if (m.columns != NULL && (m.directions != NULL || !traces)) {
        for (int t = 0; t < p->target_length; t++)
            m.columns[t] = m.blank;
        hit->score = hit->full_score = ALNPLUG_KSW2_NEVER;
        hit->best_query = hit->best_target = hit->full_target = -1;
        fill(&m, hit);
        if (traces)
            trace_from_end(&m, hit, path);
        status = ALNPLUG_OK;
    }
    free(m.columns);
    free(m.directions);
    return status;
}

static alnplug_status run_job(task *t, uint64_t index, alnplug_message *message) {
    alnplug_ksw2_job j;
    alnplug_ksw2_hit hit = {.status = ksw2_job_read(dna_request_of(t), index, &j, NULL)};
    return dna_ref_answer(t, index, (dna_call){align, &j, &hit}, message);
}

const ref_operation ksw2_ref = {{.spec = &ksw2_spec}, run_job};
