/* Seeding on the cpu plugin: first the seeds of some reads, and then all their positions. */
#include "cpu/operation.h"
#include "cpu_kernel.h"
#include "runtime/message.h"
#include "runtime/threads.h"
#include "runtime/util.h"

#include <stdlib.h>
#include <sys/mman.h>

#define LONGEST_WORD 12 /* whose table has 256 MiB */
#define ROWS_PER_WORD 16
#define THREAD_WORDS 65536
#define LEAST_READS 32
#define WALKS 4096

enum { BUFFER_LETTERS, BUFFER_SEEDS, BUFFER_WALKS, BUFFER_SHARED };

#define KERNELS_OF(isa, ...) {SEED_KERNELS(isa)},
static const seed_kernels kernels[] = {ISAS(KERNELS_OF)};

typedef struct word_level {
    const seed_kernels *kernels;
    const cpu_index *index;
    int known;
} word_level;

static alnplug_status fill_words(void *context, uint64_t begin, uint64_t end,
                                 alnplug_message *message) {
    (void)message;
    const word_level *level = context;
    level->kernels->fill_words(level->index, level->known, begin, end);
    return ALNPLUG_OK;
}

static void fill_masks(cpu_index *index) {
    for (int k = 0; k < FM_BLOCK_BASES; k++) {
        const int word = k / FM_WORD_BASES;
        memcpy(index->masks[k + 1], index->masks[k], sizeof index->masks[k]);
        index->masks[k + 1][word / 4] |=
            (uint64_t)1 << (32 * (word % 2) + 30 - 2 * (k % FM_WORD_BASES) + (word % 4 < 2));
    }
}

static alnplug_status load_index(void *state, resident *base, alnplug_message *message) {
    const fm_index *from = (const fm_index *)base;
    cpu_index *index = base->copy = calloc(1, sizeof *index);
    if (index == NULL)
        return FAIL_MEMORY(message, "an index");
    *index = (cpu_index){from->given.bwt, from->given.samples, from->shape, .word_length = 1};
    fill_masks(index);
    while (index->word_length < LONGEST_WORD &&
           (uint64_t)ROWS_PER_WORD << 2 * (index->word_length + 1) <= from->shape.first[4])
        index->word_length++;
    const size_t bytes = sizeof *index->words << 2 * index->word_length;
    void *words = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (words == MAP_FAILED)
        return FAIL_MEMORY(message, "a table of the index's words");
    (void)madvise(words, bytes, MADV_HUGEPAGE);
    index->words = words;
    index->words_bytes = bytes;
    word_level level = {&kernels[cpu_isa(state)->number], index, 0};
    for (; level.known < index->word_length; level.known++)
        TRY(threads_run(from->given.threads, (uint64_t)1 << 2 * level.known, THREAD_WORDS,
                        fill_words, &level, message));
    return ALNPLUG_OK;
}

static void unload_index(resident *base) {
    cpu_index *index = base->copy;
    if (index->words != NULL)
        munmap(index->words, index->words_bytes);
    free(index);
}

/* A seed inside another with the same count has that one's positions, moved along. */
typedef struct shared_positions {
    uint64_t *to;
    const uint64_t *from;
    uint32_t count, offset;
} shared_positions;

typedef struct locator {
    const seed_kernels *kernels;
    const cpu_index *index;
    const seed_rules *rules;
    walk *walks; /* and as many spare ones */
    size_t walk_count;
    shared_positions *shared;
    size_t shared_count;
    bool has_given_up; /* on some walk */
} locator;

static void finish_walks(locator *l) {
    l->has_given_up |= !l->kernels->locate(l->index, l->walks, l->walks + WALKS, l->walk_count);
    l->walk_count = 0;
}

static void add_walks(locator *l, const found_seed *seed, uint32_t count, uint64_t *positions) {
    const uint64_t stride = count < seed->count ? seed->count / count : 1;
    for (uint32_t i = 0; i < count; i++) {
        l->walks[l->walk_count++] = (walk){seed->row + i * stride, positions + i};
        if (l->walk_count == WALKS)
            finish_walks(l);
    }
}

/* The seeds are sorted, so of those that begin together the last reaches furthest. */
static void plan_positions(locator *l, const found_seed *seeds, size_t count, uint64_t *positions) {
    const found_seed *furthest = NULL, *ahead = seeds;
    uint64_t *of_furthest = NULL, *of_ahead = positions;
    for (const found_seed *seed = seeds; seed < seeds + count; seed++) {
        for (; ahead < seeds + count && ahead->begin == seed->begin; ahead++) {
            if (furthest == NULL || ahead->end > furthest->end) {
                furthest = ahead;
                of_furthest = of_ahead;
            }
            of_ahead += positions_of(l->rules, ahead->count);
        }
        const uint32_t own = positions_of(l->rules, seed->count);
        if (furthest != NULL && furthest != seed && furthest->count == seed->count)
            l->shared[l->shared_count++] =
                (shared_positions){positions, of_furthest, own, seed->begin - furthest->begin};
        else
            add_walks(l, seed, own, positions);
        positions += own;
    }
}

static void refuse_unplaced(task *t, uint64_t job) {
    const alnplug_bwa_seed_hit *hit = request_hit(t->request, job);
    for (uint64_t i = 0; i < hit->position_count; i++)
        if (hit->positions[i] == NO_POSITION) {
            task_refuse(t, job, ALNPLUG_TOO_LARGE);
            return;
        }
}

static alnplug_status answer(workspace *w, task *t, const coded_read *reads, size_t count,
                             const seed_list *list, alnplug_message *message) {
    const int64_t most = (int64_t)list->count + 1;
    found_seed *seeds = buffer_reserve(&w->buffers[BUFFER_SEEDS], most * (int64_t)sizeof *seeds);
    locator l = {.kernels = &kernels[w->isa->number],
                 .index = t->request->index->copy,
                 .rules = &seed_request_of(t)->rules,
                 .walks = buffer_reserve(&w->buffers[BUFFER_WALKS], 2 * sizeof(walk) * WALKS),
                 .shared =
                     buffer_reserve(&w->buffers[BUFFER_SHARED], most * (int64_t)sizeof *l.shared)};
    if (seeds == NULL || l.walks == NULL || l.shared == NULL)
        return FAIL_MEMORY(message, "positions");
    for (const coded_read *read = reads; read < reads + count; read++) {
        for (uint32_t i = read->seed_count, at = read->last_seed; i-- > 0;
             at = list->seeds[at].previous)
            seeds[i] = list->seeds[at].seed;
        uint64_t *positions;
        TRY(seed_answer(t, read->job, seeds, read->seed_count, &positions, message));
        if (positions != NULL)
            plan_positions(&l, seeds, read->seed_count, positions);
    }
    finish_walks(&l);
    for (const shared_positions *s = l.shared; s < l.shared + l.shared_count; s++)
        for (uint32_t i = 0; i < s->count; i++)
            s->to[i] = s->from[i] + s->offset;
    for (size_t i = 0; l.has_given_up && i < count; i++)
        refuse_unplaced(t, reads[i].job);
    return ALNPLUG_OK;
}

static alnplug_status run_range(workspace *w, task *t, uint64_t begin, uint64_t end,
                                alnplug_message *message) {
    const seed_request *r = seed_request_of(t);
    coded_read reads[SEEDING_READS];
    alnplug_sequence places[SEEDING_READS];
    size_t count = 0;
    int64_t bases = 1;
    for (uint64_t job = begin; job < end; job++) {
        const alnplug_status refusal = seed_job_read(r, job, &places[count], NULL);
        if (refusal != ALNPLUG_OK) {
            task_refuse(t, job, refusal);
            continue;
        }
        reads[count] = (coded_read){NULL, (int)places[count].length, NO_SEED, 0, job};
        bases += places[count++].length;
    }
    uint8_t *letters = buffer_reserve(&w->buffers[BUFFER_LETTERS], bases);
    for (size_t i = 0; letters != NULL && i < count; letters += places[i++].length) {
        pool_letters(&r->reads, places[i], letters);
        reads[i].letters = letters;
    }
    seed_list list = {0};
    const alnplug_status status =
        letters != NULL && kernels[w->isa->number].search(t->request->index->copy, &r->rules, reads,
                                                          count, &list)
            ? answer(w, t, reads, count, &list, message)
            : FAIL_MEMORY(message, "seeds");
    free(list.seeds);
    return status;
}

static uint64_t portion(const request *r, uint64_t begin, cpu_threads threads) {
    return (uint64_t)min64(
        clamp64((int64_t)r->job_count / threads.count, LEAST_READS, SEEDING_READS),
        (int64_t)(r->job_count - begin));
}

const cpu_operation bwa_seed_cpu = {
    {.spec = &bwa_seed_spec, .load_index = load_index, .unload_index = unload_index},
    portion,
    run_range,
    NULL};
