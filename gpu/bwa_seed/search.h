/* The three passes of bwa_seed.h as a machine that takes one step in the index at a time, and
 * stores nothing but itself. A GPU's lanes run it side by side. The cpu plugin takes turns among
 * many, so that each one's memory arrives meanwhile.
 *
 * A step adds a base to one end of a match. The index can add only on the left, but its text holds
 * both strands. So a match also keeps the rows of its reverse complement, and grows to the right by
 * adding the base's complement to the left of that (H. Li, Bioinformatics 28:1838-1844, 2012).
 *
 * Maximal matches come from a zigzag that passes over those that are too short (T. Gagie, "How to
 * find long maximal exact matches and ignore short ones", DLT 2024). With min_length 5, and x for a
 * base that the text does not have there:
 *
 *     read      a a x a a a a a a a x a a a a a a
 *     1.              < <                            left from base 4 stops at x: too short
 *     2.              < < < < <                      so no seed begins before 3; left from 3 + 4
 *     3.                        > >                  long enough: right, as far as it goes. A seed.
 *     4.                            <                left from the base that stopped it, and so on
 *
 * Pass 2 is the same zigzag with a higher count to keep, begun at the middle of a seed of pass 1.
 * It runs as soon as that seed is found. The includer defines DEVICE and GLOBAL. */
#ifndef GPU_BWA_SEED_SEARCH_H
#define GPU_BWA_SEED_SEARCH_H

#include "layout.h"

#define SEARCH_BLOCKED 4 /* in place of a base */

typedef struct match {
    uint64_t row;    /* the first, on the strand where it grows to the left */
    uint64_t mirror; /* the first on the other strand */
    uint64_t count;
} match;

/* Pass 3 grows a match to min_length, and then until it is rare. */
enum { GROW_LEFT, GROW_RIGHT, GROW_TO_LENGTH, GROW_TO_RARE, SEARCH_DONE };

typedef struct search {
    match match;
    uint64_t least; /* a step to a lower count is not taken */
    int phase, length;
    int anchor;    /* the end of the match that stays */
    int at, limit; /* the next base, and the first that it may not take */
    /* In pass 2, the seed of pass 1. Otherwise outer_end is 0. */
    int outer_begin, outer_end;
} search;

DEVICE int search_direction(const search *s) {
    return s->phase == GROW_LEFT ? -1 : 1;
}

/* What the next step would add on the left. */
DEVICE int search_letter(const search *s, GLOBAL const uint8_t *read) {
    const int letter = s->at == s->limit ? SEARCH_BLOCKED : read[s->at];
    return letter >= SEARCH_BLOCKED || s->phase == GROW_LEFT ? letter : 3 - letter;
}

DEVICE void begin_match(search *s, const fm_shape *shape, int phase, int anchor, int limit) {
    s->match.row = s->match.mirror = 0;
    s->match.count = shape->first[4];
    s->phase = phase;
    s->anchor = anchor;
    s->at = phase == GROW_LEFT ? anchor - 1 : anchor;
    s->limit = limit;
}

DEVICE void seek_rare(search *s, const fm_shape *shape, const seed_rules *rules, int begin) {
    const bool has_room = rules->rare_count > 0 && begin + rules->min_length < s->length;
    begin_match(s, shape, has_room ? GROW_TO_LENGTH : SEARCH_DONE, begin,
                begin + rules->min_length);
    s->least = 0;
}

DEVICE bool is_past_middle(const search *s, int begin) {
    return s->outer_end > 0 && begin > (s->outer_begin + s->outer_end) / 2;
}

/* The next maximal match reaches at least to `end`, and begins at `lowest` or later. */
DEVICE void seek_maximal(search *s, const fm_shape *shape, const seed_rules *rules, int lowest,
                         int end) {
    if (s->outer_end > 0 && (end > s->length || is_past_middle(s, lowest))) {
        lowest = s->outer_begin + 1;
        end = s->outer_end + 1;
        s->outer_end = 0;
        s->least = 1;
    }
    if (end <= s->length)
        begin_match(s, shape, GROW_LEFT, end, lowest - 1);
    else
        seek_rare(s, shape, rules, 0);
}

DEVICE void search_begin(search *s, const fm_shape *shape, const seed_rules *rules, int length) {
    s->length = length;
    s->outer_begin = s->outer_end = 0;
    s->least = 1;
    seek_maximal(s, shape, rules, 0, rules->min_length);
}

DEVICE void turn_at_left(search *s, const fm_shape *shape, const seed_rules *rules) {
    const int begin = s->at + 1, end = s->anchor;
    if (end - begin < rules->min_length || is_past_middle(s, begin)) {
        seek_maximal(s, shape, rules, begin, begin + rules->min_length);
        return;
    }
    const uint64_t row = s->match.row;
    s->match.row = s->match.mirror;
    s->match.mirror = row;
    s->phase = GROW_RIGHT;
    s->anchor = begin;
    s->at = end;
    s->limit = s->length;
}

DEVICE void turn_at_right(search *s, const fm_shape *shape, const seed_rules *rules) {
    const int begin = s->anchor, end = s->at;
    if (s->outer_end > 0 || end - begin < rules->split_length ||
        s->match.count > rules->split_count) {
        seek_maximal(s, shape, rules, begin + 1, end + 1);
        return;
    }
    s->outer_begin = begin;
    s->outer_end = end;
    s->least = s->match.count + 1;
    seek_maximal(s, shape, rules, 0, (begin + end) / 2 + 1);
}

/* For a match that cannot take its next step. `refused` is where that would have led, with a count
 * of 0 if it is blocked. Returns a seed, or one with a count of 0. */
DEVICE found_seed search_turn(search *s, const fm_shape *shape, const seed_rules *rules,
                              match refused) {
    found_seed seed = {(uint32_t)s->anchor, (uint32_t)s->at, 0, 0};
    if (s->phase == GROW_LEFT) {
        turn_at_left(s, shape, rules);
    } else if (s->phase == GROW_RIGHT) {
        seed.count = s->match.count;
        seed.row = s->match.mirror;
        turn_at_right(s, shape, rules);
    } else if (s->phase == GROW_TO_LENGTH && s->at == s->limit) {
        s->phase = GROW_TO_RARE;
        s->least = rules->rare_count;
        s->limit = s->length;
    } else {
        seed.end++;
        seed.count = refused.count;
        seed.row = refused.mirror;
        seek_rare(s, shape, rules, s->at + 1);
    }
    return seed;
}

/* Of a base in the BWT before some row: how many there are, and how many higher ones. */
typedef struct ranks {
    uint64_t same, higher;
} ranks;

/* Where a row's base is in the BWT, which leaves out the primary row. */
DEVICE uint64_t place_of_row(const fm_shape *shape, uint64_t row) {
    return row - (row > shape->primary);
}

/* The block that has the ranks before a place. The place may be the very end of it. */
DEVICE uint64_t block_before(uint64_t place) {
    return (place - (place > 0)) / FM_BLOCK_BASES;
}

/* The step, from the ranks at the two ends of the match's rows. On the other strand its rows are
 * sorted by the complement of the base before, so those with a higher base come first. Before all
 * of them comes the one that has no base before it. */
DEVICE match match_grown(const fm_shape *shape, match m, int letter, ranks low, ranks high) {
    const match grown = {shape->first[letter] + low.same,
                         m.mirror + (shape->primary - m.row < m.count) + high.higher - low.higher,
                         high.same - low.same};
    return grown;
}

DEVICE uint32_t positions_of(const seed_rules *rules, uint64_t count) {
    return count < rules->max_positions ? (uint32_t)count : rules->max_positions;
}

#endif
