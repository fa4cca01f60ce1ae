#include "spec.h"

#include "runtime/instance.h"
#include "runtime/message.h"
#include "runtime/sized.h"
#include "runtime/util.h"

#include <stdlib.h>

#define LONGEST_READ (1 << 24)
#define FEW_SEEDS 48
/* A base takes a device about as long as so many cells of an alignment, since it waits for memory.
 */
#define BASE_COST (1 << 17)
#define SHORTEST_WORK 128 /* bases */

static alnplug_status read_rules(const alnplug_bwa_seed_params *in, const fm_shape *shape,
                                 seed_rules *rules, alnplug_message *message) {
    if (in->min_length == 0)
        return FAIL(message, ALNPLUG_INVALID, "min_length is 0");
    for (int c = 0; c < 4; c++)
        if (shape->first[c + 1] - shape->first[c] <= in->split_count)
            return FAIL(message, ALNPLUG_UNSUPPORTED,
                        "a base occurs in the index no more than split_count times");
    *rules = (seed_rules){(int32_t)min64(in->min_length, LONGEST_READ + 1),
                          (int32_t)min64(in->split_length, LONGEST_READ + 1), in->split_count,
                          in->max_positions, in->rare_count};
    return ALNPLUG_OK;
}

static alnplug_status read_batch(const alnplug_batch *batch, registry *indexes, request *base,
                                 alnplug_message *message) {
    seed_request *out = (seed_request *)base;
    alnplug_bwa_seed_params in;
    TRY(sized_read(LAYOUT_THROUGH(alnplug_bwa_seed_params, rare_count), &in, batch->params,
                   message));
    if (in.flags != 0)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "unknown flags in alnplug_bwa_seed_params");
    TRY(sized_check(LAYOUT_THROUGH(alnplug_bwa_seed_job, read), batch->job_stride, message));
    TRY(sized_check(LAYOUT_THROUGH(alnplug_bwa_seed_hit, position_count), batch->hit_stride,
                    message));
    alphabet bases;
    TRY(alphabet_read(NULL, &bases, message));
    TRY(pool_read(batch->queries, &bases, &out->reads, message));
    base->block_contents = "seeds";
    base->index = registry_find(indexes, &bwa_seed_spec, fm_index_spec.is_same,
                                &(fm_index){.given.bwt = in.bwt});
    if (base->index == NULL)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "the index is not registered");
    return read_rules(&in, &((const fm_index *)base->index)->shape, &out->rules, message);
}

alnplug_status seed_job_read(const seed_request *r, uint64_t index, alnplug_sequence *read,
                             alnplug_message *message) {
    alnplug_bwa_seed_job job;
    if (!sized_copy_in(&job, sizeof job, request_job(&r->base, index), r->base.job_stride))
        return FAIL(message, ALNPLUG_UNSUPPORTED,
                    "the job sets a field that this plugin does not know");
    *read = job.read;
    TRY(pool_check_sequence(&r->reads, job.read, "the read", message));
    if (job.read.flags != 0)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "the read has flags");
    if (job.read.length > LONGEST_READ)
        return FAIL(message, ALNPLUG_TOO_LARGE, "the read is past the limit of 2^24 bases");
    return ALNPLUG_OK;
}

static uint64_t key_of(const found_seed *s) {
    return (uint64_t)s->begin << 32 | s->end;
}

static int by_place(const void *a, const void *b) {
    return (key_of(a) > key_of(b)) - (key_of(a) < key_of(b));
}

static void sort_seeds(found_seed *seeds, size_t count) {
    if (count > FEW_SEEDS)
        qsort(seeds, count, sizeof *seeds, by_place);
    for (size_t i = 1; count <= FEW_SEEDS && i < count; i++) {
        const found_seed moving = seeds[i];
        size_t to = i;
        for (; to > 0 && key_of(&seeds[to - 1]) > key_of(&moving); to--)
            seeds[to] = seeds[to - 1];
        seeds[to] = moving;
    }
}

alnplug_status seed_answer(task *t, uint64_t index, found_seed *seeds, size_t count,
                           uint64_t **positions, alnplug_message *message) {
    const seed_request *r = seed_request_of(t);
    alnplug_bwa_seed_hit hit = {.seed_count = (uint32_t)count};
    *positions = NULL;
    for (size_t i = 0; i < count; i++)
        hit.position_count += (uint64_t)min64((int64_t)seeds[i].count, r->rules.max_positions);
    const alnplug_bwa_seed_job *job = request_job(&r->base, index);
    if (hit.position_count > SEED_MOST_POSITIONS(job->read.length) || count > UINT32_MAX) {
        task_refuse(t, index, ALNPLUG_TOO_LARGE);
        return ALNPLUG_OK;
    }
    if (count > 0) {
        uint32_t *room;
        const uint64_t bytes =
            count * sizeof *hit.seeds + hit.position_count * sizeof *hit.positions;
        TRY(task_room(t, bytes / sizeof *room + 1, &room, message));
        alnplug_seed *out = (alnplug_seed *)(room + ((uintptr_t)room % 8 != 0));
        sort_seeds(seeds, count);
        for (size_t i = 0; i < count; i++)
            out[i] = (alnplug_seed){seeds[i].begin, seeds[i].end, seeds[i].count};
        hit.seeds = out;
        hit.positions = *positions = hit.position_count > 0 ? (uint64_t *)(out + count) : NULL;
    }
    sized_copy_out(request_hit(&r->base, index), r->base.hit_stride, &hit, sizeof hit);
    return ALNPLUG_OK;
}

static void explain(const request *r, uint64_t index, alnplug_message *message) {
    if (seed_job_read((const seed_request *)r, index, &(alnplug_sequence){0}, message) ==
        ALNPLUG_OK)
        message_set(message, "the read has too many seeds or positions, or would take too long");
}

static int64_t job_cost(const request *r, uint64_t index) {
    const alnplug_bwa_seed_job *job = request_job(r, index);
    return max64(job->read.length, SHORTEST_WORK) * BASE_COST;
}

static alnplug_status register_index(alnplug_instance *instance, const void *index,
                                     alnplug_message *message) {
    return instance_register(instance, &bwa_seed_spec, index, message);
}

static alnplug_status drop_index(alnplug_instance *instance, const void *index,
                                 alnplug_message *message) {
    return instance_drop(instance, &bwa_seed_spec, index, message);
}

static const alnplug_index_table table = {
    {sizeof table, ALNPLUG_BWA_SEED_VERSION}, register_index, drop_index};

const operation_spec bwa_seed_spec = {.first_operation = ALNPLUG_BWA_SEED,
                                      .last_operation = ALNPLUG_BWA_SEED,
                                      .extension = ALNPLUG_BWA_SEED_NAME,
                                      .table = &table.head,
                                      .request_bytes = sizeof(seed_request),
                                      .read = read_batch,
                                      .explain = explain,
                                      .job_cost = job_cost,
                                      .index = &fm_index_spec};
