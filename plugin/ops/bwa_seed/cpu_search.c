/* Many searches take turns. Each ends its turn by asking for the memory of its next. Half of all
 * steps are those of a match with one row, which only follows the text, so these have a loop of
 * their own. */
#include "cpu_rank.h"

#include <stdlib.h>

#define SEARCHES 32

typedef struct lane {
    search search;
    coded_read *read;
    const packed_match *word; /* that its next turn tries, or NULL */
} lane;

DEVICE ranks ranks_before(const cpu_index *index, uint64_t row, int letter) {
    const uint64_t place = place_of_row(&index->shape, row), block = block_before(place);
    return ranks_in(index, block, place - block * FM_BLOCK_BASES, letter);
}

DEVICE match grow(const cpu_index *index, match m, int letter) {
    return match_grown(&index->shape, m, letter, ranks_before(index, m.row, letter),
                       ranks_before(index, m.row + m.count, letter));
}

static packed_match packed(match m) {
    return (packed_match){
        {(uint32_t)m.row, (uint32_t)m.mirror, (uint32_t)m.count},
        {(uint8_t)(m.row >> 32), (uint8_t)(m.mirror >> 32), (uint8_t)(m.count >> 32)}};
}

DEVICE match unpacked(const packed_match *p) {
    return (match){(uint64_t)p->high[0] << 32 | p->low[0], (uint64_t)p->high[1] << 32 | p->low[1],
                   (uint64_t)p->high[2] << 32 | p->low[2]};
}

/* Numbers rise with the rows, so this reads the index in order. */
void FOR_ISA(seed_fill_words)(const cpu_index *index, int known, uint64_t begin, uint64_t end) {
    for (uint64_t number = begin; number < end; number++) {
        const match m =
            known > 0 ? unpacked(&index->words[number]) : (match){0, 0, index->shape.first[4]};
        for (int letter = 0; letter < 4; letter++)
            index->words[(uint64_t)letter << 2 * known | number] = packed(grow(index, m, letter));
    }
}

/* For a match that is still empty. */
DEVICE const packed_match *word_ahead(const cpu_index *index, const search *s,
                                      const uint8_t *read) {
    const int direction = search_direction(s), length = index->word_length;
    if ((s->limit - s->at) * direction < length)
        return NULL;
    uint32_t number = 0, seen = 0;
    for (int i = length - 1; i >= 0; i--) {
        number = number << 2 | read[s->at + i * direction];
        seen |= read[s->at + i * direction];
    }
    if (seen >= SEARCH_BLOCKED)
        return NULL;
    const packed_match *word =
        &index->words[direction < 0 ? number : number ^ ((1U << 2 * length) - 1)];
    __builtin_prefetch(word);
    return word;
}

DEVICE void prefetch_match(const cpu_index *index, match m) {
    prefetch_block(index, block_before(place_of_row(&index->shape, m.row)));
    prefetch_block(index, block_before(place_of_row(&index->shape, m.row + m.count)));
}

static bool list_seed(seed_list *list, coded_read *read, found_seed seed) {
    if (list->count == list->room) {
        const size_t room = 2 * list->room + 4096;
        listed_seed *larger = room < NO_SEED ? realloc(list->seeds, room * sizeof *larger) : NULL;
        if (larger == NULL)
            return false;
        *list = (seed_list){larger, list->count, room};
    }
    list->seeds[list->count] = (listed_seed){.seed = seed, .previous = read->last_seed};
    read->last_seed = (uint32_t)list->count++;
    read->seed_count++;
    return true;
}

DEVICE void look_ahead(const cpu_index *index, lane *l) {
    const search *s = &l->search;
    const bool is_empty = s->phase != SEARCH_DONE && s->match.count == index->shape.first[4];
    l->word = is_empty ? word_ahead(index, s, l->read->letters) : NULL;
    if (l->word == NULL)
        prefetch_match(index, s->match);
}

/* False if the match has stopped, at `next`. */
DEVICE bool take_step(const cpu_index *index, lane *l, match *next) {
    search *s = &l->search;
    int bases = 1;
    if (l->word != NULL) {
        *next = unpacked(l->word);
        l->word = NULL;
        if (next->count < s->least) /* somewhere in the word, so go base by base */
            return true;
        bases = index->word_length;
    } else {
        const int letter = search_letter(s, l->read->letters);
        *next = letter != SEARCH_BLOCKED ? grow(index, s->match, letter) : (match){0};
        if (letter == SEARCH_BLOCKED || next->count < s->least)
            return false;
    }
    s->match = *next;
    s->at += bases * search_direction(s);
    prefetch_match(index, *next);
    return true;
}

/* Gives the lane the next read that has any work. False if there is none. */
static bool take_read(const cpu_index *index, const seed_rules *rules, lane *l, coded_read **next,
                      const coded_read *end) {
    do {
        if (*next == end)
            return false;
        l->read = (*next)++;
        search_begin(&l->search, &index->shape, rules, l->read->length);
    } while (l->search.phase == SEARCH_DONE);
    look_ahead(index, l);
    return true;
}

/* A lane whose match has one row, for as long as the text goes on as the read does. */
typedef struct follower {
    uint64_t row;
    const uint8_t *letters;
    int at, limit, direction, complement;
    lane *lane;
} follower;

typedef struct searches {
    lane *active[SEARCHES];
    follower followers[SEARCHES];
    size_t active_count, follower_count;
} searches;

DEVICE void follow(const cpu_index *index, searches *all) {
    for (follower *f = all->followers; f < all->followers + all->follower_count; f++) {
        if (f->at != f->limit && f->row != index->shape.primary &&
            fm_base(index->bwt, place_of_row(&index->shape, f->row)) ==
                (f->letters[f->at] ^ f->complement)) {
            f->row = row_before(index, f->row);
            f->at += f->direction;
            prefetch_block(index, place_of_row(&index->shape, f->row) / FM_BLOCK_BASES);
            continue;
        }
        f->lane->search.match.row = f->row;
        f->lane->search.at = f->at;
        all->active[all->active_count++] = f->lane;
        *f = all->followers[--all->follower_count];
    }
}

DEVICE follower follower_of(lane *l) {
    const search *s = &l->search;
    return (follower){s->match.row,
                      l->read->letters,
                      s->at,
                      s->limit,
                      search_direction(s),
                      s->phase == GROW_LEFT ? 0 : 3,
                      l};
}

bool FOR_ISA(seed_search)(const cpu_index *index, const seed_rules *rules, coded_read *reads,
                          size_t count, seed_list *list) {
    const coded_read *end = reads + count;
    lane lanes[SEARCHES];
    searches all = {.active_count = 0};
    for (lane *l = lanes; l < lanes + SEARCHES && take_read(index, rules, l, &reads, end); l++)
        all.active[all.active_count++] = l;
    for (; all.active_count + all.follower_count > 0; follow(index, &all)) {
        size_t staying = 0;
        for (size_t i = 0; i < all.active_count; i++) {
            lane *l = all.active[staying++] = all.active[i];
            match refused;
            if (take_step(index, l, &refused)) {
                if (l->search.match.count == 1 && l->search.least <= 1) {
                    all.followers[all.follower_count++] = follower_of(l);
                    staying--;
                }
                continue;
            }
            const found_seed seed = search_turn(&l->search, &index->shape, rules, refused);
            if (seed.count > 0 && !list_seed(list, l->read, seed))
                return false;
            if (l->search.phase != SEARCH_DONE)
                look_ahead(index, l);
            else if (!take_read(index, rules, l, &reads, end))
                staying--;
        }
        all.active_count = staying;
    }
    return true;
}
