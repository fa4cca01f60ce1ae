#include "spec.h"

#include "job.h"
#include "runtime/message.h"
#include "runtime/sized.h"
#include "runtime/util.h"

#include <stdio.h>

#define FREE_ENDS                                                                                  \
    (ALNPLUG_FREE_QUERY_BEGIN | ALNPLUG_FREE_QUERY_END | ALNPLUG_FREE_TARGET_BEGIN |               \
     ALNPLUG_FREE_TARGET_END)

int64_t longest_span(const pairwise_request *r, int64_t query_length) {
    const int64_t unbounded = (int64_t)MAX_TARGET_LENGTH + 1;
    if (!(r->free_ends & ALNPLUG_FREE_TARGET_BEGIN))
        return unbounded;
    /* A best path does no worse than the empty one, or than inserting the whole query. */
    int64_t budget = r->scheme.best * query_length;
    if (r->mode != ALNPLUG_LOCAL)
        budget += gap_cost(r->scheme.insertion, query_length);
    return min64(query_length + longest_gap(r->scheme.deletion, budget), unbounded);
}

int64_t segment_overlap(const pairwise_request *r, int64_t query_length) {
    const uint32_t semiglobal = ALNPLUG_FREE_TARGET_BEGIN | ALNPLUG_FREE_TARGET_END;
    return r->mode == ALNPLUG_LOCAL || r->free_ends == semiglobal ? longest_span(r, query_length)
                                                                  : (int64_t)MAX_TARGET_LENGTH + 1;
}

static alnplug_status read_mode(const alnplug_params *in, pairwise_request *out,
                                alnplug_message *message) {
    if (in->mode > ALNPLUG_EXTEND)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "unknown mode %u", in->mode);
    if (in->flags & ~(uint32_t)(ALNPLUG_CIGAR | FREE_ENDS))
        return FAIL(message, ALNPLUG_UNSUPPORTED, "unknown flags in alnplug_params.flags, 0x%x",
                    in->flags);
    out->mode = in->mode == ALNPLUG_SEMIGLOBAL ? ALNPLUG_GLOBAL : in->mode;
    out->free_ends = in->flags & FREE_ENDS;
    if (out->free_ends != 0 && out->mode != ALNPLUG_GLOBAL)
        return FAIL(message, ALNPLUG_INVALID,
                    "free ends go with the global and semiglobal modes only");
    if (in->mode == ALNPLUG_SEMIGLOBAL)
        out->free_ends |= ALNPLUG_FREE_TARGET_BEGIN | ALNPLUG_FREE_TARGET_END;
    if (in->mode == ALNPLUG_LOCAL)
        out->free_ends = ALNPLUG_FREE_QUERY_BEGIN | ALNPLUG_FREE_TARGET_BEGIN;
    const int32_t most = in->mode == ALNPLUG_EXTEND ? ALNPLUG_SCORE_LIMIT : 0;
    if (min64(in->zdrop, in->end_bonus) < 0 || max64(in->zdrop, in->end_bonus) > most)
        return FAIL(message, ALNPLUG_INVALID,
                    "zdrop %d and end_bonus %d: each runs from 0 to 2^29 in extend mode, and is 0 "
                    "in the others",
                    in->zdrop, in->end_bonus);
    out->zdrop = in->zdrop;
    out->end_bonus = in->end_bonus;
    out->wants_cigar = in->flags & ALNPLUG_CIGAR;
    return ALNPLUG_OK;
}

static alnplug_status read_search(const alnplug_params *in, pairwise_request *out,
                                  alnplug_message *message) {
    out->top = 1;
    out->target_list = in->targets;
    out->target_count = (uint32_t)in->target_count;
    out->longest_target = 0;
    if (!out->is_search) {
        if (in->top != 0 || in->targets != NULL || in->target_count != 0)
            return FAIL(message, ALNPLUG_INVALID,
                        "top and the target list go with ALNPLUG_SEARCH only");
        return ALNPLUG_OK;
    }
    if (in->top < 1 || in->top > MAX_TOP)
        return FAIL(message, in->top < 1 ? ALNPLUG_INVALID : ALNPLUG_TOO_LARGE,
                    "top is %u; it runs from 1 to %d", in->top, MAX_TOP);
    if (in->target_count > INT32_MAX || (in->targets == NULL && in->target_count > 0))
        return FAIL(message, ALNPLUG_INVALID,
                    "the list of %llu targets is NULL, or has 2^31 or more",
                    (unsigned long long)in->target_count);
    out->top = in->top;
    for (uint32_t i = 0; i < out->target_count; i++) {
        if (pool_check_sequence(&out->targets, in->targets[i], "", NULL) != ALNPLUG_OK) {
            char name[32];
            (void)snprintf(name, sizeof name, "target %u", i);
            return pool_check_sequence(&out->targets, in->targets[i], name, message);
        }
        out->longest_target = (uint32_t)max64(out->longest_target, in->targets[i].length);
    }
    return ALNPLUG_OK;
}

static alnplug_status read_batch(const alnplug_batch *in, registry *indexes, request *base,
                                 alnplug_message *message) {
    (void)indexes; /* a pool need not be registered */
    pairwise_request *out = (pairwise_request *)base;
    out->is_search = in->operation == ALNPLUG_SEARCH;
    alnplug_params params;
    TRY(sized_read(LAYOUT(alnplug_params, targets), &params, in->params, message));
    TRY(read_mode(&params, out, message));
    base->block_contents = out->wants_cigar ? "CIGARs" : NULL;
    TRY(scheme_read(params.scoring, &out->scheme, message));
    TRY(pool_read(in->queries, &out->scheme.alphabet, &out->queries, message));
    TRY(pool_read(in->targets, &out->scheme.alphabet, &out->targets, message));
    if (out->scheme.has_qualities && out->queries.qualities == NULL && out->queries.length > 0)
        return FAIL(message, ALNPLUG_INVALID,
                    "the scoring has quality tables, but the query pool has no qualities");
    TRY(read_search(&params, out, message));
    TRY(sized_check(out->is_search ? LAYOUT(alnplug_search_job, band_low)
                                   : LAYOUT(alnplug_align_job, flags),
                    in->job_stride, message));
    return sized_check(out->is_search ? LAYOUT_THROUGH(alnplug_hit, full_target_end)
                                      : LAYOUT(alnplug_hit, target),
                       in->hit_stride, message);
}

static void explain(const request *r, uint64_t index, alnplug_message *message) {
    job j;
    if (job_read((const pairwise_request *)r, index, &j, message) == ALNPLUG_OK)
        (void)FAIL(message, ALNPLUG_TOO_LARGE,
                   "%u x %u symbols need more of the device than memory= allows", j.query.length,
                   j.target.length);
}

static void write_refusal(const request *r, uint64_t index, alnplug_status status) {
    hits_fill((const pairwise_request *)r, index, 0, status);
}

static alnplug_status read_pool(const void *description, resident *out, alnplug_message *message) {
    const pool_description *in = description;
    alphabet letters;
    TRY(alphabet_read(in->alphabet, &letters, message));
    return pool_read(in->pool, &letters, &((resident_pool *)out)->pool, message);
}

static bool is_same_pool(const resident *candidate, const void *key) {
    return pool_has_same_data(&((const resident_pool *)candidate)->pool,
                              &((const resident_pool *)key)->pool);
}

static void describe(alnplug_description *out) {
    out->features = (uint64_t)ALNPLUG_HAS_SEQUENCE_FLAGS * 2 - 1; /* all up to that one */
    out->max_query_length = MAX_QUERY_LENGTH;
    out->max_target_length = MAX_TARGET_LENGTH;
    out->max_cells = MAX_CELLS;
    out->max_traced_cells = MAX_TRACED_CELLS;
    out->max_top = MAX_TOP;
}

const operation_spec pairwise_spec = {
    .first_operation = ALNPLUG_ALIGN,
    .last_operation = ALNPLUG_SEARCH,
    .request_bytes = sizeof(pairwise_request),
    .read = read_batch,
    .explain = explain,
    .write_refusal = write_refusal,
    .describe = describe,
    .index = &(const index_spec){.name = "pool",
                                 .resident_bytes = sizeof(resident_pool),
                                 .read = read_pool,
                                 .is_same = is_same_pool}};
