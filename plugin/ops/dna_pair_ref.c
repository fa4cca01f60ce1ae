#include "dna_pair_ref.h"

#include "runtime/message.h"

#include <stdlib.h>

alnplug_status dna_ref_answer(task *t, uint64_t index, dna_call call, alnplug_message *message) {
    const dna_request *r = dna_request_of(t);
    const dna_job *j = call.job;
    dna_hit *hit = call.hit;
    if (hit->status != ALNPLUG_OK)
        return dna_answer(t, index, hit, message);
    const size_t symbols = (size_t)j->query.length + j->target.length;
    cigar path = {malloc(symbols * (sizeof *path.words + 1)), 0};
    if (path.words == NULL)
        return FAIL_MEMORY(message, "an alignment");
    uint8_t *query = (uint8_t *)(path.words + symbols), *target = query + j->query.length;
    pool_letters(&r->queries, j->query, query);
    pool_letters(&r->targets, j->target, target);
    const dna_pair p = {&r->scoring, j, query, target, (int)j->query.length, (int)j->target.length};
    hit->status = call.align(&p, hit, &path);
    hit->cigar = path.words;
    hit->cigar_count = path.count;
    const alnplug_status status = hit->status == ALNPLUG_OUT_OF_MEMORY
                                      ? FAIL_MEMORY(message, "an alignment")
                                      : dna_answer(t, index, hit, message);
    free(path.words);
    return status;
}
