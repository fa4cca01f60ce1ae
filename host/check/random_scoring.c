/* A random batch's scoring: usual, tiny, zero and extreme values, each often. */
#include "random_batch.h"

static int any_score(rng *random, int usual, int largest) {
    switch (rng_between(random, 0, 7)) {
    case 0:
        return 0;
    case 1:
        return usual < 0 ? -largest : largest;
    case 2:
        return rng_between(random, -largest, largest);
    default:
        return usual < 0 ? rng_between(random, -5, -1) : rng_between(random, 1, 4);
    }
}

static alnplug_gap any_gap(rng *random, int largest) {
    switch (rng_between(random, 0, 9)) {
    case 0:
        return (alnplug_gap){rng_between(random, 0, largest), rng_between(random, 0, largest)};
    case 1:
        return (alnplug_gap){rng_between(random, 0, largest / 100),
                             rng_between(random, 0, largest / 200)};
    case 2:
        return (alnplug_gap){rng_between(random, 0, 3), 0};
    case 3:
    case 4:
        return (alnplug_gap){0, rng_between(random, 1, 3)};
    default:
        return (alnplug_gap){rng_between(random, 1, 8), rng_between(random, 1, 3)};
    }
}

static void choose_matrix(random_batch *t, rng *random, int largest) {
    static const char *const alphabets[] = {"ARNDCQEGHILKMFPSTWYVBZX*", "acgtx", "XA",
                                            "ACDEFGHIKLMNPQRSTVWYBZJUO*01234X"};
    t->scoring.alphabet = alphabets[rng_between(random, 0, 3)];
    t->scoring.matrix = t->matrix;
    const size_t letters = strlen(t->scoring.alphabet);
    for (size_t i = 0; i < letters * letters; i++)
        t->matrix[i] =
            (int8_t)(i / letters == i % letters ? rng_between(random, 1, largest)
                                                : rng_between(random, -largest, largest / 4));
}

void random_scoring_choose(random_batch *t, rng *random, bool is_moderate) {
    alnplug_scoring *s = &t->scoring;
    *s = alnplug_default_scoring();
    const int largest = is_moderate || !rng_one_in(random, 3) ? 6 : 127;
    if (is_moderate) {
        s->match = rng_between(random, 1, 30) > 25 ? 20 : rng_between(random, 1, 2);
        s->insertion = (alnplug_gap){rng_between(random, 0, 6), rng_between(random, 1, 2)};
        if (rng_one_in(random, 2))
            s->deletion = s->insertion;
    } else if (!rng_one_in(random, 4)) {
        s->match = any_score(random, 1, largest);
        s->mismatch = any_score(random, -1, largest);
        s->ambiguous = any_score(random, -1, largest);
        s->deletion = any_gap(random, 32767);
        s->insertion = rng_one_in(random, 2) ? s->deletion : any_gap(random, 32767);
    }
    if (t->features & ALNPLUG_HAS_TWO_PIECE) {
        s->flags = ALNPLUG_TWO_PIECE;
        const alnplug_gap flatter = {s->deletion.open / 2 * 2 + rng_between(random, 0, 1),
                                     rng_between(random, 0, 1)};
        s->deletion2 = rng_one_in(random, 2)
                           ? (alnplug_gap){MIN(flatter.open + 6, 32767), flatter.extend}
                           : any_gap(random, is_moderate ? 50 : 32767);
        s->insertion2 =
            rng_one_in(random, 2) ? s->deletion2 : any_gap(random, is_moderate ? 50 : 32767);
    }
    if (t->features & ALNPLUG_HAS_MATRIX)
        choose_matrix(t, random, largest);
    if (t->features & ALNPLUG_HAS_QUALITIES) {
        s->quality_count = (uint32_t)rng_between(random, 1, (int)sizeof t->quality_match);
        s->quality_match = t->quality_match;
        s->quality_mismatch = t->quality_mismatch;
        for (uint32_t i = 0; i < s->quality_count; i++) {
            t->quality_match[i] = (int8_t)any_score(random, 1, largest);
            t->quality_mismatch[i] = (int8_t)any_score(random, -1, largest);
        }
    }
}

/* A gap of one to three symbols, or now and then of more, costs about `limit`. */
static alnplug_gap gap_near(rng *random, int limit) {
    const int slack = rng_one_in(random, 2) ? 8 : limit / 8,
              cost = limit + rng_between(random, -slack, slack),
              length = rng_between(random, 1, rng_one_in(random, 4) ? 30 : 3),
              extend = rng_between(random, 0, rng_one_in(random, 4) ? 3 : cost / length);
    return (alnplug_gap){CLAMP(cost - length * extend, 0, 32767), MIN(extend, 32767)};
}

void random_scoring_raise_gaps(random_batch *t, rng *random, int limit) {
    alnplug_scoring *s = &t->scoring;
    const bool is_second = s->flags & ALNPLUG_TWO_PIECE && !rng_one_in(random, 3);
    alnplug_gap *deletion = is_second ? &s->deletion2 : &s->deletion,
                *insertion = is_second ? &s->insertion2 : &s->insertion;
    const int sides = rng_between(random, 0, 5);
    const alnplug_gap dear = gap_near(random, limit);
    *deletion = sides != 0 ? dear : *deletion;
    *insertion = sides != 1 ? dear : *insertion;
    if (sides == 2 && dear.open + dear.extend <= 32767) /* the same first symbol, but no more */
        *(rng_one_in(random, 2) ? deletion : insertion) = (alnplug_gap){dear.open + dear.extend, 0};
}
