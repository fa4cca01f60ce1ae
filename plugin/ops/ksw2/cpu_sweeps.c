/* A sweep's memory, and its path. */
#include "cpu_kernel.h"
#include "runtime/message.h"

#define MOST_DIRECTION_BYTES ((int64_t)256 << 20)

#define SWEEPER_OF(isa, ...) ksw2_sweep_##isa,
static ksw2_sweeper *const sweepers[] = {ISAS(SWEEPER_OF)};

static void trace(const ksw2_sweep *s, int t, int q, cigar *path) {
    const alnplug_gap *gaps = s->scoring->gaps;
    const uint32_t second =
        s->scoring->operation == ALNPLUG_KSW2_EXTS2 ? ALNPLUG_CIGAR_N : ALNPLUG_CIGAR_D;
    for (int state = FROM_PAIR; (t | q) >= 0;) {
        const cell_range blocks = in_blocks(band_on(&s->item->job, t + q));
        state = t < blocks.first ? FROM_INSERTION
                : t > blocks.last
                    ? FROM_DELETION
                    : state_after(state, s->directions[(t + q) * s->stride + t - blocks.first]);
        const bool is_deletion = state % 2 == 1, is_insertion = !is_deletion && state != FROM_PAIR;
        cigar_add(path,
                  is_insertion             ? ALNPLUG_CIGAR_I
                  : !is_deletion           ? ALNPLUG_CIGAR_M
                  : state == FROM_DELETION ? ALNPLUG_CIGAR_D
                                           : second,
                  1);
        t -= !is_insertion;
        q -= !is_deletion;
    }
    cigar_add(path, -after_gap(0, gaps[0], t + 1) >= gaps[1].open ? second : ALNPLUG_CIGAR_D,
              t + 1);
    cigar_add(path, ALNPLUG_CIGAR_I, q + 1);
}

static void find_path(const ksw2_sweep *s, alnplug_ksw2_hit *hit, cigar *path) {
    const alnplug_ksw2_job *j = &s->item->job;
    const bool is_global = !hit->is_dropped && !(j->flags & ALNPLUG_KSW2_EXTEND);
    hit->is_full =
        !hit->is_dropped && !is_global && hit->full_score + j->end_bonus > hit->best_score;
    trace(s,
          is_global      ? (int)j->target.length - 1
          : hit->is_full ? hit->full_target
                         : hit->best_target,
          is_global || hit->is_full ? (int)j->query.length - 1 : hit->best_query, path);
    if (!(j->flags & ALNPLUG_KSW2_REVERSE_CIGAR))
        cigar_turn(path);
    hit->cigar = path->words;
    hit->cigar_count = path->count;
}

alnplug_status ksw2_run_sweep(workspace *w, task *t, const ksw2_item *item,
                              alnplug_message *message) {
    const alnplug_ksw2_job *j = &item->job;
    const int64_t m = j->query.length, n = j->target.length,
                  row = round_up(ksw2_width(j) + KSW2_BLOCK, KSW2_BLOCK);
    const bool traces = !(j->flags & ALNPLUG_KSW2_SCORE_ONLY);
    const int64_t stride = traces ? row : 0, bytes = (m + n) * stride + row + 2L * VECTOR_ALIGNMENT;
    alnplug_ksw2_hit hit = blank_hit();
    if (bytes > min64(MOST_DIRECTION_BYTES, w->budget)) {
        task_refuse(t, item->index, ALNPLUG_TOO_LARGE);
        return ALNPLUG_OK;
    }
    const ksw2_sweep s = {&dna_request_of(t)->scoring, item,
                          buffer_reserve(&w->buffers[BUFFER_STATE],
                                         SWEEP_TARGET_BYTES * SWEEP_ROOM(n) + SWEEP_ROOM(m)),
                          buffer_reserve(&w->buffers[BUFFER_DIRECTIONS], bytes), stride};
    cigar path = {buffer_reserve(&w->buffers[BUFFER_PATH], (m + n) * (int64_t)sizeof *path.words),
                  0};
    if (s.state == NULL || s.directions == NULL || path.words == NULL)
        return FAIL_MEMORY(message, "an alignment");
    sweepers[w->isa->number](&s, &hit);
    if (traces && hit.status == ALNPLUG_OK)
        find_path(&s, &hit, &path);
    return dna_answer(t, item->index, (dna_hit *)&hit, message);
}
