/* Running one job of a batch, from the host's sequences to its hits. */
#include "pair.h"
#include "ref/operation.h"
#include "runtime/message.h"
#include "runtime/util.h"

#include <stdlib.h>

typedef struct runner {
    task *task;
    job job;
    alnplug_hit *hits; /* with room for twice `top` */
    uint32_t hit_count;
} runner;

static pair pair_with(const runner *run, uint32_t target_index, bool is_reverse) {
    const pairwise_request *r = pairwise_of(run->task);
    pair p = {r, &run->job, run->job.query,
              r->is_search ? r->target_list[target_index] : run->job.target};
    p.query.flags ^= is_reverse ? ALNPLUG_REVERSED | ALNPLUG_COMPLEMENTED : 0;
    return p;
}

static void keep_best(runner *run) {
    qsort(run->hits, run->hit_count, sizeof *run->hits, hit_order);
    run->hit_count = (uint32_t)min64(run->hit_count, pairwise_of(run->task)->top);
}

static bool try_pair(runner *run, uint32_t target_index, bool is_reverse) {
    const pair p = pair_with(run, target_index, is_reverse);
    alnplug_hit hit;
    if (!pair_find_end(&p, &hit))
        return false;
    if (hit.status != ALNPLUG_OK)
        return true;
    hit.target = target_index;
    hit.flags |= is_reverse ? ALNPLUG_HIT_REVERSE : 0;
    run->hits[run->hit_count++] = hit;
    if (run->hit_count == 2 * pairwise_of(run->task)->top)
        keep_best(run);
    return true;
}

static bool try_all_pairs(runner *run) {
    const job *j = &run->job;
    if (!pairwise_of(run->task)->is_search)
        return try_pair(run, 0, false);
    for (uint32_t target = j->first_target; target < j->first_target + j->target_count; target++) {
        if (j->strands & ALNPLUG_FORWARD && !try_pair(run, target, false))
            return false;
        if (j->strands & ALNPLUG_REVERSE && !try_pair(run, target, true))
            return false;
    }
    return true;
}

static alnplug_status add_cigar(runner *run, alnplug_hit *hit, alnplug_message *message) {
    const pair p = pair_with(run, hit->target, hit->flags & ALNPLUG_HIT_REVERSE);
    uint32_t *words = pair_trace(&p, run->task->thread_memory, hit);
    if (words == NULL)
        return FAIL_MEMORY(message, "a traceback");
    hit->cigar = words;
    const alnplug_status status = task_keep(run->task, &hit->cigar, hit->cigar_count, message);
    free(words);
    return status;
}

static alnplug_status align(runner *run, uint64_t index, alnplug_message *message) {
    const pairwise_request *r = pairwise_of(run->task);
    if (run->hits == NULL || !try_all_pairs(run))
        return FAIL_MEMORY(message, "an alignment");
    keep_best(run);
    for (uint32_t rank = 0; rank < run->hit_count; rank++) {
        if (r->wants_cigar)
            TRY(add_cigar(run, &run->hits[rank], message));
        hit_write(r, index, rank, &run->hits[rank]);
    }
    hits_fill(r, index, run->hit_count, ALNPLUG_NO_HIT);
    return ALNPLUG_OK;
}

static alnplug_status run_job(task *t, uint64_t index, alnplug_message *message) {
    runner run = {.task = t};
    const alnplug_status refusal = job_read(pairwise_of(t), index, &run.job, NULL);
    if (refusal != ALNPLUG_OK) {
        task_refuse(t, index, refusal);
        return ALNPLUG_OK;
    }
    run.hits = calloc(2 * (size_t)pairwise_of(t)->top, sizeof *run.hits);
    const alnplug_status status = align(&run, index, message);
    free(run.hits);
    return status;
}

const ref_operation pairwise_ref = {{.spec = &pairwise_spec}, run_job};
