#include "screen.h"

#define LONGEST_QUERY 32768
#define LEAST_RANGE 64 /* of scores that are exact */

#define SCREENER_OF(isa, ...) screen_##isa,
static screener *const screeners[] = {ISAS(SCREENER_OF)};

static int zero_of(const scheme *s) {
    return INT8_MIN + (int)max64(s->magnitude, s->most_open + 2 * s->most_extend);
}

static bool pays(const pairwise_request *r, const job *j, const isa *set) {
    const scheme *s = &r->scheme;
    return r->mode == ALNPLUG_LOCAL && s->alphabet.is_matrix && s->pieces == 1 && !j->is_banded &&
           j->query.flags == 0 && j->query.length <= LONGEST_QUERY &&
           j->target_count >= max64(set->vector_bytes, 2 * (int64_t)r->top) &&
           zero_of(s) + LEAST_RANGE + s->best <= INT8_MAX && s->best > 0;
}

/* Keeps the best `top`, of which the earlier come first among equals, and all that are unknown. */
static void choose(const pairwise_request *r, const job *j, uint8_t *scores) {
    uint32_t counts[SCREEN_UNKNOWN + 1] = {0};
    for (uint32_t i = 0; i < j->target_count; i++)
        counts[scores[i]]++;
    int least = SCREEN_HIGH;
    int64_t room = r->top;
    for (; least > max64(j->min_score, 0) && counts[least] < room; least--)
        room -= counts[least];
    for (uint32_t i = 0; i < j->target_count; i++)
        scores[i] =
            scores[i] >= SCREEN_HIGH || scores[i] > least || (scores[i] == least && room-- > 0);
}

const uint8_t *screen_targets(const pairwise_request *r, const job *j, const isa *set,
                              buffer *memory) {
    if (!pays(r, j, set))
        return NULL;
    const int64_t column_bytes = 2 * (int64_t)j->query.length * set->vector_bytes;
    uint8_t *block = buffer_reserve(memory, column_bytes + j->query.length + j->target_count);
    if (block == NULL)
        return NULL;
    int64_t letters = 0;
    for (uint32_t i = 0; i < j->target_count; i++)
        letters += r->target_list[j->first_target + i].length;
    const screening s = {r,
                         j,
                         zero_of(&r->scheme),
                         4 * letters / max64(set->vector_bytes, 1),
                         block + column_bytes,
                         block,
                         block + column_bytes + j->query.length};
    pool_letters(&r->queries, j->query, s.query);
    screeners[set->number](&s);
    choose(r, j, s.scores);
    return s.scores;
}
