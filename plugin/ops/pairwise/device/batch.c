#include "batch.h"

#include "range.h"
#include "runtime/message.h"
#include "runtime/util.h"

// NOLINTNEXTLINE(misc-redundant-expression): equal is the point
_Static_assert(GPU_SCORE_LIMIT == ALNPLUG_SCORE_LIMIT && GPU_NO_BAND == NO_BAND &&
                   GPU_ZDROP_INTERVAL == ALNPLUG_ZDROP_INTERVAL,
               "the kernels follow the ABI");

void batch_init(batch *b, task *t, const card_set *set) {
    const pairwise_request *r = pairwise_of(t);
    b->task = t;
    b->request = r;
    b->card = &set->cards[0];
    b->resident_queries = r->scheme.has_qualities ? NULL : resident_pool_find(set, &r->queries);
    b->resident_targets = resident_pool_find(set, &r->targets);
}

/* A row for each query symbol. Nucleotides have eight per quality, of which the last four are N,
 * so that symbol ^ 3 is always the complement. */
static void write_table(batch *b) {
    const scheme *s = &b->request->scheme;
    const int per_level = s->alphabet.is_matrix ? s->alphabet.letters : 8;
    const int stride = (int)round_up(s->alphabet.letters, 4);
    for (int symbol = 0; symbol < per_level * s->levels; symbol++)
        for (int letter = 0; letter < s->alphabet.letters; letter++)
            b->table[symbol * stride + letter] =
                (int8_t)scheme_score(s, symbol % per_level, symbol / per_level, letter);
    b->table_bytes = (uint32_t)round_up((int64_t)per_level * s->levels * stride, 16);
    for (int letter = 0; !s->alphabet.is_matrix && letter < GPU_BASES; letter++)
        for (int symbol = 0; symbol < 8; symbol++)
            ((int8_t *)b->params.base_scores[letter])[symbol] =
                (int8_t)(symbol != GPU_PADDING_SYMBOL ? b->table[symbol * stride + letter] : 0);
    b->params.table_words = (uint32_t)stride / 4;
}

static uint32_t flags_of(const pairwise_request *r) {
    return (r->mode == ALNPLUG_LOCAL ? GPU_LOCAL : 0U) |
           (r->mode == ALNPLUG_EXTEND ? GPU_EXTEND : 0U) |
           (r->free_ends & ALNPLUG_FREE_QUERY_BEGIN ? GPU_FREE_QUERY_BEGIN : 0U) |
           (r->free_ends & ALNPLUG_FREE_QUERY_END ? GPU_FREE_QUERY_END : 0U) |
           (r->free_ends & ALNPLUG_FREE_TARGET_BEGIN ? GPU_FREE_TARGET_BEGIN : 0U) |
           (r->free_ends & ALNPLUG_FREE_TARGET_END ? GPU_FREE_TARGET_END : 0U) |
           (r->wants_cigar ? GPU_CIGAR : 0U);
}

static void prepare(batch *b) {
    const pairwise_request *r = b->request;
    const scheme *s = &r->scheme;
    packer_init(&b->queries, &r->queries, s->has_qualities ? s->levels : 0);
    packer_init(&b->targets, &r->targets, 0);
    b->params = (gpu_params){.flags = flags_of(r),
                             .best_substitution = s->best,
                             .packed_never = packed_never(s, b->card),
                             .lift = -s->worst,
                             .key_scale = 1U << GPU_KEY_BITS,
                             .zdrop = r->zdrop,
                             .end_bonus = r->end_bonus,
                             .letters = (uint32_t)s->alphabet.letters,
                             .query_log = b->queries.log,
                             .target_log = b->targets.log,
                             .hits_per_job = 1};
    for (int i = 0; i < 2; i++) {
        b->params.deletion[i] = (gpu_gap){s->deletion[i].open, s->deletion[i].extend};
        b->params.insertion[i] = (gpu_gap){s->insertion[i].open, s->insertion[i].extend};
    }
    write_table(b);
}

alnplug_status batch_begin_round(batch *b, alnplug_message *message) {
    if (b->volume.end == 0)
        prepare(b);
    if (!b->request->is_search)
        return ALNPLUG_OK;
    if (volume_next(&b->volume, b->request, &b->targets, b->resident_targets != NULL, b->card) !=
        ALNPLUG_OK)
        return FAIL_MEMORY(message, "the targets of a search");
    b->params.hits_per_job =
        (uint32_t)min64(b->request->top, 2 * (int64_t)(b->volume.end - b->volume.begin));
    return ALNPLUG_OK;
}

void batch_free(batch *b) {
    volume_free(&b->volume);
    resident_release(b->resident_queries);
    resident_release(b->resident_targets);
}
