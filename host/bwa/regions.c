#include "regions.h"

#include "extend.h"

#include <glib.h>

/* The best seed of a short read's chain is nearly always extended, so all of those go out together.
 * In a long read the first region often explains them. */
#define LONGEST_GUESSED 1000
#define FEW_SEEDS 32

typedef struct finder {
    read_to_extend read;
    mem_alnreg_v regions;
    uint32_t *middles; /* for a quick look: the low bits of each region's middle in the text */
    uint32_t reach;    /* half of the longest region, rounded up */
} finder;

static int longest_gap(const mem_opt_t *o, int bases) {
    const int gain = bases * o->a,
              paid = MAX((gain - o->o_del) / o->e_del, (gain - o->o_ins) / o->e_ins) + 1;
    return MIN(MAX(paid, 1), 2 * o->w);
}

static span window_of(const read_to_extend *read, const chain *c) {
    span contig, reach = {INT64_MAX, 0};
    reference_contig(read->reference, c->seeds[0].position, &contig);
    for (const placed_seed *s = c->seeds; s < c->seeds + c->count; s++) {
        const int64_t first = s->position - s->begin;
        const int before = longest_gap(read->options, s->begin),
                  after = longest_gap(read->options, read->length - s->begin - s->length);
        reach =
            (span){MIN(reach.begin, first - before), MAX(reach.end, first + read->length + after)};
    }
    return (span){MAX(reach.begin, contig.begin), MIN(reach.end, contig.end)};
}

static bool lies_in(const placed_seed *s, const mem_alnreg_t *r) {
    return s->position >= r->rb && s->position + s->length <= r->re && s->begin >= r->qb &&
           s->begin + s->length <= r->qe;
}

static bool is_near(const mem_opt_t *o, const mem_alnreg_t *r, int in_read, int in_text) {
    const int gap = longest_gap(o, MIN(in_read, in_text));
    return ABS(in_read - in_text) < MIN(gap, r->w);
}

static bool explains(const finder *f, const mem_alnreg_t *r, const placed_seed *s) {
    const mem_opt_t *o = f->read.options;
    return lies_in(s, r) && !(s->length - r->seedlen0 > .1 * f->read.length) &&
           (is_near(o, r, s->begin - r->qb, (int)(s->position - r->rb)) ||
            is_near(o, r, r->qe - s->begin - s->length, (int)(r->re - s->position - s->length)));
}

/* The latest region is the likeliest. A loop that compiles to vectors rules out all the others, as
 * a rule. */
static bool is_explained(const finder *f, const placed_seed *s) {
    const size_t count = f->regions.n;
    if (count == 0 || explains(f, &f->regions.a[count - 1], s))
        return count > 0;
    const uint32_t shifted = (uint32_t)s->position + f->reach, most = 2 * f->reach;
    uint32_t is_any_near = 0;
    for (size_t i = 0; i < count; i++)
        is_any_near |= shifted - f->middles[i] <= most;
    for (size_t i = 0; is_any_near && i < count; i++)
        if (explains(f, &f->regions.a[i], s))
            return true;
    return false;
}

static bool rivals(const placed_seed *other, const placed_seed *s) {
    const int past_other = s->begin + s->length - other->begin,
              past_own = other->begin + other->length - s->begin;
    return other->length >= s->length * .95 &&
           other->position - other->begin != s->position - s->begin &&
           ((s->begin <= other->begin && past_other >= s->length / 4) ||
            (other->begin <= s->begin && past_own >= s->length / 4));
}

static void add_region(finder *f, const chain *c, const extension *e) {
    mem_alnreg_v *all = &f->regions;
    if (all->n == all->m) {
        all->m *= 2;
        all->a = g_renew(mem_alnreg_t, all->a, all->m);
        f->middles = g_renew(uint32_t, f->middles, all->m);
    }
    mem_alnreg_t *r = &all->a[all->n];
    *r = e->region;
    r->rid = c->contig;
    r->seedlen0 = e->seed->length;
    r->frac_rep = c->repeat_share;
    for (const placed_seed *s = c->seeds; s < c->seeds + c->count; s++)
        r->seedcov += lies_in(s, r) ? s->length : 0;
    f->middles[all->n++] = (uint32_t)((r->rb + r->re) / 2);
    f->reach = MAX(f->reach, (uint32_t)(r->re - r->rb) / 2 + 1);
}

static const placed_seed *best_seed(const chain *c) {
    const placed_seed *best = c->seeds;
    for (const placed_seed *s = c->seeds; s < c->seeds + c->count; s++)
        best = s->score >= best->score ? s : best;
    return best;
}

/* A key has a seed's score above its number. */
static void write_sorted_keys(const chain *c, uint64_t *keys) {
    for (int i = 0; i < c->count; i++) {
        const uint64_t key = (uint64_t)c->seeds[i].score << 32 | (uint32_t)i;
        int to = i;
        for (; c->count <= FEW_SEEDS && to > 0 && keys[to - 1] > key; to--)
            keys[to] = keys[to - 1];
        keys[to] = key;
    }
    if (c->count > FEW_SEEDS)
        ks_introsort_64((size_t)c->count, keys);
}

/* `best` has the chain's window and best seed, and if it `is_done` the region too. */
static void extend_chain(finder *f, const chain *c, const extension *best, bool is_done) {
    uint64_t few[FEW_SEEDS], *keys = c->count > FEW_SEEDS ? g_new(uint64_t, (gsize)c->count) : few;
    write_sorted_keys(c, keys);
    int extended = c->count; /* those keys move to the end */
    for (int i = c->count - 1; i >= 0; i--) {
        const placed_seed *s = &c->seeds[(uint32_t)keys[i]];
        bool is_wanted = !is_explained(f, s);
        for (int k = extended; !is_wanted && k < c->count; k++)
            is_wanted = rivals(&c->seeds[(uint32_t)keys[k]], s);
        if (!is_wanted)
            continue;
        keys[--extended] = keys[i];
        if (is_done && s == best->seed) {
            add_region(f, c, best);
        } else {
            extension own = {.seed = s, .window = best->window};
            extend_all(&f->read, &own, 1);
            add_region(f, c, &own);
        }
    }
    if (keys != few)
        g_free(keys);
}

static void extend_chains(finder *f, chain_list list) {
    const int length = f->read.length;
    g_autofree extension *best = g_malloc(list.count * sizeof *best + (size_t)length);
    uint8_t *reversed = (uint8_t *)(best + list.count);
    const uint8_t *letters = f->read.letters;
    for (int i = 0; i < length; i++)
        reversed[i] = letters[length - 1 - i];
    f->read.reversed = reversed;
    for (size_t i = 0; i < list.count; i++) {
        best[i].seed = best_seed(&list.chains[i]);
        best[i].window = window_of(&f->read, &list.chains[i]);
    }
    const bool guesses = length <= LONGEST_GUESSED;
    extend_all(&f->read, best, guesses ? list.count : 0);
    for (size_t i = 0; i < list.count; i++)
        extend_chain(f, &list.chains[i], &best[i], guesses);
}

mem_alnreg_v regions_of(const mem_opt_t *o, const reference *r, uint8_t *read, int length,
                        chain_list chains, bool takes_shortcuts) {
    const bwaidx_t *index = r->index;
    mem_flt_chained_seeds(o, index->bns, index->pac, length, read, (int)chains.count,
                          chains.chains);
    size_t count = 0;
    for (size_t i = 0; i < chains.count; i++)
        if (chains.chains[i].count > 0)
            chains.chains[count++] = chains.chains[i];
    if (count == 0)
        return (mem_alnreg_v){0};
    finder f = {{o, r, read, NULL, length, takes_shortcuts},
                {0, count, g_new(mem_alnreg_t, count)},
                g_new(uint32_t, count),
                0};
    extend_chains(&f, (chain_list){count, count, chains.chains});
    g_free(f.middles);
    mem_alnreg_v *all = &f.regions;
    all->n = (size_t)mem_sort_dedup_patch(o, index->bns, index->pac, read, (int)all->n, all->a);
    for (size_t i = 0; i < all->n; i++)
        all->a[i].is_alt = index->bns->anns[all->a[i].rid].is_alt != 0;
    return *all;
}
