/* The operations that mimic an aligner's own function, ksw2's or BWA's: their batches, their jobs
 * and what every plugin declines. */
#ifndef OPS_DNA_PAIR_H
#define OPS_DNA_PAIR_H

#include "runtime/pool.h"

#include <alnplug/bwa.h>
#include <alnplug/ksw2.h>

/* Each is an extension. A set of them is a mask. */
enum { MIMICS_KSW2 = 1, MIMICS_BWA = 2 };

#define MIMIC_MAX_LENGTH (1 << 22)
#define MIMIC_MAX_CELLS ((int64_t)1 << 32)
#define MIMIC_LETTERS 5

/* What the jobs of a batch share. Two of these may be compared as bytes. */
typedef struct mimic {
    uint32_t operation; /* 0 in a core batch */
    uint32_t flags;
    alnplug_gap gaps[2]; /* ksw2: the two pieces. BWA: deletion and insertion. */
    int highest, lowest; /* score */
    int8_t matrix[28];   /* every score that is in effect, and padding */
} mimic;

typedef union mimic_job {
    struct {
        alnplug_sequence query, target;
        uint32_t flags;
        int32_t band; /* once read: never negative, and never past both lengths */
    };
    alnplug_ksw2_job ksw2;
    alnplug_bwa_job bwa; /* once read: EXTEND2's band is narrowed, as BWA does it */
} mimic_job;

typedef union mimic_hit {
    struct {
        alnplug_status status;
        uint32_t cigar_count;
        const uint32_t *cigar;
    };
    alnplug_ksw2_hit ksw2;
    alnplug_bwa_hit bwa;
} mimic_hit;

typedef struct request request;

/* MIMICS_KSW2, MIMICS_BWA or 0. */
unsigned mimic_family(uint32_t operation);

/* The table of one of these extensions, or NULL. */
const void *mimic_extension(unsigned families, const char *name, uint32_t version);

alnplug_status mimic_read(const alnplug_batch *batch, mimic *out, alnplug_message *message);

/* The cells of the largest job, where a narrow one counts as wide as a device works anyway. */
int64_t mimic_most_work(const request *r);

/* Any status but ALNPLUG_OK belongs in the job's hit. */
alnplug_status mimic_job_read(const request *r, uint64_t index, mimic_job *out,
                              alnplug_message *message);

void mimic_hit_write(const request *r, uint64_t index, const mimic_hit *hit);

/* Writes a sequence's letters. */
void mimic_letters(const pool *p, alnplug_sequence s, uint8_t *out);

/* The most cells that the job's band holds in one row, or one anti-diagonal in ksw2. */
int64_t mimic_width(const mimic *m, const mimic_job *j);

/* The score that an ALIGN2 job must stay below. */
static inline int align2_ceiling(const mimic *m, uint32_t flags) {
    return flags & ALNPLUG_BWA_BYTES ? UINT8_MAX + m->lowest : INT16_MAX;
}

#endif
