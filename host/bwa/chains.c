#include "chains.h"

#include "chain_filter.h"

#include <glib.h>

/* Which of two chains with one beginning a seed meets, and their order, follow from the shape of
 * BWA's B-tree. So this is its own tree, with smaller keys and the same 9 of them to a node. A node
 * holds them at odd addresses. */
typedef struct __attribute__((packed)) tree_key {
    int64_t position;
    int draft;
} tree_key;

#define NODE_BYTES (4 + sizeof(void *) + 10 * (sizeof(void *) + sizeof(tree_key)))
#define COMPARE_KEYS(a, b) (((a).position > (b).position) - ((a).position < (b).position))
BWA_CODE_BEGIN
KBTREE_INIT(drafts, tree_key, COMPARE_KEYS) // NOLINT
BWA_CODE_END

typedef struct linked_seed {
    placed_seed seed;
    int previous; /* in its chain */
} linked_seed;

/* How many bases some stretches cover, if each counts only past the end of those before. */
typedef struct cover {
    int64_t end;
    int bases;
} cover;

typedef struct draft {
    int64_t position;
    int begin, contig;
    int last, count; /* of its seeds */
    cover in_read, in_text;
} draft;

typedef struct chainer {
    const mem_opt_t *options;
    const reference *reference;
    kbtree_t(drafts) * tree;
    linked_seed *seeds;
    draft *drafts;
    int seed_count, draft_count;
} chainer;

static void cover_add(cover *c, int64_t begin, int64_t end) {
    c->bases += (int)MAX(end - MAX(begin, c->end), 0);
    c->end = MAX(c->end, end);
}

static void append(chainer *c, draft *d, placed_seed seed) {
    c->seeds[c->seed_count] = (linked_seed){seed, d->last};
    d->last = c->seed_count++;
    d->count++;
    cover_add(&d->in_read, seed.begin, seed.begin + seed.length);
    cover_add(&d->in_text, seed.position, seed.position + seed.length);
}

static bool lies_inside(placed_seed seed, const draft *d, placed_seed last) {
    return seed.begin >= d->begin && seed.begin + seed.length <= last.begin + last.length &&
           seed.position + seed.length <= last.position + last.length;
}

static bool follows(const chainer *c, placed_seed seed, placed_seed last) {
    const int64_t in_read = seed.begin - last.begin, in_text = seed.position - last.position,
                  strand = c->reference->length;
    return (seed.position < strand) == (last.position < strand) && in_text >= 0 &&
           ABS(in_read - in_text) <= c->options->w &&
           MAX(in_read, in_text) - last.length < c->options->max_chain_gap;
}

static void place(chainer *c, placed_seed seed) {
    span bounds;
    const int contig = reference_contig(c->reference, seed.position, &bounds);
    if (seed.position + seed.length > bounds.end)
        return;
    const tree_key key = {seed.position, c->draft_count};
    tree_key *before = NULL, *after;
    if (c->draft_count > 0)
        kb_intervalp(drafts, c->tree, &key, &before, &after);
    draft *d = before != NULL ? &c->drafts[before->draft] : NULL;
    const bool is_near = d != NULL && d->contig == contig;
    if (is_near && lies_inside(seed, d, c->seeds[d->last].seed))
        return;
    if (!is_near || !follows(c, seed, c->seeds[d->last].seed)) {
        d = &c->drafts[c->draft_count++];
        *d = (draft){.position = seed.position, .begin = seed.begin, .contig = contig};
        kb_putp(drafts, c->tree, &key);
    }
    append(c, d, seed);
}

static bool place_all(chainer *c, const alnplug_bwa_seed_hit *hit) {
    const uint64_t *position = hit->positions;
    for (const alnplug_seed *s = hit->seeds; s < hit->seeds + hit->seed_count; s++) {
        const int length = (int)(s->end - s->begin);
        for (uint64_t i = MIN(s->count, (uint64_t)c->options->max_occ); i > 0; i--, position++) {
            if (*position + (uint64_t)length > 2 * (uint64_t)c->reference->length)
                return false;
            place(c, (placed_seed){(int64_t)*position, (int32_t)s->begin, length, length});
        }
    }
    return true;
}

/* Of the read, under seeds with more than -c occurrences. */
static float repeat_share(const mem_opt_t *o, const alnplug_bwa_seed_hit *hit, int read_length) {
    cover repeats = {0};
    for (const alnplug_seed *s = hit->seeds; s < hit->seeds + hit->seed_count; s++)
        if (s->count > (uint64_t)o->max_occ)
            cover_add(&repeats, s->begin, s->end);
    return (float)repeats.bases / (float)read_length;
}

static weighed_chain weigh(const chainer *c, int number) {
    const draft *d = &c->drafts[number];
    const placed_seed *last = &c->seeds[d->last].seed;
    return (weighed_chain){.weight = MIN(d->in_read.bases, d->in_text.bases),
                           .number = number,
                           .begin = d->begin,
                           .end = last->begin + last->length,
                           .is_alt = c->reference->index->bns->anns[d->contig].is_alt != 0};
}

/* Frees the nodes as it goes. */
// NOLINTNEXTLINE(misc-no-recursion): a tree is a few nodes deep
static weighed_chain *weigh_in_order(const chainer *c, const kbnode_t *node, weighed_chain *out) {
    for (int i = 0; i <= node->n; i++) {
        if (node->is_internal) {
            kbnode_t *child;
            memcpy(&child, (const char *)node + c->tree->off_ptr + (size_t)i * sizeof(void *),
                   sizeof(void *));
            out = weigh_in_order(c, child, out);
        }
        if (i < node->n)
            *out++ = weigh(c, __KB_KEY(tree_key, node)[i].draft);
    }
    free((void *)node);
    return out;
}

static chain_list write_out(const chainer *c, const weighed_chain *kept, size_t count,
                            float share) {
    size_t seed_count = 0;
    for (size_t i = 0; i < count; i++)
        seed_count += (size_t)c->drafts[kept[i].number].count;
    chain *chains = g_malloc(count * sizeof *chains + seed_count * sizeof(placed_seed) + 1);
    placed_seed *seeds = (placed_seed *)(chains + count);
    for (size_t i = 0; i < count; i++) {
        const draft *d = &c->drafts[kept[i].number];
        chains[i] = (chain){.count = d->count,
                            .contig = d->contig,
                            .repeat_share = share,
                            .position = d->position,
                            .seeds = seeds};
        // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.Assign): append() has set them
        for (int k = d->count, at = d->last; k-- > 0; at = c->seeds[at].previous)
            seeds[k] = c->seeds[at].seed;
        seeds += d->count;
        reference_prefetch(c->reference, d->position);
    }
    return (chain_list){count, count, chains};
}

bool chains_of(const mem_opt_t *o, const reference *r, const alnplug_bwa_seed_hit *hit,
               int read_length, chain_list *out) {
    *out = (chain_list){0};
    const size_t most = hit->position_count;
    if (most == 0)
        return true;
    g_autofree linked_seed *seeds =
        g_malloc(most * (sizeof(linked_seed) + sizeof(draft) + sizeof(weighed_chain)));
    chainer c = {o, r, kb_init(drafts, NODE_BYTES), seeds, (draft *)(seeds + most), 0, 0};
    const bool is_sound = place_all(&c, hit);
    weighed_chain *weighed = (weighed_chain *)(c.drafts + most);
    const size_t count = (size_t)(weigh_in_order(&c, c.tree->root, weighed) - weighed);
    free(c.tree);
    if (is_sound)
        *out = write_out(&c, weighed, chains_filter(o, weighed, count),
                         repeat_share(o, hit, read_length));
    return is_sound;
}
