/* The visit of a scan, for scan.h. Most end after a few anchors. In a repeat they pass thousands,
 * of which few can link, so those are scored a vector at a time. */
#ifndef MINIMAP2_CHAIN_CPU_VISIT_H
#define MINIMAP2_CHAIN_CPU_VISIT_H

#define BITS 32
#include "cpu/vector.h"
#include "gpu/minimap2_chain/scan.h"

#define FIRST_ANCHORS 4 /* that are visited one by one */

typedef int32_t ints __attribute__((vector_size(sizeof(vector))));
typedef float floats __attribute__((vector_size(sizeof(vector))));

/* The scan has no other use for `spare`, which gets a column for each of three fields. */
enum { COLUMN_TARGET, COLUMN_READ, COLUMN_SPAN };

DEVICE int *column(const work *w, int number) {
    return (int *)w->spare + (ptrdiff_t)number * w->result.anchor_count;
}

DEVICE void prepare_scan(const work *w) {
    int *restrict target = column(w, COLUMN_TARGET), *restrict read = column(w, COLUMN_READ),
                  *restrict span = column(w, COLUMN_SPAN);
    for (int i = 0, count = w->result.anchor_count; i < count; i++) {
        target[i] = target_position(w->anchors[i]);
        read[i] = read_position(w->anchors[i]);
        span[i] = span_of(w->anchors[i]);
    }
}

/* link_score(), for lanes that can link. */
DEVICE vector link_scores(const chain_rules *rules, vector target, vector read, vector shift,
                          vector span, bool is_spliced) {
    const vector step = minimum(target, read);
    const ints bits = (ints) __builtin_convertvector((ints)shift + 1, floats),
               has_shift = (ints)shift != 0;
    const floats m = (floats)((bits & 0x7fffff) | 0x3f800000),
                 rough = __builtin_convertvector((bits >> 23) - 128, floats) +
                         ((-0.34484843F * m + 2.02466578F) * m - 0.67487759F),
                 log = (floats)((ints)rough & has_shift),
                 linear = rules->gap_cost * __builtin_convertvector((ints)shift, floats) +
                          rules->skip_cost * __builtin_convertvector((ints)step, floats);
    vector cost = (vector) __builtin_convertvector(linear + 0.5F * log, ints);
    if (is_spliced)
        cost = pick(greater(target, read),
                    minimum((vector) __builtin_convertvector(linear, ints),
                            (vector) __builtin_convertvector(log, ints)),
                    cost);
    return subtract(minimum(step, span),
                    (vector)((ints)cost & (has_shift | ((ints)step > (ints)span))));
}

/* Returns a bit for each anchor from `low` on that can link, and gives their offers. */
DEVICE uint32_t offers_of(const work *w, const chain_pass *pass, item own, int low, lanes *offers) {
    const vector target =
                     subtract(splat(target_position(own)), load(column(w, COLUMN_TARGET) + low)),
                 read = subtract(splat(read_position(own)), load(column(w, COLUMN_READ) + low)),
                 shift = subtract(maximum(target, read), minimum(target, read));
    const mask links =
        unless(greater(minimum(target, read), splat(0)),
               either(greater(read, splat(pass->read_reach)), greater(shift, splat(pass->band))));
    if (any(links))
        offers->all =
            add(load(w->score + low),
                link_scores(w->rules, target, keep(links, read), keep(links, shift),
                            load(column(w, COLUMN_SPAN) + low), pass->method == PASS_SPLICED_SCAN));
    return bits_of(links);
}

DEVICE int visit(work *w, const chain_pass *pass, item own, int first, int last, choice *best) {
    for (int j = last, skips = 0; j >= first;) {
        if (best->score >= w->peak[j])
            return 0;
        const int low = j + 1 - LANES;
        if (j > last - FIRST_ANCHORS || low < first) {
            const int offer = offer_of(w, pass, j, own);
            if (offer != NO_SCORE && !visit_one(w, best, &skips, j, offer))
                return j;
            j--;
            continue;
        }
        lanes offers = {0};
        for (uint32_t left = offers_of(w, pass, own, low, &offers); left != 0;) {
            const int lane = highest_bit(left);
            if (!visit_one(w, best, &skips, low + lane, offers.each[lane]))
                return low + lane;
            left ^= 1U << lane;
        }
        j = low - 1;
    }
    return first - 1;
}

#endif
