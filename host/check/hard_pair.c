#include "hard_pair.h"

#define N 4

static uint8_t any_letter(rng *random) {
    return (uint8_t)rng_between(random, 0, 3);
}

/* Stretches of random letters, tandem repeats, and copies of what came before. */
static void make_target(rng *random, hard_pair *p) {
    const int repeats = rng_between(random, 0, 3), n_rate = rng_one_in(random, 5) ? 30 : 1 << 30;
    for (int at = 0; at < p->target_length;) {
        const int period = at == 0 || rng_between(random, 1, 4) > repeats
                               ? 0
                               : rng_between(random, 1, at > 6 && !rng_one_in(random, 4) ? 6 : at);
        for (int left = rng_between(random, 1, 70); left > 0 && at < p->target_length; left--, at++)
            p->target[at] = rng_one_in(random, n_rate) ? N
                            : period > 0               ? p->target[at - period]
                                                       : any_letter(random);
    }
}

static void append(hard_pair *p, uint8_t letter) {
    if (p->query_length < HARD_PAIR_ROOM)
        p->query[p->query_length++] = letter;
}

static void make_query(rng *random, int gap, hard_pair *p) {
    static const int edit_rates[] = {3, 8, 20, 100};
    const int rate = edit_rates[rng_between(random, 0, 3)];
    const int unrelated_from =
        rng_one_in(random, 4) ? rng_between(random, 0, p->target_length) : 1 << 30;
    const int end =
        rng_one_in(random, 4) ? rng_between(random, 0, p->target_length) : p->target_length;
    p->query_length = 0;
    for (int at = 0; at < end;) {
        const bool is_long = rng_one_in(random, p->target_length + 20);
        if (!is_long && !rng_one_in(random, rate)) {
            append(p, at >= unrelated_from ? any_letter(random) : p->target[at]);
            at++;
            continue;
        }
        const int length = is_long ? rng_between(random, gap > 3 ? gap - 3 : 1, gap + 18) : 1;
        const int kind = rng_between(random, is_long, 2); /* substitution, insertion, deletion */
        for (int i = 0; kind < 2 && i < length; i++)
            append(p, rng_one_in(random, 50) ? N : any_letter(random));
        at += kind != 1 ? length : 0;
    }
    if (p->query_length == 0)
        append(p, any_letter(random));
}

void hard_pair_make(rng *random, int longest, int gap, hard_pair *out) {
    out->target_length =
        rng_between(random, 1, rng_one_in(random, 6) && longest > 40 ? 40 : longest);
    make_target(random, out);
    make_query(random, gap, out);
    if (rng_one_in(random, 8))
        out->target_length = rng_between(random, 1, out->target_length);
}

void simple_matrix(int match, int mismatch, int transition, int ambiguous, int8_t *matrix) {
    for (int t = 0; t <= N; t++)
        for (int q = 0; q <= N; q++)
            *matrix++ = (int8_t)(t == N || q == N ? ambiguous
                                 : t == q         ? match
                                 : (t ^ q) == 2   ? transition
                                                  : mismatch);
}
