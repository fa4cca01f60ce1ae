#include "dna_pair_device.h"

#include "cigar.h"
#include "runtime/message.h"
#include "runtime/util.h"

#include <string.h>

#define MOST_SHARED_BYTES (40 << 10)
#define KSW2_VECTOR 16

static bool is_ksw2(const mimic *m) {
    return mimic_family(m->operation) == MIMICS_KSW2;
}

/* ksw2's kernels look a score up by the two letters' difference in bits. */
bool errand_suits(const mimic *m) {
    for (int t = 0; is_ksw2(m) && t < MIMIC_LETTERS; t++)
        for (int q = 0; q < MIMIC_LETTERS; q++)
            if (m->matrix[t * MIMIC_LETTERS + q] !=
                m->matrix[max64(t, q) < LETTER_N ? t ^ q : LETTER_N])
                return false;
    return true;
}

gpu_kernel errand_kernel(const mimic *m) {
    return (gpu_kernel)(is_ksw2(m) ? GPU_KERNEL_ksw2_extz2 + (m->operation - ALNPLUG_KSW2_EXTZ2)
                                   : GPU_KERNEL_bwa_extend2 + (m->operation - ALNPLUG_BWA_EXTEND2));
}

static int64_t take(int64_t *used, int64_t bytes, int64_t unit) {
    return (*used += round_up(bytes, unit)) - round_up(bytes, unit);
}

static uint32_t take_chunk(room *used, int64_t bytes) {
    return (uint32_t)take(&used->chunk, bytes, GPU_KSW2_BLOCK);
}

/* Each sets the errand's own fields, and returns the bytes of its state. */
static int64_t plan_ksw2(const mimic *m, const mimic_job *j, gpu_errand *e, int64_t *directions) {
    const int64_t width = mimic_width(m, j), shorter = min64(e->query_length, e->target_length);
    e->zdrop = j->ksw2.zdrop;
    e->end_bonus = j->ksw2.end_bonus;
    e->ring_blocks = GPU_KSW2_SPARE_BLOCKS;
    while (e->ring_blocks < width / GPU_KSW2_BLOCK + GPU_KSW2_SPARE_BLOCKS)
        e->ring_blocks *= 2;
    e->direction_stride = (uint32_t)round_up(width + KSW2_VECTOR - 1, KSW2_VECTOR);
    if (!(j->flags & ALNPLUG_KSW2_SCORE_ONLY))
        *directions = e->direction_stride *
                      min64((int64_t)e->query_length + e->target_length, 2 * shorter + j->band);
    const int64_t scores = j->flags & ALNPLUG_KSW2_APPROX_MAX ? 0 : 4 * GPU_KSW2_BLOCK;
    return e->ring_blocks * (GPU_KSW2_BLOCK_BYTES + scores) +
           4L * GPU_KSW2_QUERY_WORDS(e->query_length);
}

static int64_t plan_bwa(const mimic *m, const mimic_job *j, gpu_errand *e, int64_t *directions) {
    e->zdrop = j->bwa.zdrop;
    e->initial_score = j->bwa.initial_score;
    e->min_score = j->bwa.min_score;
    e->ceiling = align2_ceiling(m, j->flags);
    e->direction_stride = (uint32_t)mimic_width(m, j);
    if (j->flags & ALNPLUG_BWA_CIGAR)
        *directions = (int64_t)e->direction_stride * e->target_length + e->query_length;
    return GPU_MATRIX_BYTES + 9L * GPU_BWA_COLUMNS(e->query_length) +
           (m->operation == ALNPLUG_BWA_ALIGN2 ? 5L : 1L) * (e->target_length + 4);
}

alnplug_status errand_plan(task *t, uint64_t index, errand *out, room *used) {
    const mimic *m = &t->request.mimic;
    const mimic_job *j = &out->job;
    TRY(mimic_job_read(&t->request, index, &out->job, NULL));
    out->task = t;
    out->index = index;
    gpu_errand *e = &out->device;
    *e = (gpu_errand){.query_length = (int32_t)j->query.length,
                      .target_length = (int32_t)j->target.length,
                      .flags = j->flags,
                      .band = j->band};
    int64_t directions = 0;
    const int64_t state = (is_ksw2(m) ? plan_ksw2 : plan_bwa)(m, j, e, &directions);
    e->state =
        state <= MOST_SHARED_BYTES ? GPU_IN_SHARED : (uint64_t)take(&used->scratch, state, 128);
    used->shared = max64(used->shared, state <= MOST_SHARED_BYTES ? state : 0);
    e->directions = (uint64_t)take(&used->scratch, directions, 128);
    /* A deletion may adjoin an intron, but no real path has many more words than this. */
    e->cigar_room =
        directions > 0 ? 3 * (uint32_t)min64(e->query_length, e->target_length) + 16 : 0;
    e->hit = take_chunk(used, sizeof(mimic_hit));
    e->cigar = take_chunk(used, 4L * e->cigar_room);
    e->query = take_chunk(used, e->query_length);
    e->target = take_chunk(used, e->target_length);
    if (is_ksw2(m) && j->ksw2.donors != NULL)
        e->donors = take_chunk(used, e->target_length);
    if (is_ksw2(m) && j->ksw2.acceptors != NULL)
        e->acceptors = take_chunk(used, e->target_length);
    return ALNPLUG_OK;
}

/* Moves an offset past the gpu_errands, and returns its place with the padding written. */
static uint8_t *padded(uint8_t *chunk, uint32_t *offset, uint32_t start, int32_t length) {
    uint8_t *bytes = chunk + (*offset += start);
    memset(bytes + round_up(length, GPU_KSW2_BLOCK) - GPU_KSW2_BLOCK, 0, GPU_KSW2_BLOCK);
    return bytes;
}

void errand_pack(const errand *e, uint8_t *chunk, uint32_t start, gpu_errand *record) {
    const request *r = &e->task->request;
    gpu_errand d = e->device;
    d.hit += start;
    d.cigar += start;
    mimic_letters(&r->queries, e->job.query, padded(chunk, &d.query, start, d.query_length));
    mimic_letters(&r->targets, e->job.target, padded(chunk, &d.target, start, d.target_length));
    if (d.donors != 0)
        memcpy(padded(chunk, &d.donors, start, d.target_length), e->job.ksw2.donors,
               e->job.target.length);
    if (d.acceptors != 0)
        memcpy(padded(chunk, &d.acceptors, start, d.target_length), e->job.ksw2.acceptors,
               e->job.target.length);
    *record = d;
}

alnplug_status errand_deliver(const errand *e, uint8_t *body, alnplug_message *message) {
    mimic_hit *hit = (mimic_hit *)(body + e->device.hit);
    cigar path = {(uint32_t *)(body + e->device.cigar), hit->cigar_count};
    const bool stays_reversed =
        is_ksw2(&e->task->request.mimic) && e->job.flags & ALNPLUG_KSW2_REVERSE_CIGAR;
    if (hit->status == ALNPLUG_OK && !stays_reversed)
        cigar_turn(&path);
    hit->cigar = path.words;
    return task_answer(e->task, e->index, hit, message);
}
