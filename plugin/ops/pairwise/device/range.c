#include "range.h"

#include <string.h>

/* In half precision: the whole numbers that are exact, the highest bits that are a number, and a
 * score that absorbs any other. */
#define HALF_EXACT 2048
#define HALF_FINITE 0x7bff
#define HALF_NEVER (-0x7000)

static bool is_half(const card *c) {
    return c->info.packing == PACKS_HALF;
}

/* As an integer it is as low as it can be, if one step down from it must not wrap. */
int32_t packed_never(const scheme *s, const card *c) {
    return is_half(c) ? HALF_NEVER : INT16_MIN + s->magnitude + s->most_open + s->most_extend;
}

/* Real scores lie above it. */
static int64_t packed_floor(const scheme *s, const card *c) {
    return is_half(c) ? -HALF_EXACT : packed_never(s, c);
}

/* What a profile's highest byte has above the best score. */
static int lift_of(const scheme *s, const card *c) {
    return is_half(c) ? -s->worst : 0;
}

/* Its gap scores have paid for their first symbol, and pay for another before they are compared. */
bool is_sweep16_local(const pairwise_request *r, const card *c) {
    const scheme *s = &r->scheme;
    return r->mode == ALNPLUG_LOCAL && s->best + first_cost(s->deletion[0]) <= INT8_MAX &&
           memcmp(s->deletion, s->insertion, sizeof s->deletion) == 0 &&
           first_cost(s->deletion[1]) + s->most_extend <= INT16_MAX &&
           (!is_half(c) || (s->pieces == 1 && s->worst + first_cost(s->deletion[0]) >= 0));
}

/* A key must hold even in the rows that a short pair runs on for its partner. Folded scores must
 * hold in the padding too, and minus infinity must stay low however many diagonal steps it gains
 * by. */
static bool fits_sweep16(const pairwise_request *r, const card *c, const gpu_job *j, int64_t rows,
                         int64_t highest) {
    const scheme *s = &r->scheme;
    const alnplug_gap deletion = s->deletion[0], insertion = s->insertion[0];
    if (r->mode == ALNPLUG_LOCAL)
        return is_sweep16_local(r, c) && (int64_t)s->best * j->query_length <=
                                             (is_half(c) ? HALF_FINITE : UINT16_MAX) >>
                                             GPU_KEY_BITS;
    const int64_t gain = deletion.extend + insertion.extend,
                  room = -packed_floor(s, c) - 2L * s->most_open;
    const int64_t columns = j->query_length + (int64_t)GPU_WARP * GPU_MAX_COLUMNS;
    return r->mode == ALNPLUG_GLOBAL && s->pieces == 1 &&
           !(r->free_ends & (ALNPLUG_FREE_QUERY_BEGIN | ALNPLUG_FREE_QUERY_END)) &&
           s->best + gain + lift_of(s, c) <= INT8_MAX && rows * max64(gain, 1) < room &&
           highest + columns * insertion.extend + rows * deletion.extend < room;
}

/* The band must hold the origin, so that a path reaches each of its cells. At worst that follows
 * the diagonal and then takes one gap, or zigzags between the band's edges with no pair at all.
 * Two such bands, if no taller than their targets, also lie in nearly the same rows. */
static bool fits_banded(const pairwise_request *r, const card *c, const gpu_job *j, int64_t rows) {
    const scheme *s = &r->scheme;
    const int64_t across = (int64_t)j->band_high - j->band_low, columns = j->query_length;
    if (is_half(c) || r->free_ends != 0 || j->band_low > 0 || j->band_high < 0 || across >= rows)
        return false;
    const int64_t straight = -s->worst * columns + s->most_open + s->most_extend * across,
                  zigzag = 2 * (columns / max64(across, 1) + 2) * s->most_open +
                           (2 * columns + across) * s->most_extend,
                  deepest = across > 0 ? min64(straight, zigzag) : straight;
    return min64(j->initial_score - deepest, 0) > packed_floor(s, c);
}

/* No H exceeds a match at every step, nor without a band falls below one insertion and one
 * deletion.
 */
int safe_launch(const pairwise_request *r, const card *c, const gpu_job *j, int64_t rows,
                bool may_screen) {
    const scheme *s = &r->scheme;
    const int64_t highest = j->initial_score + s->best * min64(j->query_length, rows);
    if (c->info.packing == PACKS_NOTHING || highest > (is_half(c) ? HALF_EXACT : INT16_MAX) ||
        s->best + lift_of(s, c) > INT8_MAX ||
        (is_half(c) && s->most_open + s->most_extend > HALF_EXACT))
        return LAUNCH_WIDE;
    if (j->band_low > -GPU_NO_BAND || j->band_high < GPU_NO_BAND)
        return fits_banded(r, c, j, rows) ? LAUNCH_BANDED : LAUNCH_WIDE;
    int64_t lowest = j->initial_score;
    if (r->mode != ALNPLUG_LOCAL)
        lowest -= gap_cost(s->insertion, j->query_length);
    if (!(r->free_ends & ALNPLUG_FREE_TARGET_BEGIN))
        lowest -= gap_cost(s->deletion, rows);
    if (min64(lowest, 0) <= packed_floor(s, c))
        return LAUNCH_WIDE;
    if (may_screen && !is_half(c) && s->pieces == 1 && is_sweep16_local(r, c))
        return LAUNCH_SCREEN;
    return fits_sweep16(r, c, j, rows, highest) ? LAUNCH_SWEEP16 : LAUNCH_PACKED;
}
