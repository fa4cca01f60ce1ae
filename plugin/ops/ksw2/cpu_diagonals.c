/* A sweep, in the words of ksw2.h. A vector may hold several of its blocks. Where the band does not
 * bind, no cell outside it reaches one inside, so lanes may then compute whatever they find. */
#define BITS 8
#include "cpu/vector.h"
#include "cpu_kernel.h"

#include <stdlib.h>
#include <string.h>

/* A key has a cell's score, less the best so far, above its place in the order of ties. */
#define PLACE_BITS 11
#define TIE_BITS (PLACE_BITS + 2)
#define DEEPEST (-(1 << 17))

typedef struct sweeper {
    const alnplug_ksw2_job *job;
    alnplug_gap pieces[2];
    int bias, blank[2]; /* X of each piece */
    int unit;           /* of the scores' renewal */
    bool is_banded, has_transitions;
    /* By target symbol. */
    int8_t *u, *v, *deletions[2], *insertions[2], *scores, *target, *donors, *acceptors;
    int32_t *h;
    int8_t *query; /* backwards */
    vector match, mismatch, transition, ambiguous, open[2], first[2], numbers;
} sweeper;

/* What a cell takes from the one on its left. */
typedef struct left_parts {
    vector v, deletions[2];
} left_parts;

static void fill_with(int8_t *to, const int8_t *from, size_t count, size_t room) {
    memset(to, 0, room);
    if (from != NULL)
        memcpy(to, from, count);
}

static void lay_out(const ksw2_sweep *s, sweeper *w) {
    const size_t m = w->job->query.length, n = w->job->target.length, room = (size_t)SWEEP_ROOM(n);
    int8_t **arrays[] = {&w->u,
                         &w->v,
                         &w->deletions[0],
                         &w->insertions[0],
                         &w->deletions[1],
                         &w->insertions[1],
                         &w->scores,
                         &w->target,
                         &w->donors,
                         &w->acceptors};
    int8_t *at = s->state;
    for (size_t i = 0; i < sizeof arrays / sizeof *arrays; i++, at += room)
        *arrays[i] = at;
    memset(w->u, w->blank[0], 4 * room);
    memset(w->deletions[1], w->blank[1], 2 * room);
    memset(w->scores, 2 * w->bias, room);
    fill_with(w->target, (const int8_t *)s->item->target, n, room);
    if (s->scoring->operation == ALNPLUG_KSW2_EXTS2) {
        fill_with(w->donors, w->job->donors, n, room);
        fill_with(w->acceptors, w->job->acceptors, n, room);
    }
    w->h = (int32_t *)at;
    w->query = (int8_t *)memset(at + room * sizeof *w->h, 0, (size_t)SWEEP_ROOM(m)) + KSW2_BLOCK;
    for (size_t i = 0; i < m; i++)
        w->query[i] = (int8_t)s->item->query[m - 1 - i];
}

static void begin(const ksw2_sweep *s, sweeper *w) {
    const dna_scoring *scoring = s->scoring;
    w->job = &s->item->job;
    pieces_of(scoring, w->pieces);
    w->bias = scoring->operation == ALNPLUG_KSW2_EXTZ2 ? first_cost(w->pieces[0]) : 0;
    w->unit = scoring->flags & ALNPLUG_KSW2_WHOLE_MATRIX ? 1 : KSW2_BLOCK;
    w->is_banded = w->job->band < max64(w->job->query.length, w->job->target.length);
    w->match = splat(scoring->matrix[0] + 2 * w->bias);
    w->mismatch = splat(scoring->matrix[1] + 2 * w->bias);
    w->transition = splat(scoring->matrix[TRANSITION] + 2 * w->bias);
    w->has_transitions = scoring->matrix[TRANSITION] != scoring->matrix[1];
    w->ambiguous = splat(scoring->matrix[LETTER_N] + 2 * w->bias);
    for (int i = 0; i < 2; i++) {
        w->blank[i] = w->bias - first_cost(w->pieces[i]);
        w->open[i] = splat(w->pieces[i].open);
        w->first[i] = splat(-w->blank[i]);
    }
    lanes numbers;
    for (int i = 0; i < LANES; i++)
        numbers.each[i] = (element)i;
    w->numbers = numbers.all;
    lay_out(s, w);
}

INLINE mask first_lanes(const sweeper *w, int count) {
    return greater(splat((int)clamp64(count, 0, LANES)), w->numbers);
}

INLINE vector scores_at(const sweeper *w, const int8_t *query, int t) {
    const vector a = load(w->target + t), b = load(query + t),
                 unequal = w->has_transitions
                               ? pick(equal(a ^ b, splat(TRANSITION)), w->transition, w->mismatch)
                               : w->mismatch;
    return pick(greater(a | b, splat(LETTER_N - 1)), w->ambiguous,
                pick(equal(a, b), w->match, unequal));
}

INLINE void renew_scores(const sweeper *w, const int8_t *query, cell_range band) {
    const int end = band.first + ((band.last - band.first + w->unit) & -w->unit);
    for (int t = in_blocks(band).first; t < end; t += LANES) {
        vector scores = scores_at(w, query, t);
        if (t < band.first || t + LANES > end)
            scores = pick(unless(first_lanes(w, end - t), first_lanes(w, band.first - t)), scores,
                          load(w->scores + t));
        store(w->scores + t, scores);
    }
}

/* `set` where the challenger wins, and else `clear`. */
INLINE vector if_beats(bool prefers_right, vector challenger, vector holder, vector set,
                       vector clear) {
    return prefers_right ? pick(greater(holder, challenger), clear, set)
                         : pick(greater(challenger, holder), set, clear);
}

INLINE vector capped_as_unsigned(vector a, vector b, vector cap) {
    const vector sign = splat(INT8_MIN);
    return minimum(maximum(a ^ sign, b ^ sign), cap ^ sign) ^ sign;
}

/* With `count` below LANES, the other lanes stay as they are. */
INLINE void commit(const sweeper *w, int8_t *to, vector v, int count) {
    store(to, count < LANES ? pick(first_lanes(w, count), v, load(to)) : v);
}

/* Computes the cells from t on, and returns their directions. */
INLINE vector next_cells(const sweeper *w, uint32_t operation, bool prefers_right, int t, int count,
                         vector paired, left_parts left) {
    const bool is_spliced = operation == ALNPLUG_KSW2_EXTS2;
    const int last = operation == ALNPLUG_KSW2_EXTZ2 ? FROM_INSERTION
                     : is_spliced                    ? FROM_DELETION2
                                                     : FROM_INSERTION2;
    const vector own_u = load(w->u + t);
    vector offers[FROM_INSERTION2 + 1], z = paired, direction = splat(FROM_PAIR);
#pragma GCC unroll 4
    for (int gap = FROM_DELETION; gap <= last; gap++) {
        const int piece = gap >= FROM_DELETION2;
        offers[gap] = gap % 2 == 1 ? add_wrapping(left.deletions[piece], left.v)
                                   : add_wrapping(load(w->insertions[piece] + t), own_u);
        const vector closed = is_spliced && piece == 1
                                  ? add_wrapping(offers[gap], load(w->acceptors + t))
                                  : offers[gap];
        direction = if_beats(prefers_right, closed, z, splat(gap), direction);
        z = maximum(z, closed);
    }
    if (operation == ALNPLUG_KSW2_EXTZ2)
        z = capped_as_unsigned(maximum(paired, offers[FROM_DELETION]), offers[FROM_INSERTION],
                               w->match);
    else if (!is_spliced)
        z = minimum(z, w->match);
    commit(w, w->u + t, subtract(z, left.v), count);
    commit(w, w->v + t, subtract(z, own_u), count);
#pragma GCC unroll 4
    for (int gap = FROM_DELETION; gap <= last; gap++) {
        const int piece = gap >= FROM_DELETION2;
        const vector kept = subtract(offers[gap], subtract(z, w->open[piece])),
                     opened = is_spliced && piece == 1 ? load(w->donors + t) : splat(0);
        direction =
            if_beats(prefers_right, kept, opened, direction | splat(GOES_ON(gap)), direction);
        commit(w, (gap % 2 == 1 ? w->deletions : w->insertions)[piece] + t,
               subtract(maximum(kept, opened), w->first[piece]), count);
    }
    return direction;
}

/* V of t = -1, and U of t = r. */
INLINE int edge_on(const sweeper *w, int r) {
    return (int)(gap_cost(w->pieces, r) - gap_cost(w->pieces, r + 1)) + w->bias;
}

INLINE void next_diagonal(const sweeper *w, uint32_t operation, bool prefers_right, int r,
                          cell_range band, bool has_left, int8_t *directions) {
    const cell_range blocks = in_blocks(band);
    const int before = blocks.first - 1, edge = edge_on(w, r),
              first_v = has_left            ? w->v[before]
                        : blocks.first == 0 ? edge
                                            : w->blank[0];
    left_parts below = {splat(first_v),
                        {splat(has_left ? w->deletions[0][before] : w->blank[0]),
                         splat(has_left ? w->deletions[1][before] : w->blank[1])}};
    if (r <= blocks.last && r < (int)w->job->target.length) {
        w->u[r] = (int8_t)edge;
        w->insertions[0][r] = (int8_t)w->blank[0];
        w->insertions[1][r] = (int8_t)w->blank[1];
    }
    const int8_t *query = w->query + ((int)w->job->query.length - 1 - r);
    if (w->is_banded)
        renew_scores(w, query, band);
    for (int t = blocks.first; t <= blocks.last; t += LANES, directions += LANES) {
        const left_parts own = {load(w->v + t),
                                {load(w->deletions[0] + t), load(w->deletions[1] + t)}};
        left_parts left = {shift_from(own.v, below.v),
                           {shift_from(own.deletions[0], below.deletions[0]),
                            shift_from(own.deletions[1], below.deletions[1])}};
        if (operation == ALNPLUG_KSW2_EXTZ2 && t == blocks.first && first_v < 0)
            left.v = pick(unless(first_lanes(w, 4), first_lanes(w, 1)), splat(-1), left.v);
        const vector paired = w->is_banded ? load(w->scores + t) : scores_at(w, query, t);
        const int count = blocks.last + 1 - t;
        store(directions, LANES > KSW2_BLOCK && w->is_banded && count < LANES
                              ? next_cells(w, operation, prefers_right, t, count, paired, left)
                              : next_cells(w, operation, prefers_right, t, LANES, paired, left));
        below = own;
    }
}

INLINE int difference(uint32_t operation, const sweeper *w, int8_t stored) {
    return operation == ALNPLUG_KSW2_EXTZ2 ? (uint8_t)stored - w->bias : stored;
}

/* Adds V to so many scores, a multiple of 4, and returns their greatest key. The compiler makes
 * vectors of it. */
INLINE int32_t add_and_rank(uint32_t operation, const sweeper *w, int first, int count,
                            int32_t best) {
    int32_t *restrict h = w->h + first, greatest = INT32_MIN;
    const int8_t *restrict v = w->v + first;
    for (int i = 0; i < count; i++) {
        h[i] += difference(operation, w, v[i]);
        const int32_t depth = h[i] - best > DEEPEST ? h[i] - best : DEEPEST,
                      key = depth * (1 << TIE_BITS) +
                            ((1 << TIE_BITS) - 1 - ((i & 3) << PLACE_BITS | i));
        greatest = key > greatest ? key : greatest;
    }
    return greatest;
}

/* Brings H up to date, and returns the best cell. */
INLINE int best_cell(uint32_t operation, const sweeper *w, int r, cell_range band,
                     int32_t best_score) {
    int32_t *h = w->h;
    const int hi = band.last, tail = band.first + (hi - band.first) / 4 * 4;
    h[hi] = hi > 0 ? h[hi - 1] + difference(operation, w, w->u[hi])
                   : (r > 0 ? h[0] : -first_cost(w->pieces[0])) + difference(operation, w, w->v[0]);
    int best = hi;
    int32_t greatest = INT32_MIN;
    for (int first = band.first; first < tail; first += 1 << PLACE_BITS) {
        const int32_t key = add_and_rank(operation, w, first,
                                         (int)min64(tail - first, 1 << PLACE_BITS), best_score);
        if (key >> PLACE_BITS > greatest >> PLACE_BITS) {
            greatest = key;
            best = first + (~key & ((1 << PLACE_BITS) - 1));
        }
    }
    best = h[best] > h[hi] ? best : hi;
    for (int t = tail; t < hi; t++) {
        h[t] += difference(operation, w, w->v[t]);
        best = h[t] > h[best] ? t : best;
    }
    return best;
}

/* False if the job ends here. */
INLINE bool note_ends(uint32_t operation, const sweeper *w, int r, cell_range band,
                      alnplug_ksw2_hit *hit) {
    const int t = best_cell(operation, w, r, band, hit->best_score),
              drop = hit->best_score - w->h[t];
    if (r - band.first + 1 == (int)w->job->query.length && w->h[band.first] > hit->full_score) {
        hit->full_score = w->h[band.first];
        hit->full_target = band.first;
    }
    if (drop < 0) {
        hit->best_score -= drop;
        hit->best_target = t;
        hit->best_query = r - t;
    }
    if (-drop <= DEEPEST) /* keys cannot tell which cell was the best */
        hit->status = ALNPLUG_UNSUPPORTED;
    const int rows = t - hit->best_target, columns = r - t - hit->best_query;
    hit->is_dropped = min64(min64(rows, columns), w->job->zdrop) >= 0 &&
                      drop > w->job->zdrop + abs(rows - columns) * w->pieces[1].extend;
    return !hit->is_dropped && hit->status == ALNPLUG_OK;
}

INLINE void sweep(const ksw2_sweep *s, uint32_t operation, bool prefers_right,
                  alnplug_ksw2_hit *hit) {
    sweeper made;
    begin(s, &made);
    const sweeper own = made,
                  *w = &own; /* a copy that no store can reach, and that so stays in registers */
    const alnplug_ksw2_job job = *w->job;
    const bool finds_ends = !(job.flags & ALNPLUG_KSW2_APPROX_MAX);
    int score = -first_cost(w->pieces[0]);
    for (int r = 0, walker = 0, first_block = 0;
         r + 1 < (int)(job.query.length + job.target.length); r++) {
        const cell_range band = band_on(&job, r);
        if ((hit->is_dropped = band.first > band.last))
            return;
        next_diagonal(w, operation, prefers_right, r, band, in_blocks(band).first > first_block,
                      s->directions + r * s->stride);
        first_block = in_blocks(band).first;
        if (finds_ends && !note_ends(operation, w, r, band, hit))
            return;
        const int down = difference(operation, w, w->u[walker + 1]),
                  along = difference(operation, w, w->v[walker]);
        const bool stays = (walker >= band.first) & ((walker == band.last) | (along > down));
        score += stays ? along : down;
        walker += !stays;
    }
    hit->score = finds_ends ? w->h[job.target.length - 1] : score;
}

#define SWEEP_EITHER_WAY(operation)                                                                \
    (s->item->job.flags & ALNPLUG_KSW2_RIGHT ? sweep(s, operation, true, hit)                      \
                                             : sweep(s, operation, false, hit))

void FOR_ISA(ksw2_sweep)(const ksw2_sweep *s, alnplug_ksw2_hit *hit) {
    if (s->scoring->operation == ALNPLUG_KSW2_EXTZ2)
        SWEEP_EITHER_WAY(ALNPLUG_KSW2_EXTZ2);
    else if (s->scoring->operation == ALNPLUG_KSW2_EXTD2)
        SWEEP_EITHER_WAY(ALNPLUG_KSW2_EXTD2);
    else
        SWEEP_EITHER_WAY(ALNPLUG_KSW2_EXTS2);
}
