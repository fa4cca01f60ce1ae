#include "workload.h"

#include "check/random.h"

#include <math.h>

#define BASES "ACGT"
#define AMINO_ACIDS "ARNDCQEGHILKMFPSTWYV"

const workload_kind workload_kinds[] = {
    {"short", 4000000, ALNPLUG_LOCAL, 150, 150, 50, 50, 0.02, 0.002, 0, 0, 0, 0, false},
    {"mixed", 4000000, ALNPLUG_LOCAL, 30, 250, 0, 100, 0.02, 0.002, 0, 0, 0, 0, false},
    {"kilo", 400000, ALNPLUG_LOCAL, 1000, 1000, 100, 100, 0.05 / 3, 0.1 / 3, 0, 0, 0, 0, false},
    {"long", 30000, ALNPLUG_EXTEND, 10000, 10000, 0, 0, 0.1 / 3, 0.2 / 3, 500, 400, 0, 0, false},
    {"unrelated", 4000000, ALNPLUG_LOCAL, 150, 150, 50, 50, -1, 0, 0, 0, 0, 0, false},
    {"protein", 500, ALNPLUG_LOCAL, 50, 650, 0, 0, 0.3, 0.03, 0, 0, 5000, 0, true},
    {"genome", 500, ALNPLUG_LOCAL, 150, 150, 0, 0, 0.02, 0.002, 0, 0, 1, 4600000, false},
    {"huge", 1, ALNPLUG_GLOBAL, 100000, 100000, 0, 0, 0.05 / 3, 0.1 / 3, 0, 0, 0, 0, false},
    {NULL, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, false},
};

typedef struct maker {
    workload_kind kind;
    const twist *changes;
    rng random;
    char *queries, *targets;
    size_t query_bytes, target_bytes;
} maker;

static void write_random(maker *m, char *out, size_t length) {
    for (size_t i = 0; m->kind.is_protein && i < length; i++)
        out[i] = AMINO_ACIDS[rng_between(&m->random, 0, 19)];
    for (size_t i = 0; !m->kind.is_protein && i < length;)
        for (uint64_t bits = rng_next(&m->random), end = MIN(i + 32, length); i < end; bits >>= 2)
            out[i++] = BASES[bits & 3];
}

static double fraction(maker *m) {
    return ((double)(rng_next(&m->random) >> 11) + 0.5) / 0x1p53;
}

static alnplug_sequence add_target(maker *m, int length) {
    const alnplug_sequence s = {m->target_bytes, (uint32_t)length, 0};
    write_random(m, m->targets + s.offset, s.length);
    m->target_bytes += s.length;
    return s;
}

/* Copies the target from a random offset, with edits. Random letters fill what it lacks. */
static alnplug_sequence add_query(maker *m, alnplug_sequence target, int length) {
    const alnplug_sequence s = {m->query_bytes, (uint32_t)length, 0};
    const char *from = m->targets + target.offset +
                       rng_between(&m->random, 0, MAX((int)target.length - length, 0));
    const char *from_end = m->targets + target.offset + target.length;
    char *out = m->queries + s.offset, *end = out + length;
    const double rate = m->kind.substitutions + m->kind.indels;
    while (rate > 0 && out < end && from < from_end) {
        const ptrdiff_t drawn = (ptrdiff_t)(log(fraction(m)) / log1p(-rate)),
                        room = MIN(end - out, from_end - from);
        out = mempcpy(out, from, (size_t)MIN(drawn, room));
        if (drawn >= room)
            break;
        from += drawn;
        const double edit = fraction(m) * rate;
        if (edit < m->kind.indels / 2) {
            write_random(m, out++, 1);
        } else if (edit < m->kind.indels) {
            from++;
        } else {
            do
                write_random(m, out, 1);
            while (*out == *from);
            out++;
            from++;
        }
    }
    write_random(m, out, (size_t)(end - out));
    if (m->changes->n_percent > 0 && rng_between(&m->random, 1, 100) <= m->changes->n_percent)
        m->queries[s.offset + (uint64_t)rng_between(&m->random, 0, length - 1)] = 'N';
    m->query_bytes += s.length;
    return s;
}

static int query_length(maker *m) {
    return rng_between(&m->random, m->kind.shortest_query, m->kind.longest_query);
}

static void make_pairs(workload *w, maker *m) {
    alnplug_align_job *jobs = g_new(alnplug_align_job, w->batch.job_count);
    m->targets = g_malloc_n(w->batch.job_count,
                            (size_t)m->kind.longest_query + (size_t)m->kind.most_surplus);
    for (size_t i = 0; i < w->batch.job_count; i++) {
        const int length = query_length(m);
        const alnplug_sequence target = add_target(
            m, length + rng_between(&m->random, m->kind.least_surplus, m->kind.most_surplus));
        jobs[i] = (alnplug_align_job){.query = add_query(m, target, length),
                                      .target = target,
                                      .flags = m->kind.band > 0 ? ALNPLUG_BANDED : 0,
                                      .band_low = -m->kind.band,
                                      .band_high = m->kind.band};
        w->cells += (double)length * target.length;
    }
    w->batch.operation = ALNPLUG_ALIGN;
    w->batch.jobs = jobs;
    w->batch.job_stride = sizeof *jobs;
    w->pairs = (double)w->batch.job_count;
}

static void make_search(workload *w, maker *m) {
    const int count = m->kind.search_targets, strands = m->kind.is_protein ? 1 : 2;
    alnplug_sequence *targets = g_new0(alnplug_sequence, (size_t)count);
    m->targets =
        g_malloc_n((size_t)count, (size_t)MAX(m->kind.search_length, m->kind.longest_query));
    for (int i = 0; i < count; i++)
        targets[i] =
            add_target(m, m->kind.search_length > 0 ? m->kind.search_length : query_length(m));
    alnplug_search_job *jobs = g_new(alnplug_search_job, w->batch.job_count);
    for (size_t i = 0; i < w->batch.job_count; i++) {
        const alnplug_sequence source = targets[rng_between(&m->random, 0, count - 1)];
        jobs[i] = (alnplug_search_job){.query = add_query(m, source, query_length(m)),
                                       .target_count = (uint32_t)count,
                                       .strands = strands == 1 ? ALNPLUG_FORWARD
                                                               : ALNPLUG_FORWARD | ALNPLUG_REVERSE};
    }
    w->params.top = 1;
    w->params.targets = targets;
    w->params.target_count = (uint64_t)count;
    w->batch.operation = ALNPLUG_SEARCH;
    w->batch.jobs = jobs;
    w->batch.job_stride = sizeof *jobs;
    w->cells = (double)m->query_bytes * (double)m->target_bytes * strands;
    w->pairs = (double)w->batch.job_count * count * strands;
}

static void choose_scoring(workload *w, maker *m) {
    alnplug_scoring *s = &w->scoring;
    *s = alnplug_default_scoring();
    if (m->kind.is_protein && matrix_load("BLOSUM62", &w->matrix, NULL)) {
        s->alphabet = w->matrix.alphabet;
        s->matrix = w->matrix.scores;
        s->deletion.open = s->insertion.open = 11;
    }
    if (m->changes->has_two_pieces) {
        s->flags = ALNPLUG_TWO_PIECE;
        s->deletion2 = s->insertion2 = s->deletion;
        s->deletion = s->insertion = (alnplug_gap){s->deletion.open - 3, 2};
    }
    if (!m->changes->has_qualities)
        return;
    s->quality_count = sizeof w->quality_match;
    s->quality_match = w->quality_match;
    s->quality_mismatch = w->quality_mismatch;
    for (int phred = 0; phred < (int)s->quality_count; phred++) {
        w->quality_match[phred] = 1;
        w->quality_mismatch[phred] = (int8_t)(-1 - phred / 13);
    }
    uint8_t *qualities = g_malloc(m->query_bytes);
    for (size_t i = 0; i < m->query_bytes; i++)
        qualities[i] = (uint8_t)rng_between(&m->random, 2, 40);
    w->queries.qualities = qualities;
}

workload *workload_new(const workload_kind *kind, int pairs, const twist *changes) {
    workload *w = g_new0(workload, 1);
    maker m = {.kind = *kind, .changes = changes, .random = {1}};
    if (changes->length > 0)
        m.kind.shortest_query = m.kind.longest_query = changes->length;
    m.queries = g_malloc_n((size_t)pairs, (size_t)m.kind.longest_query);
    w->params = (alnplug_params){.size = sizeof w->params, .scoring = &w->scoring};
    w->batch = (alnplug_batch){.size = sizeof w->batch,
                               .params = &w->params,
                               .queries = &w->queries,
                               .targets = &w->targets,
                               .job_count = (uint64_t)pairs,
                               .hit_stride = sizeof(alnplug_hit)};
    if (kind->search_targets > 0)
        make_search(w, &m);
    else
        make_pairs(w, &m);
    w->queries =
        (alnplug_pool){.size = sizeof w->queries, .data = m.queries, .length = m.query_bytes};
    w->targets =
        (alnplug_pool){.size = sizeof w->targets, .data = m.targets, .length = m.target_bytes};
    choose_scoring(w, &m);
    return w;
}

void workload_free(workload *w) {
    g_free((void *)w->queries.data);
    g_free((void *)w->queries.qualities);
    g_free((void *)w->targets.data);
    g_free((void *)w->params.targets);
    g_free((void *)w->batch.jobs);
    g_free(w);
}
