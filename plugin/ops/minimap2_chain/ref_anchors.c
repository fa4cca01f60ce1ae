/* The minimizers, the seeds and the anchors. */
#include "ref.h"
#include "runtime/util.h"

#define NO_KEY UINT64_MAX

typedef struct entry {
    uint64_t key;
    int position, strand, depth;
    bool is_minimizer;
    /* As a seed. */
    bool is_tandem, stays;
    uint32_t count;
    const uint64_t *places;
} entry;

static uint64_t hash_of(uint64_t h, int k) {
    const uint64_t size = (uint64_t)1 << 2 * k;
    h = (((1U << 21) - 1) * h - 1) % size;
    h ^= h >> 24;
    h = h * 265 % size;
    h ^= h >> 14;
    h = h * 21 % size;
    h ^= h >> 28;
    return h * ((1U << 31) + 1) % size;
}

static int make_entries(ref_read *r, entry *entries) {
    const int k = r->rules->k;
    int *starts = REF_ARRAY(r, int, r->length); /* of the known letters */
    int count = 0, known = 0, depth = 0;
    for (int at = 0; at < r->length; at++) {
        if (r->bases[at] == LETTER_N) {
            entries[count++] = (entry){.key = NO_KEY, .depth = depth = 0};
            continue;
        }
        starts[known++] = at;
        while (r->rules->is_compressed && at + 1 < r->length && r->bases[at + 1] == r->bases[at])
            at++;
        uint64_t kmer = 0, complement = 0;
        for (int i = 0; known >= k && i < k; i++) {
            kmer = kmer * 4 + r->bases[starts[known - k + i]];
            complement = complement * 4 + 3 - r->bases[starts[known - 1 - i]];
        }
        if (known >= k && kmer == complement)
            continue;
        entry *e = &entries[count++];
        *e = (entry){.key = NO_KEY, .position = at, .strand = complement < kmer, .depth = ++depth};
        if (depth >= k && at + 1 - starts[known - k] < 256)
            e->key = hash_of(e->strand ? complement : kmer, k) << 8 |
                     (uint64_t)(at + 1 - starts[known - k]);
    }
    return count;
}

static int least_of(const entry *entries, int last, int w) {
    int least = last;
    for (int i = last; i >= 0 && i > last - w; i--)
        least = entries[i].key < entries[least].key ? i : least;
    return least;
}

static void choose_others(entry *entries, int first, int last, int least) {
    for (int i = first; i <= last; i++)
        entries[i].is_minimizer |= i != least && entries[i].key == entries[least].key;
}

static void choose_minimizers(const chain_rules *rules, entry *entries, int count) {
    const int w = rules->w;
    if (count > 0)
        entries[least_of(entries, count - 1, w)].is_minimizer = true;
    for (int i = 1; i < count; i++) {
        const int earlier = least_of(entries, i - 1, w), least = least_of(entries, i, w);
        if (entries[i].depth >= w + rules->k && least != earlier) {
            entries[earlier].is_minimizer = true;
            if (entries[least].key > entries[earlier].key)
                choose_others(entries, i - w + 1, i, least);
        }
        if (entries[i].depth == w + rules->k - 1)
            choose_others(entries, i - w + 1, i - 1, earlier);
    }
}

static int keep_minimizers(entry *entries, int count) {
    int kept = 0;
    for (int i = 0; i < count; i++)
        if (entries[i].is_minimizer && entries[i].key != NO_KEY)
            entries[kept++] = entries[i];
    return kept;
}

static void leave_out_frequent(ref_read *r, entry *minimizers, int count) {
    keyed *sorted = REF_ARRAY(r, keyed, count);
    for (int i = 0; i < count; i++)
        sorted[i] = (keyed){minimizers[i].key, i};
    ref_sort(r, sorted, count);
    for (int begin = 0, end = 0; begin < count; begin = end) {
        while (end < count && sorted[end].key == sorted[begin].key)
            end++;
        if ((uint32_t)(end - begin) > r->rules->max_count &&
            (float)(end - begin) > (float)count * r->rules->max_share)
            for (int i = begin; i < end; i++)
                minimizers[sorted[i].index].is_minimizer = false;
    }
}

static int keep_seeds(const ref_read *r, entry *m, int count) {
    for (int i = 0; i < count; i++) {
        m[i].count = find_places(r->index, m[i].key >> 8, &m[i].places);
        m[i].is_tandem = (i > 0 && m[i - 1].key >> 8 == m[i].key >> 8) ||
                         (i + 1 < count && m[i + 1].key >> 8 == m[i].key >> 8);
        m[i].stays = m[i].count <= r->rules->max_count;
        m[i].is_minimizer = m[i].count > 0;
    }
    return keep_minimizers(m, count);
}

static void rescue(const ref_read *r, entry *seeds, int count) {
    for (int begin = 0, end = 0; begin < count; begin = ++end) {
        while (end < count && seeds[end].count > r->rules->max_count)
            end++;
        const int distance = (end < count ? seeds[end].position : r->length) -
                             (begin > 0 ? seeds[begin - 1].position : 0);
        const int64_t taken =
            min64((int64_t)((double)distance / r->rules->rescue_spacing + 0.499), 128);
        for (int i = begin; i < end; i++) {
            int ahead = 0;
            for (int j = begin; j < end && ahead < taken; j++)
                ahead +=
                    seeds[j].count < seeds[i].count || (seeds[j].count == seeds[i].count && j < i);
            seeds[i].stays =
                count == 1 || (ahead < taken && seeds[i].count <= r->rules->rescue_count);
        }
    }
}

/* False if the flags leave it out. */
static bool make_anchor(const ref_read *r, const entry *seed, uint64_t place, alnplug_anchor *out) {
    const uint32_t flags = r->rules->flags, target = (uint32_t)(place >> 32),
                   position = (uint32_t)place / 2;
    const int span = (int)(seed->key % 256);
    const bool is_reverse = (int)(place % 2) != seed->strand,
               is_own = flags & ALNPLUG_CHAIN_NO_DIAGONAL &&
                        r->index->targets[target].name_rank == r->name_rank &&
                        r->index->targets[target].length == (uint32_t)r->length;
    *out = (alnplug_anchor){
        position,
        target | (is_reverse ? ALNPLUG_ANCHOR_REVERSE : 0),
        (uint32_t)(is_reverse ? r->length - 2 + span - seed->position : seed->position),
        (uint8_t)span,
        (seed->is_tandem ? ALNPLUG_ANCHOR_TANDEM : 0) |
            (is_own && !is_reverse ? ALNPLUG_ANCHOR_SELF : 0),
        0};
    return !(flags & (is_reverse ? ALNPLUG_CHAIN_NO_REVERSE : ALNPLUG_CHAIN_NO_FORWARD)) &&
           !(is_own && position == (uint32_t)seed->position) &&
           !(flags & ALNPLUG_CHAIN_NO_DUAL && r->index->targets[target].name_rank < r->name_rank);
}

/* Without an array it only counts. */
static int64_t make_anchors(const ref_read *r, const entry *seeds, int count, alnplug_anchor *out) {
    int64_t made = 0;
    for (const entry *seed = seeds; seed < seeds + count && made <= CHAIN_MOST_ANCHORS; seed++)
        for (uint32_t i = 0; seed->stays && i < seed->count; i++) {
            alnplug_anchor anchor;
            const bool is_made = make_anchor(r, seed, seed->places[i], &anchor);
            made += is_made;
            if (is_made && out != NULL)
                *out++ = anchor;
        }
    return made;
}

static void list_seeds(ref_read *r, const entry *seeds, int count) {
    bool *is_repeat = REF_ARRAY(r, bool, r->length);
    r->seeds = REF_ARRAY(r, alnplug_minimizer, count);
    for (const entry *seed = seeds; seed < seeds + count; seed++) {
        const int span = (int)(seed->key % 256);
        if (seed->stays)
            r->seeds[r->result.seed_count++] =
                (alnplug_minimizer){(uint32_t)seed->position, (uint32_t)span};
        for (int back = 0; !seed->stays && back < span; back++)
            is_repeat[seed->position - back] = true;
    }
    for (int i = 0; i < r->length; i++)
        r->result.repeat_length += is_repeat[i];
}

void ref_find_anchors(ref_read *r) {
    const chain_rules *rules = r->rules;
    entry *entries = REF_ARRAY(r, entry, r->length);
    int count = make_entries(r, entries);
    choose_minimizers(rules, entries, count);
    count = keep_minimizers(entries, count);
    if (rules->max_count != 0 && rules->max_share != 0)
        leave_out_frequent(r, entries, count);
    count = keep_seeds(r, entries, keep_minimizers(entries, count));
    if (rules->rescue_spacing > 0 && rules->rescue_count > rules->max_count)
        rescue(r, entries, count);
    list_seeds(r, entries, count);
    const int64_t anchor_count = make_anchors(r, entries, count, NULL);
    if (anchor_count > CHAIN_MOST_ANCHORS) {
        r->result.outcome = CHAIN_TOO_LARGE;
        return;
    }
    r->anchors = REF_ARRAY(r, alnplug_anchor, anchor_count);
    r->result.anchor_count = (int32_t)make_anchors(r, entries, count, r->anchors);
}
