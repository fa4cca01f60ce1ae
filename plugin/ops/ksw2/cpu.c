/* The operations of ksw2.h on the cpu plugin. */
#include "cpu/operation.h"
#include "cpu_kernel.h"
#include "runtime/message.h"

#define JOBS_AT_ONCE 1024
#define CELLS_AT_ONCE (1 << 26) /* so that threads share a batch of large jobs */

/* Each item's target follows its query. */
static alnplug_status run_range(workspace *w, task *t, uint64_t begin, uint64_t end,
                                alnplug_message *message) {
    const dna_request *r = dna_request_of(t);
    ksw2_item *items =
        buffer_reserve(&w->buffers[BUFFER_ITEMS], (int64_t)((end - begin) * sizeof *items));
    size_t count = 0;
    int64_t symbols = 0;
    for (uint64_t index = begin; items != NULL && index < end; index++) {
        ksw2_item *item = &items[count];
        *item = (ksw2_item){.index = index};
        const alnplug_status refusal = ksw2_job_read(r, index, &item->job, NULL);
        if (refusal != ALNPLUG_OK) {
            task_refuse(t, index, refusal);
            continue;
        }
        symbols += (int64_t)item->job.query.length + item->job.target.length;
        count++;
    }
    uint8_t *letters = buffer_reserve(&w->buffers[BUFFER_LETTERS], symbols);
    if (items == NULL || letters == NULL)
        return FAIL_MEMORY(message, "a plan");
    for (ksw2_item *item = items; item < items + count; item++) {
        uint8_t *target = letters + item->job.query.length;
        pool_letters(&r->queries, item->job.query, letters);
        pool_letters(&r->targets, item->job.target, target);
        item->query = letters;
        item->target = target;
        letters = target + item->job.target.length;
    }
    TRY(ksw2_run_fills(w, t, items, count, message));
    for (const ksw2_item *item = items; item < items + count; item++)
        if (!item->is_done)
            TRY(ksw2_run_sweep(w, t, item, message));
    return ALNPLUG_OK;
}

static uint64_t portion(const request *r, uint64_t begin, cpu_threads threads) {
    const uint64_t most = (uint64_t)clamp64((int64_t)r->job_count / threads.count, 1, JOBS_AT_ONCE);
    uint64_t end = begin;
    for (int64_t cells = 0; end < r->job_count && end - begin < most && cells < CELLS_AT_ONCE;
         end++)
        cells += r->spec->job_cost(r, end);
    return end - begin;
}

static alnplug_status admit(const request *r, alnplug_message *message) {
    return dna_admit_few_scores(r, true, message);
}

const cpu_operation ksw2_cpu = {{.spec = &ksw2_spec, .admit = admit}, portion, run_range, NULL};
