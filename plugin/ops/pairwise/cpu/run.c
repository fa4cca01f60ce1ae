#include "run.h"

#include "runtime/message.h"
#include "screen.h"
#include "segments.h"
#include "tiers.h"
#include "trace.h"

#include <stdlib.h>
#include <string.h>

#define MOST_KEPT_BYTES ((int64_t)8 << 20)

/* No H exceeds a match at every step, nor falls below one insertion and one deletion, which a band
 * might rule out.  */
static int safe_bytes(const pairwise_request *r, const pair *p) {
    const scheme *s = &r->scheme;
    const int64_t highest = p->initial_score + s->best * min64(p->columns, p->rows),
                  dearest = s->most_open + s->most_extend;
    if (dearest > DEAREST_16 || highest > INT16_MAX)
        return 4;
    if (r->mode == ALNPLUG_LOCAL)
        return highest <= UINT8_MAX && dearest <= INT8_MAX ? 1 : 2;
    const int64_t gaps =
        gap_cost(s->insertion, p->columns) +
        (r->free_ends & ALNPLUG_FREE_TARGET_BEGIN ? 0 : gap_cost(s->deletion, p->rows));
    const bool is_banded = p->band_low > -NO_BAND || p->band_high < NO_BAND;
    return !is_banded && p->initial_score - gaps > NEVER_16 ? 2 : 4;
}

static reading reading_of(alnplug_sequence s) {
    return s.flags & ALNPLUG_REVERSED ? (reading){s.offset + s.length - 1, -1}
                                      : (reading){s.offset, 1};
}

static pair make_pair(const pairwise_request *r, const job *j, uint64_t index,
                      uint32_t target_index, bool is_reverse) {
    const alnplug_sequence target = r->is_search ? r->target_list[target_index] : j->target;
    alnplug_sequence query = j->query;
    query.flags ^= is_reverse ? ALNPLUG_REVERSED | ALNPLUG_COMPLEMENTED : 0;
    pair p = {.query = reading_of(query),
              .target = reading_of(target),
              .complement = (query.flags ^ target.flags) & ALNPLUG_COMPLEMENTED ? 3 : 0,
              .columns = (int)query.length,
              .rows = (int)target.length,
              .band_low = j->band_low,
              .band_high = j->band_high,
              .initial_score = j->initial_score,
              .min_score = j->min_score,
              .job = index,
              .target_index = target_index,
              .is_reverse = is_reverse,
              .best.score = NEVER,
              .full.score = NEVER};
    if (r->mode == ALNPLUG_LOCAL || (r->mode == ALNPLUG_EXTEND && is_in_band(&p, 0, 0)))
        p.best.score = p.initial_score;
    p.bytes = safe_bytes(r, &p);
    return p;
}

static alnplug_hit hit_of(const pairwise_request *r, const pair *p) {
    const bool has_full = p->full.score > -ALNPLUG_SCORE_LIMIT;
    const cell end = has_full && p->full.score + r->end_bonus > p->best.score ? p->full : p->best;
    if (end.score <= -ALNPLUG_SCORE_LIMIT || end.score < p->min_score)
        return (alnplug_hit){.status = ALNPLUG_NO_HIT};
    alnplug_hit hit = {.score = end.score,
                       .query_end = (uint32_t)end.column,
                       .target_end = (uint32_t)end.row,
                       .target = p->target_index,
                       .flags = (p->is_reverse ? ALNPLUG_HIT_REVERSE : 0U) |
                                (p->is_dropped ? ALNPLUG_HIT_DROPPED : 0U) |
                                (has_full ? ALNPLUG_HIT_FULL : 0U)};
    if (r->mode == ALNPLUG_EXTEND) {
        hit.best_score = p->best.score;
        hit.best_query_end = (uint32_t)p->best.column;
        hit.best_target_end = (uint32_t)p->best.row;
        hit.full_score = has_full ? p->full.score : 0;
        hit.full_target_end = has_full ? (uint32_t)p->full.row : 0;
    }
    return hit;
}

static alnplug_status keep_cigar(task *t, bool is_traced, alnplug_hit *hit,
                                 alnplug_message *message) {
    if (!is_traced)
        return FAIL_MEMORY(message, "a traceback");
    return task_keep(t, &hit->cigar, hit->cigar_count, message);
}

static alnplug_hit *search_hit(const pairwise_request *r, uint64_t index, uint32_t rank) {
    return (alnplug_hit *)(r->base.hits + (index * r->top + rank) * r->base.hit_stride);
}

/* A search keeps its best hits so far in the host's array, as a heap with the worst first. */
static void rank_hit(const pairwise_request *r, uint64_t index, const alnplug_hit *hit) {
    if (!hit_precedes(hit, search_hit(r, index, 0)))
        return;
    uint32_t place = 0;
    for (uint32_t child; (child = 2 * place + 1) < r->top; place = child) {
        child += child + 1 < r->top &&
                 hit_precedes(search_hit(r, index, child), search_hit(r, index, child + 1));
        if (!hit_precedes(hit, search_hit(r, index, child)))
            break;
        *search_hit(r, index, place) = *search_hit(r, index, child);
    }
    *search_hit(r, index, place) = *hit;
}

static alnplug_status report_group(pair_work *w, task *t, const group *g,
                                   alnplug_message *message) {
    const pairwise_request *r = w->request;
    for (int lane = 0; lane < g->count; lane++) {
        const pair *p = g->pairs[lane];
        alnplug_hit hit = hit_of(r, p);
        if (r->is_search) {
            rank_hit(r, p->job, &hit);
            continue;
        }
        if (r->wants_cigar && hit.status == ALNPLUG_OK)
            TRY(keep_cigar(t, trace(w, g, lane, p, &hit), &hit, message));
        hit_write(r, p->job, 0, &hit);
    }
    return ALNPLUG_OK;
}

/* A pair in each lane, if the pairs from `first` on fill enough of them, and else a wave. */
static group choose_group(const pair_work *w, size_t first) {
    const pairwise_request *r = w->request;
    pair **pairs = (pair **)w->order + first;
    group across = {.pairs = pairs,
                    .keeps_columns = r->wants_cigar && !r->is_search,
                    .finds_ends = true},
          wave = across;
    wave.is_wave = true;
    wave.count = 1;
    const int most = (int)min64(lanes_for(w, pairs[0]->bytes), (int64_t)(w->pair_count - first));
    while (across.count < most && pairs[across.count]->bytes == pairs[0]->bytes &&
           pairs[across.count]->rows <= most_group_rows(w))
        across.count++;
    if (across.count > 1) {
        group_lay_out(w, &across);
        double as_waves = 0;
        const double cost = group_cost(w, &across);
        for (wave.pairs = pairs; wave.pairs < pairs + across.count && as_waves < cost;
             wave.pairs++) {
            group_lay_out(w, &wave);
            as_waves += group_cost(w, &wave);
        }
        across.keeps_columns &=
            group_kept_bytes(w, &across) <= min64(MOST_KEPT_BYTES, w->budget / 2);
        if (as_waves >= cost)
            return across;
    }
    wave.pairs = pairs;
    group_lay_out(w, &wave);
    if (wave.tier_rows < wave.rows ||
        (wave.rows > 2L * wave.columns && group_kept_bytes(w, &wave) > MOST_KEPT_BYTES)) {
        wave.keeps_columns = false;
        group_lay_out(w, &wave);
    }
    return wave;
}

static int by_size(const void *a, const void *b) {
    const pair *x = *(pair *const *)a, *y = *(pair *const *)b;
    if (x->bytes != y->bytes)
        return x->bytes - y->bytes;
    if (x->columns / 16 != y->columns / 16)
        return y->columns - x->columns;
    return y->rows - x->rows;
}

static alnplug_status run_pairs(pair_work *w, task *t, alnplug_message *message) {
    bool is_sorted = true;
    for (size_t i = 0; i < w->pair_count; i++) {
        w->order[i] = &w->pairs[i];
        is_sorted &= i == 0 || by_size(&w->order[i - 1], &w->order[i]) <= 0;
    }
    if (!is_sorted)
        qsort(w->order, w->pair_count, sizeof(pair *), by_size);
    for (size_t first = 0; first < w->pair_count;) {
        group g = choose_group(w, first);
        const bool is_split = g.is_wave && segments_pay(w, &g);
        g.keeps_columns &= !is_split;
        if (!(is_split ? segments_forward(w, g.pairs[0]) : group_score(w, &g)))
            return FAIL_MEMORY(message, "an alignment");
        TRY(report_group(w, t, &g, message));
        first += (size_t)g.count;
    }
    w->pair_count = 0;
    return ALNPLUG_OK;
}

static alnplug_status add_pair(pair_work *w, task *t, pair p, alnplug_message *message) {
    w->pairs[w->pair_count++] = p;
    return w->pair_count == PAIRS_AT_ONCE ? run_pairs(w, t, message) : ALNPLUG_OK;
}

static alnplug_status add_job(pair_work *w, task *t, uint64_t index, alnplug_message *message) {
    const pairwise_request *r = w->request;
    job j;
    const alnplug_status refusal = job_read(r, index, &j, NULL);
    if (refusal != ALNPLUG_OK) {
        task_refuse(t, index, refusal);
        return ALNPLUG_OK;
    }
    if (!r->is_search)
        return add_pair(w, t, make_pair(r, &j, index, 0, false), message);
    hits_fill(r, index, 0, ALNPLUG_NO_HIT);
    const uint8_t *is_wanted = screen_targets(r, &j, w->isa, w->screen);
    for (uint32_t target = j.first_target; target < j.first_target + j.target_count; target++)
        for (uint32_t strand = ALNPLUG_FORWARD; strand <= ALNPLUG_REVERSE; strand++)
            if (j.strands & strand && (is_wanted == NULL || is_wanted[target - j.first_target]))
                TRY(add_pair(w, t, make_pair(r, &j, index, target, strand == ALNPLUG_REVERSE),
                             message));
    return ALNPLUG_OK;
}

static alnplug_status trace_search(pair_work *w, task *t, uint64_t index,
                                   alnplug_message *message) {
    const pairwise_request *r = w->request;
    job j;
    if (job_read(r, index, &j, NULL) != ALNPLUG_OK)
        return ALNPLUG_OK;
    for (uint32_t rank = 0; rank < r->top && search_hit(r, index, rank)->status == ALNPLUG_OK;
         rank++) {
        alnplug_hit *hit = search_hit(r, index, rank);
        const pair p = make_pair(r, &j, index, hit->target, hit->flags & ALNPLUG_HIT_REVERSE);
        TRY(keep_cigar(t, trace(w, NULL, 0, &p, hit), hit, message));
    }
    return ALNPLUG_OK;
}

#define SWEEPERS_OF(isa, ...) {SWEEPERS(isa)},

static pair_work *work_in(workspace *memory) {
    static sweeper *const sweepers[][3] = { ISAS(SWEEPERS_OF) };
    buffer *buffers = memory->buffers;
    pair_work *w = buffer_reserve(buffers++, sizeof *w);
    if (w == NULL)
        return NULL;
    w->sweepers = sweepers[memory->isa->number];
    w->vector_bytes = memory->isa->vector_bytes;
    w->budget = memory->budget;
    w->letters = buffers++;
    w->columns = buffers++;
    w->stripes = buffers++;
    w->tops = buffers++;
    w->history = buffers++;
    w->screen = buffers++;
    w->isa = memory->isa;
    w->cigar = buffers;
    w->sweep = (sweep){.lookup = &w->lookup};
    return w;
}

alnplug_status pairwise_run_range(workspace *memory, task *t, uint64_t begin, uint64_t end,
                                  alnplug_message *message) {
    pair_work *w = work_in(memory);
    if (w == NULL)
        return FAIL_MEMORY(message, "a workspace");
    w->request = pairwise_of(t);
    w->pair_count = 0;
    for (uint64_t index = begin; index < end; index++)
        TRY(add_job(w, t, index, message));
    TRY(run_pairs(w, t, message));
    for (uint64_t index = begin; w->request->is_search && index < end; index++) {
        qsort(search_hit(w->request, index, 0), w->request->top, w->request->base.hit_stride,
              hit_order);
        if (w->request->wants_cigar)
            TRY(trace_search(w, t, index, message));
    }
    return ALNPLUG_OK;
}
