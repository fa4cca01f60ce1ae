#include "dna_pair_ref.h"

#include "runtime/message.h"

#include <stdlib.h>

alnplug_status run_mimic_job(task *t, uint64_t index, alnplug_message *message) {
    const request *r = &t->request;
    mimic_job j;
    const alnplug_status refusal = mimic_job_read(r, index, &j, NULL);
    if (refusal != ALNPLUG_OK) {
        task_refuse(t, index, refusal);
        return ALNPLUG_OK;
    }
    const size_t symbols = (size_t)j.query.length + j.target.length;
    cigar path = {malloc(symbols * (sizeof *path.words + 1)), 0};
    if (path.words == NULL)
        return FAIL_MEMORY(message, "an alignment");
    uint8_t *query = (uint8_t *)(path.words + symbols), *target = query + j.query.length;
    mimic_letters(&r->queries, j.query, query);
    mimic_letters(&r->targets, j.target, target);
    const mimic_pair p = {&r->mimic, &j, query, target, (int)j.query.length, (int)j.target.length};
    mimic_hit hit = {.bwa = {0}};
    hit.status = mimic_family(r->mimic.operation) == MIMICS_KSW2 ? ksw2_align(&p, &hit.ksw2, &path)
                                                                 : bwa_align(&p, &hit.bwa, &path);
    hit.cigar = path.words;
    hit.cigar_count = path.count;
    const alnplug_status status = hit.status == ALNPLUG_OUT_OF_MEMORY
                                      ? FAIL_MEMORY(message, "an alignment")
                                      : task_answer(t, index, &hit, message);
    free(path.words);
    return status;
}
