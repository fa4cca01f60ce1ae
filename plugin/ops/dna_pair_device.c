#include "dna_pair_device.h"

#include "cigar.h"
#include "runtime/message.h"

#include <string.h>

#define MOST_SHARED_BYTES (40 << 10)
#define SCRATCH_ALIGNMENT 128

bool dna_can_merge(const request *a, const request *b) {
    return memcmp(&((const dna_request *)a)->scoring, &((const dna_request *)b)->scoring,
                  sizeof(dna_scoring)) == 0;
}

uint32_t dna_take_input(room *used, int64_t bytes) {
    return (uint32_t)room_take(&used->input, bytes, GPU_DNA_PADDING);
}

gpu_dna_job dna_plan(const planned_job *planned, const dna_job *j, dna_needs needs, room *used) {
    gpu_dna_job places = {.state = GPU_IN_SHARED,
                          .query_length = (int32_t)j->query.length,
                          .target_length = (int32_t)j->target.length,
                          .flags = j->flags,
                          .band = j->band};
    if (device_has_flat_memory && needs.state <= MOST_SHARED_BYTES)
        used->shared = max64(used->shared, needs.state);
    else
        places.state = (uint64_t)room_take(&used->scratch, needs.state, SCRATCH_ALIGNMENT);
    places.directions = (uint64_t)room_take(&used->scratch, needs.directions, SCRATCH_ALIGNMENT);
    /* A deletion may adjoin an intron, but no real path has many more words than this. */
    if (needs.directions > 0)
        places.cigar_room = 3 * (uint32_t)min64(j->query.length, j->target.length) + 16;
    places.hit =
        (uint32_t)room_take(&used->output, (int64_t)dna_request_of(planned->task)->hit_bytes, 8);
    places.cigar = (uint32_t)room_take(&used->output, 4L * places.cigar_room, 8);
    places.query = dna_take_input(used, j->query.length);
    places.target = dna_take_input(used, j->target.length);
    return places;
}

uint8_t *dna_padded(uint8_t *input, uint32_t offset, int32_t bytes) {
    memset(input + offset + round_up(bytes, GPU_DNA_PADDING) - GPU_DNA_PADDING, 0, GPU_DNA_PADDING);
    return input + offset;
}

void dna_pack(const planned_job *planned, const dna_job *j, const gpu_dna_job *places,
              uint8_t *input) {
    const dna_request *r = dna_request_of(planned->task);
    pool_letters(&r->queries, j->query, dna_padded(input, places->query, places->query_length));
    pool_letters(&r->targets, j->target, dna_padded(input, places->target, places->target_length));
}

alnplug_status dna_enqueue(launch *l, alnplug_message *message) {
    const request *r = launch_request(l);
    const dna_scoring *s = &((const dna_request *)r)->scoring;
    gpu_dna_params params = {.gaps = {s->gaps[0], s->gaps[1]},
                             .flags = s->flags,
                             .highest = s->highest,
                             .job_count = (uint32_t)l->count,
                             .jobs = (uint32_t)launch_records(l)};
    memcpy(params.matrix, s->matrix, sizeof s->matrix);
    const device_memory *input;
    TRY(launch_send_input(l, &input, message));
    const device_launch kernel = {.module = l->operation->kernels,
                                  .kernel = (int)(r->operation - r->spec->first_operation),
                                  .most_warps = params.job_count,
                                  .shared_bytes = (uint32_t)l->used.shared,
                                  .params = &params,
                                  .buffers = {input, launch_output(l), &l->scratch}};
    TRY(stream_launch(l->stream, &kernel, message));
    return launch_return_output(l, message);
}

alnplug_status dna_deliver(const launch *l, const planned_job *planned, const gpu_dna_job *places,
                           bool stays_reversed, alnplug_message *message) {
    dna_hit *hit = (dna_hit *)(l->output.host + places->hit);
    cigar path = {(uint32_t *)(l->output.host + places->cigar), hit->cigar_count};
    if (hit->status == ALNPLUG_OK && !stays_reversed)
        cigar_turn(&path);
    hit->cigar = path.words;
    return dna_answer(planned->task, planned->index, hit, message);
}
