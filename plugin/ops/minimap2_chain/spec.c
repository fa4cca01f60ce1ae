#include "spec.h"

#include "runtime/instance.h"
#include "runtime/message.h"
#include "runtime/sized.h"
#include "runtime/util.h"

#include <math.h>

#define LONGEST_READ (1 << 30)
#define LONGEST_REACH (1 << 30)
#define HIGHEST_COST (1 << 29)
/* A base takes a device about as long as so many cells of an alignment. */
#define BASE_COST (1 << 14)
#define SHORTEST_WORK 128 /* bases */
#define ALL_FLAGS                                                                                  \
    (ALNPLUG_CHAIN_NO_REVERSE | ALNPLUG_CHAIN_NO_FORWARD | ALNPLUG_CHAIN_NO_DIAGONAL |             \
     ALNPLUG_CHAIN_NO_DUAL)

#define SAME(kernels, header) _Static_assert((int)(kernels) == (int)ALNPLUG_##header, #header)
SAME(PASS_SCAN, CHAIN_SCAN);
SAME(PASS_SPLICED_SCAN, CHAIN_SPLICED_SCAN);
SAME(PASS_RANGE, CHAIN_RANGE);
SAME(SKIP_REVERSE, CHAIN_NO_REVERSE);
SAME(SKIP_FORWARD, CHAIN_NO_FORWARD);
SAME(SKIP_DIAGONAL, CHAIN_NO_DIAGONAL);
SAME(SKIP_DUAL, CHAIN_NO_DUAL);
SAME(ANCHOR_TANDEM, ANCHOR_TANDEM);
SAME(ANCHOR_SELF, ANCHOR_SELF);

static alnplug_status read_pass(const alnplug_minimap2_chain_params *params, int number,
                                chain_pass *out, alnplug_message *message) {
    const alnplug_chain_pass *in = &params->passes[number];
    *out = (chain_pass){0};
    if (in->method > ALNPLUG_CHAIN_RANGE)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "passes[%d] has an unknown method", number);
    if (in->method == ALNPLUG_CHAIN_NONE)
        return number > 0 ? ALNPLUG_OK : FAIL(message, ALNPLUG_INVALID, "passes[0] has no method");
    const int64_t reach = max64(in->target_reach, in->read_reach);
    if (max64(reach, max64(in->band, in->max_candidates)) > LONGEST_REACH ||
        in->inner_reach > in->target_reach)
        return FAIL(message, ALNPLUG_INVALID, "a number of passes[%d] is out of range", number);
    if (((double)params->gap_cost + params->skip_cost) * (double)reach >= HIGHEST_COST)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "a link of passes[%d] may cost 2^29", number);
    *out = (chain_pass){(int32_t)in->method,     (int32_t)in->target_reach,
                        (int32_t)in->read_reach, (int32_t)in->inner_reach,
                        (int32_t)in->band,       (int32_t)in->max_candidates};
    return ALNPLUG_OK;
}

static alnplug_status read_rules(const alnplug_minimap2_chain_params *in, chain_rules *out,
                                 alnplug_message *message) {
    if (in->flags & ~(uint32_t)ALL_FLAGS || in->reserved != 0)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "unknown flags in alnplug_minimap2_chain_params");
    const float floats[] = {in->max_share, in->gap_cost, in->skip_cost, in->rejoin_share};
    for (size_t i = 0; i < sizeof floats / sizeof *floats; i++)
        if (!isfinite(floats[i]) || floats[i] < 0)
            return FAIL(message, ALNPLUG_INVALID, "a cost or a share is negative, or not finite");
    if ((in->max_count | in->rescue_count | in->rescue_spacing | in->max_skip | in->min_anchors |
         in->min_score | in->rejoin_length) > INT32_MAX)
        return FAIL(message, ALNPLUG_INVALID, "a number of the params is 2^31 or more");
    *out = (chain_rules){.flags = in->flags,
                         .max_count = in->max_count,
                         .rescue_count = in->rescue_count,
                         .rescue_spacing = in->rescue_spacing,
                         .max_share = in->max_share,
                         .gap_cost = in->gap_cost,
                         .skip_cost = in->skip_cost,
                         .rejoin_share = in->rejoin_share,
                         .max_skip = (int32_t)in->max_skip,
                         .min_anchors = (int32_t)in->min_anchors,
                         .min_score = (int32_t)in->min_score,
                         .rejoin_length = (int32_t)in->rejoin_length};
    TRY(read_pass(in, 0, &out->passes[0], message));
    return read_pass(in, 1, &out->passes[1], message);
}

static alnplug_status read_batch(const alnplug_batch *batch, registry *indexes, request *base,
                                 alnplug_message *message) {
    chain_request *out = (chain_request *)base;
    alnplug_minimap2_chain_params in;
    TRY(sized_read(LAYOUT_THROUGH(alnplug_minimap2_chain_params, passes), &in, batch->params,
                   message));
    TRY(read_rules(&in, &out->rules, message));
    TRY(sized_check(LAYOUT_THROUGH(alnplug_minimap2_chain_job, reserved), batch->job_stride,
                    message));
    TRY(sized_check(LAYOUT_THROUGH(alnplug_minimap2_chain_hit, reserved), batch->hit_stride,
                    message));
    alphabet bases;
    TRY(alphabet_read(NULL, &bases, message));
    TRY(pool_read(batch->queries, &bases, &out->reads, message));
    base->block_contents = "chains";
    base->index = registry_find(indexes, &minimap2_chain_spec, minimizer_index_spec.is_same,
                                &(minimizer_index){.given.buckets = in.buckets});
    if (base->index == NULL)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "the index is not registered");
    const alnplug_minimap2_index *index = &((const minimizer_index *)base->index)->given;
    out->rules.k = (int32_t)index->k;
    out->rules.w = (int32_t)index->w;
    out->rules.is_compressed = (index->flags & ALNPLUG_INDEX_COMPRESSED) != 0;
    out->rules.bucket_bits = (int32_t)index->bucket_bits;
    return ALNPLUG_OK;
}

alnplug_status chain_job_read(const chain_request *r, uint64_t index,
                              alnplug_minimap2_chain_job *job, alnplug_message *message) {
    if (!sized_copy_in(job, sizeof *job, request_job(&r->base, index), r->base.job_stride) ||
        job->reserved != 0)
        return FAIL(message, ALNPLUG_UNSUPPORTED,
                    "the job sets a field that this plugin does not know");
    TRY(pool_check_sequence(&r->reads, job->read, "the read", message));
    if (job->read.flags != 0)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "the read has flags");
    if (job->read.length > LONGEST_READ)
        return FAIL(message, ALNPLUG_TOO_LARGE, "the read is past the limit of 2^30 bases");
    return ALNPLUG_OK;
}

alnplug_status chain_answer(task *t, uint64_t index, chain_result result, uint64_t **words,
                            alnplug_message *message) {
    *words = NULL;
    if (result.outcome != CHAIN_DONE) {
        task_refuse(t, index,
                    result.outcome == CHAIN_AMBIGUOUS ? ALNPLUG_UNSUPPORTED : ALNPLUG_TOO_LARGE);
        return ALNPLUG_OK;
    }
    alnplug_minimap2_chain_hit hit = {.chain_count = (uint32_t)result.chain_count,
                                      .anchor_count = (uint32_t)result.anchor_count,
                                      .seed_count = (uint32_t)result.seed_count,
                                      .repeat_length = (uint32_t)result.repeat_length};
    if (hit.seed_count > 0) {
        uint32_t *room;
        TRY(task_room(t, 2 * CHAIN_ANSWER_WORDS(result) + 1, &room, message));
        *words = (uint64_t *)(room + ((uintptr_t)room % 8 != 0));
        const alnplug_anchor *anchors = (const alnplug_anchor *)*words;
        const alnplug_chain *chains = (const alnplug_chain *)(anchors + hit.anchor_count);
        hit.anchors = hit.chain_count > 0 ? anchors : NULL;
        hit.chains = hit.chain_count > 0 ? chains : NULL;
        hit.seeds = (const alnplug_minimizer *)(chains + hit.chain_count);
    }
    sized_copy_out(request_hit(t->request, index), t->request->hit_stride, &hit, sizeof hit);
    return ALNPLUG_OK;
}

static void explain(const request *r, uint64_t index, alnplug_message *message) {
    const alnplug_minimap2_chain_hit *hit = request_hit(r, index);
    alnplug_minimap2_chain_job job;
    if (chain_job_read((const chain_request *)r, index, &job, message) == ALNPLUG_OK)
        message_set(message, hit->status == ALNPLUG_UNSUPPORTED
                                 ? "the read's chains are ambiguous"
                                 : "the read would take too long, or too much memory");
}

static int64_t job_cost(const request *r, uint64_t index) {
    const alnplug_minimap2_chain_job *job = request_job(r, index);
    return max64(job->read.length, SHORTEST_WORK) * BASE_COST;
}

static alnplug_status register_index(alnplug_instance *instance, const void *index,
                                     alnplug_message *message) {
    return instance_register(instance, &minimap2_chain_spec, index, message);
}

static alnplug_status drop_index(alnplug_instance *instance, const void *index,
                                 alnplug_message *message) {
    return instance_drop(instance, &minimap2_chain_spec, index, message);
}

static const alnplug_index_table table = {
    {sizeof table, ALNPLUG_MINIMAP2_CHAIN_VERSION}, register_index, drop_index};

const operation_spec minimap2_chain_spec = {.first_operation = ALNPLUG_MINIMAP2_CHAIN,
                                            .last_operation = ALNPLUG_MINIMAP2_CHAIN,
                                            .extension = ALNPLUG_MINIMAP2_CHAIN_NAME,
                                            .table = &table.head,
                                            .request_bytes = sizeof(chain_request),
                                            .read = read_batch,
                                            .explain = explain,
                                            .job_cost = job_cost,
                                            .index = &minimizer_index_spec};
