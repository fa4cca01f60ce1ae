/* Between the cpu plugin's seeding and its inner loops, which are compiled for each instruction
 * set, since the newer ones can count bits. */
#ifndef BWA_SEED_CPU_KERNEL_H
#define BWA_SEED_CPU_KERNEL_H

#include "cpu/isa.h"
#include "spec.h"

#define DEVICE static inline __attribute__((always_inline))
#define GLOBAL
#include "gpu/bwa_seed/search.h"

#define SEEDING_READS 256 /* that a thread takes at once, at most */

/* A match in 16 bytes: the low 32 bits of each number, and the next 8. */
typedef struct packed_match {
    uint32_t low[3];
    uint8_t high[4];
} packed_match;

/* The plugin's own additions to an index. */
typedef struct cpu_index {
    const uint32_t *bwt;
    const void *samples;
    fm_shape shape;
    uint64_t masks[FM_BLOCK_BASES + 1][2]; /* see cpu_rank.h */
    /* The match of every word of so many bases, which saves a search its first steps. The first
     * base to be added is in the lowest bits of a word's number. */
    int word_length;
    packed_match *words;
    size_t words_bytes;
} cpu_index;

typedef struct seed_list {
    listed_seed *seeds; /* from malloc */
    size_t count, room;
} seed_list;

typedef struct coded_read {
    const uint8_t *letters;
    int length;
    uint32_t last_seed, seed_count;
    uint64_t job;
} coded_read;

/* A row on its way to a sampled one. */
typedef struct walk {
    uint64_t row;
    uint64_t *position;
} walk;

#define NO_POSITION UINT64_MAX

typedef struct seed_kernels {
    /* Adds each base to the words of `known` bases that have the numbers [begin, end). */
    void (*fill_words)(const cpu_index *index, int known, uint64_t begin, uint64_t end);
    /* Lists the reads' seeds. False if memory has run out. */
    bool (*search)(const cpu_index *index, const seed_rules *rules, coded_read *reads, size_t count,
                   seed_list *list);
    /* Writes the positions. `spare` is as large as `walks`, and both are spoilt. False if some walk
     * was too long, which gives NO_POSITION. */
    bool (*locate)(const cpu_index *index, walk *walks, walk *spare, size_t count);
} seed_kernels;

#define SEED_KERNELS(isa) seed_fill_words_##isa, seed_search_##isa, seed_locate_##isa
#define DECLARE_SEED_KERNELS(isa, ...)                                                             \
    extern __typeof__(*((seed_kernels *)0)->fill_words) seed_fill_words_##isa;                     \
    extern __typeof__(*((seed_kernels *)0)->search) seed_search_##isa;                             \
    extern __typeof__(*((seed_kernels *)0)->locate) seed_locate_##isa;
ISAS(DECLARE_SEED_KERNELS)

#endif
