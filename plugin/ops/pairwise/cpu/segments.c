#include "segments.h"

#include "tiers.h"

#define LEAST_STRIDE 2048 /* unless the target is too short for that */
#define STRIDE_OVERLAPS 16

/* The lanes take one segment each in every round. */
typedef struct segments {
    int64_t overlap, stride, rounds;
    pair each[MAX_LANES], *order[MAX_LANES];
    group group;
} segments;

static void divide(const pair_work *w, const pair *p, segments *s) {
    s->overlap = segment_overlap(w->request, p->columns);
    s->group = (group){.pairs = s->order, .count = lanes_for(w, p->bytes), .finds_ends = true};
    const int64_t most =
        min64(max64(STRIDE_OVERLAPS * s->overlap, LEAST_STRIDE), most_group_rows(w) - s->overlap);
    s->rounds = divide_up(p->rows - s->overlap, most * s->group.count);
    s->stride = divide_up(p->rows - s->overlap, s->rounds * s->group.count);
}

static int begin_of(const segments *s, const pair *p, int64_t round, int lane) {
    return (int)min64((round * s->group.count + lane) * s->stride, p->rows - 1);
}

static void lay_out(const pair_work *w, const pair *p, segments *s, int64_t round) {
    for (int lane = 0; lane < s->group.count; lane++) {
        const int begin = begin_of(s, p, round, lane);
        pair *own = s->order[lane] = &s->each[lane];
        *own = *p;
        own->target.first = place_of(p->target, begin + 1);
        own->rows = (int)min64(s->stride + s->overlap, p->rows - begin);
    }
    group_lay_out(w, &s->group);
}

bool segments_pay(const pair_work *w, const group *wave) {
    const pair *p = wave->pairs[0];
    if (p->rows < LEAST_STRIDE || p->band_low > -NO_BAND || p->band_high < NO_BAND ||
        segment_overlap(w->request, p->columns) >= min64(p->rows, most_group_rows(w) / 2))
        return false;
    segments s;
    divide(w, p, &s);
    lay_out(w, p, &s, 0);
    return (double)s.rounds * group_cost(w, &s.group) < group_cost(w, wave);
}

bool segments_forward(pair_work *w, pair *p) {
    segments s;
    divide(w, p, &s);
    cell best = p->best;
    for (int64_t round = 0; round < s.rounds; round++) {
        lay_out(w, p, &s, round);
        if (!group_score(w, &s.group))
            return false;
        for (int lane = 0; lane < s.group.count; lane++) {
            s.each[lane].best.row += begin_of(&s, p, round, lane);
            best = better_cell(best, s.each[lane].best);
        }
    }
    p->best = best;
    return true;
}
