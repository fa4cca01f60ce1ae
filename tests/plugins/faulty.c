/* The ref plugin with the fault that the variable FAULT names. */
#include <alnplug/bwa_seed.h>
#include <alnplug/host.h>
#include <alnplug/minimap2_chain.h>
#include <pthread.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define REMEMBERED 4096

static const alnplug_plugin *ref;
static alnplug_plugin table;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct submission {
    const alnplug_instance *instance;
    alnplug_ticket ticket;
    alnplug_batch batch;
} submissions[REMEMBERED];
static size_t submitted;

/* The latest counts, since a new instance may have the address of an old one. */
static alnplug_batch batch_of(const alnplug_instance *instance, alnplug_ticket ticket) {
    alnplug_batch found = {0};
    pthread_mutex_lock(&lock);
    for (size_t age = 1; age <= REMEMBERED && found.size == 0; age++) {
        const struct submission *s = &submissions[(submitted - age) % REMEMBERED];
        if (s->instance == instance && s->ticket == ticket)
            found = s->batch;
    }
    pthread_mutex_unlock(&lock);
    return found;
}

static bool has(const char *fault) {
    const char *chosen = getenv("FAULT");
    return chosen != NULL && strcmp(chosen, fault) == 0;
}

static alnplug_status faulty_submit(alnplug_instance *instance, const alnplug_batch *batch,
                                    alnplug_ticket *ticket, alnplug_message *message) {
    if (has("crash"))
        (void)raise(SIGKILL);
    if (has("exit"))
        _exit(0);
    if (has("print"))
        puts("debugging");
    alnplug_batch changed = *batch;
    alnplug_params params;
    if (has("ignored-flag") && batch->size == sizeof *batch && batch->operation <= ALNPLUG_SEARCH) {
        params = *(const alnplug_params *)batch->params;
        params.flags &= 0xff;
        changed.params = &params;
        batch = &changed;
    }
    if (has("too-large"))
        return ALNPLUG_TOO_LARGE;
    if (has("exact-sizes") && batch->size != sizeof *batch)
        return ALNPLUG_INVALID;
    pthread_mutex_lock(&lock);
    const alnplug_status status = ref->submit(instance, batch, ticket, message);
    if (status == ALNPLUG_OK)
        submissions[submitted++ % REMEMBERED] = (struct submission){instance, *ticket, changed};
    pthread_mutex_unlock(&lock);
    return has("never-busy") && status == ALNPLUG_BUSY ? ALNPLUG_OUT_OF_MEMORY : status;
}

static void spoil(const alnplug_align_job *job, uint64_t index, alnplug_hit *hit) {
    if (has("score") && job->query.length % 32 == 0 && job->query.length > 0)
        hit->score++;
    if (has("overflow"))
        hit->score = (int16_t)hit->score;
    if (has("neighbour") && index % 32 == 31)
        hit->target_end = hit[-1].target_end;
    if (has("tie") && hit->cigar_count == 3 &&
        hit->cigar[2] >> 4 > 1) { /* a gap one to the right */
        ((uint32_t *)hit->cigar)[0] += 16;
        ((uint32_t *)hit->cigar)[2] -= 16;
    }
    if (has("declines") && index % 3 == 1 && hit->status == ALNPLUG_OK)
        *hit = (alnplug_hit){.status = index % 2 == 0 ? ALNPLUG_UNSUPPORTED : ALNPLUG_TOO_LARGE};
}

static alnplug_status faulty_poll(alnplug_instance *instance, alnplug_ticket ticket,
                                  int64_t microseconds, alnplug_completion *completion,
                                  alnplug_message *message) {
    while (has("hang"))
        pause();
    const alnplug_status status =
        ref->poll(instance, has("oldest-first") ? ALNPLUG_ANY_TICKET : ticket, microseconds,
                  completion, message);
    if (status != ALNPLUG_OK || completion->size < sizeof *completion)
        return status;
    const alnplug_batch b = batch_of(instance, completion->ticket);
    for (uint64_t i = 0; has("position") && b.operation == ALNPLUG_BWA_SEED && i < b.job_count;
         i++) {
        const alnplug_bwa_seed_hit *hit = (const alnplug_bwa_seed_hit *)b.hits + i;
        if (hit->position_count > 1)
            ((uint64_t *)hit->positions)[hit->position_count - 1]--;
    }
    for (uint64_t i = 0; has("anchor") && b.operation == ALNPLUG_MINIMAP2_CHAIN && i < b.job_count;
         i++) {
        const alnplug_minimap2_chain_hit *hit = (const alnplug_minimap2_chain_hit *)b.hits + i;
        if (hit->anchor_count > 1)
            ((alnplug_anchor *)hit->anchors)[1].flags ^= ALNPLUG_ANCHOR_TANDEM;
    }
    if (has("last-field") && b.operation < ALNPLUG_BWA_SEED && b.operation > ALNPLUG_SEARCH &&
        b.job_count > 0)
        ((int32_t *)((char *)b.hits + b.job_count * b.hit_stride))[-1]++;
    if (b.operation != ALNPLUG_ALIGN || b.hit_stride != sizeof(alnplug_hit) ||
        b.job_stride != sizeof(alnplug_align_job))
        return status;
    for (uint64_t i = 0; i < b.job_count; i++) {
        alnplug_hit *hit = (alnplug_hit *)b.hits + i;
        const alnplug_status before = hit->status;
        spoil((const alnplug_align_job *)b.jobs + i, i, hit);
        completion->refused_count += hit->status != before;
    }
    return status;
}

static void forgetful_fini(alnplug_instance *instance) {
    alnplug_completion done = {.size = sizeof done};
    while (ref->poll(instance, ALNPLUG_ANY_TICKET, ALNPLUG_FOREVER, &done, NULL) == ALNPLUG_OK)
        memset(batch_of(instance, done.ticket).hits, 0xff, sizeof(alnplug_hit));
    ref->fini(instance);
}

static alnplug_status decline_pool(alnplug_instance *instance, const alnplug_pool *pool,
                                   const char *alphabet, alnplug_message *message) {
    (void)instance, (void)pool, (void)alphabet, (void)message;
    return ALNPLUG_UNSUPPORTED;
}

const alnplug_plugin *alnplug_entry(uint32_t host_abi_version) {
    const char *options;
    if (table.size != 0)
        return &table;
    if (has("no-table") || alnplug_load("ref", &ref, &options, NULL) != ALNPLUG_OK)
        return NULL;
    table = *ref;
    table.name = "faulty";
    table.abi_version = host_abi_version + (has("too-new") ? 0x10000 : has("newer-minor") ? 7 : 0);
    table.submit = faulty_submit;
    table.poll = has("no-poll") ? NULL : faulty_poll;
    table.fini = has("no-drain") ? forgetful_fini : ref->fini;
    table.register_pool = has("too-large") ? decline_pool : NULL;
    return &table;
}
