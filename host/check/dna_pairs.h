/* What the cases of ksw2.h and bwa.h share: batches of hard pairs, compared with ref. A plugin may
 * decline a job, but with the aligners' own scoring it must run most of those that ref does. */
#ifndef CHECK_DNA_PAIRS_H
#define CHECK_DNA_PAIRS_H

#include "conformance.h"
#include "hard_pair.h"

#define DNA_PAIR_ROOM 80 /* bytes for params or a job, with room to spare, as a newer host has */

typedef union any_job {
    struct {
        alnplug_sequence query, target;
        uint32_t flags;
    };
    char room[DNA_PAIR_ROOM];
} any_job;

typedef struct scores {
    int match, mismatch; /* both positive */
    alnplug_gap gap;
    bool is_usual;
} scores;

/* Random values, of which a job uses those that its operation has. */
typedef struct job_choices {
    uint32_t operation, bits;
    int band, zdrop, bonus;
    const int8_t *sites[2]; /* scores of donors and of acceptors */
} job_choices;

/* Of an extension with three operations. */
typedef struct dna_pair_cases {
    const char *extension;
    uint32_t first_operation;
    void (*fill_params)(rng *random, uint32_t operation, scores s, void *params);
    void (*fill_job)(const job_choices *choices, void *job); /* which has its sequences */
} dna_pair_cases;

bool dna_pairs_agree(conformance *e, const dna_pair_cases *cases);

#endif
