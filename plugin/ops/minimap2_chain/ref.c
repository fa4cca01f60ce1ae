/* The sort, the chains, and the steps of one read. */
#include "ref.h"

#include "ref/operation.h"
#include "runtime/message.h"

#include <stdlib.h>
#include <string.h>

void *ref_allocate(ref_read *r, size_t bytes) {
    void **block = calloc(1, sizeof *block + bytes);
    if (block == NULL)
        longjmp(r->no_memory, 1);
    *block = r->blocks;
    r->blocks = block;
    return block + 1;
}

static void swap(keyed *a, keyed *b) {
    const keyed was = *a;
    *a = *b;
    *b = was;
}

/* Sets `begins` at each range's first item. */
static void deal(keyed *items, int count, int shift, bool *begins) {
    int cursors[256] = {0}, ends[256] = {0};
    for (int i = 0; i < count; i++)
        ends[items[i].key >> shift & 255]++;
    for (int byte = 1; byte < 256; byte++) {
        cursors[byte] = ends[byte - 1];
        ends[byte] += ends[byte - 1];
        begins[cursors[byte]] = true;
    }
    for (int byte = 0; byte < 256; byte++)
        while (cursors[byte] < ends[byte]) { /* the hole holds the lifted item */
            keyed *hole = &items[cursors[byte]];
            swap(hole, &items[cursors[hole->key >> shift & 255]++]);
        }
}

/* A byte in which a range's keys agree deals nothing, so all ranges can go byte by byte. */
void ref_sort(ref_read *r, keyed *items, int count) {
    bool *begins = REF_ARRAY(r, bool, count + 1);
    begins[count] = true;
    for (int shift = 56; shift >= 0; shift -= 8)
        for (int begin = 0, end = 1; begin < count; begin = end++) {
            while (!begins[end])
                end++;
            if (end - begin > 64)
                deal(items + begin, end - begin, shift, begins + begin);
        }
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0 && items[j - 1].key > items[j].key; j--)
            swap(&items[j - 1], &items[j]);
}

static void sort_anchors(ref_read *r) {
    const int count = r->result.anchor_count;
    keyed *order = REF_ARRAY(r, keyed, count);
    alnplug_anchor *sorted = REF_ARRAY(r, alnplug_anchor, count);
    for (int i = 0; i < count; i++)
        order[i] = (keyed){anchor_key(&r->anchors[i]), i};
    ref_sort(r, order, count);
    for (int i = 0; i < count; i++)
        sorted[i] = r->anchors[order[i].index];
    r->anchors = sorted;
}

static alnplug_chain walk(const chain_pass *pass, const scored *scores, const bool *is_used,
                          int last) {
    alnplug_chain best = {0, 0};
    uint32_t count = 0;
    for (int at = last; at >= 0 && !is_used[at];) {
        at = scores[at].from;
        const alnplug_chain here = {++count, scores[last].score - (at >= 0 ? scores[at].score : 0)};
        best = here.score > best.score ? here : best;
        if (pass->method != PASS_SPLICED_SCAN && (int64_t)best.score - here.score > pass->band)
            break;
    }
    return best;
}

/* Lists each chain by its first anchor's key and its last anchor, at which `found` has it. */
static int find_chains(ref_read *r, const chain_pass *pass, const scored *scores, keyed *listed,
                       alnplug_chain *found) {
    keyed *ends = REF_ARRAY(r, keyed, r->result.anchor_count);
    bool *is_used = REF_ARRAY(r, bool, r->result.anchor_count);
    int end_count = 0, count = 0;
    for (int i = 0; i < r->result.anchor_count; i++)
        if (scores[i].score >= r->rules->min_score)
            ends[end_count++] = (keyed){(uint64_t)scores[i].score, i};
    ref_sort(r, ends, end_count);
    while (end_count-- > 0) {
        const int last = ends[end_count].index;
        const alnplug_chain chain = found[last] = walk(pass, scores, is_used, last);
        int first = last;
        for (int n = 0, at = last; n < (int)chain.anchor_count; n++, at = scores[at].from)
            is_used[first = at] = true;
        if (chain.anchor_count > 0 && (int)chain.anchor_count >= r->rules->min_anchors &&
            chain.score >= r->rules->min_score)
            listed[count++] = (keyed){anchor_key(&r->anchors[first]), last};
    }
    return count;
}

static void make_chains(ref_read *r, const chain_pass *pass) {
    sort_anchors(r);
    const int room = r->result.anchor_count;
    const scored *scores = ref_run_pass(r, pass);
    keyed *listed = REF_ARRAY(r, keyed, room);
    alnplug_chain *found = REF_ARRAY(r, alnplug_chain, room);
    r->result.chain_count = find_chains(r, pass, scores, listed, found);
    ref_sort(r, listed, r->result.chain_count);
    alnplug_anchor *anchors = REF_ARRAY(r, alnplug_anchor, room);
    r->chains = REF_ARRAY(r, alnplug_chain, room);
    r->result.anchor_count = 0;
    for (int n = 0; n < r->result.chain_count; n++) {
        r->chains[n] = found[listed[n].index];
        const int begin = r->result.anchor_count;
        r->result.anchor_count += (int32_t)r->chains[n].anchor_count;
        for (int to = r->result.anchor_count, at = listed[n].index; to > begin;
             at = scores[at].from)
            anchors[--to] = r->anchors[at];
    }
    r->anchors = anchors;
}

static void chain_read(ref_read *r) {
    ref_find_anchors(r);
    make_chains(r, &r->rules->passes[0]);
    if (r->result.chain_count < 2 || r->rules->passes[1].method == PASS_NONE)
        return;
    const int covered = (int)(r->anchors[r->chains[0].anchor_count - 1].read_position -
                              r->anchors[0].read_position);
    if (r->length - covered > r->rules->rejoin_length ||
        (float)covered > (float)r->length * r->rules->rejoin_share)
        make_chains(r, &r->rules->passes[1]);
}

static alnplug_status answer(task *t, uint64_t index, alnplug_sequence read, ref_read *r,
                             alnplug_message *message) {
    if (setjmp(r->no_memory) != 0)
        return FAIL_MEMORY(message, "a read's chains");
    uint8_t *bases = REF_ARRAY(r, uint8_t, read.length);
    pool_letters(&chain_request_of(t)->reads, read, bases);
    r->bases = bases;
    chain_read(r);
    uint64_t *words;
    TRY(chain_answer(t, index, r->result, &words, message));
    const size_t anchors = (size_t)r->result.anchor_count, chains = (size_t)r->result.chain_count;
    if (words != NULL) {
        memcpy(words, r->anchors, anchors * sizeof *r->anchors);
        memcpy(words + 2 * anchors, r->chains, chains * sizeof *r->chains);
        memcpy(words + 2 * anchors + chains, r->seeds,
               (size_t)r->result.seed_count * sizeof *r->seeds);
    }
    return ALNPLUG_OK;
}

static alnplug_status run_job(task *t, uint64_t index, alnplug_message *message) {
    alnplug_minimap2_chain_job job;
    const alnplug_status refusal = chain_job_read(chain_request_of(t), index, &job, NULL);
    if (refusal != ALNPLUG_OK) {
        task_refuse(t, index, refusal);
        return ALNPLUG_OK;
    }
    ref_read r = {minimizers_of(t), &chain_request_of(t)->rules, .length = (int)job.read.length,
                  .name_rank = job.name_rank};
    const alnplug_status status = answer(t, index, job.read, &r, message);
    while (r.blocks != NULL) {
        void **block = r.blocks;
        r.blocks = *block;
        free((void *)block);
    }
    return status;
}

const ref_operation minimap2_chain_ref = {{.spec = &minimap2_chain_spec}, run_job};
