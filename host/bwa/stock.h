/* BWA's side: its headers, and the functions that the linker's --wrap redirects. */
#ifndef BWA_STOCK_H
#define BWA_STOCK_H

#include "wrapped.h"

#include <alnplug/adapter.h>
#include <stdbool.h>

#ifdef HAVE_BWA_SOURCE
#include <bwamem.h>
#include <kbtree.h>
#include <ksort.h>
#include <ksw.h>
#include <utils.h>
#else
#include <bwa/bwamem.h>
#include <bwa/kbtree.h>
#include <bwa/ksort.h>
#include <bwa/ksw.h>
#include <bwa/utils.h>
#endif

/* Around the code that a macro of BWA's writes. */
#define BWA_CODE_BEGIN                                                                             \
    _Pragma("GCC diagnostic push") _Pragma("GCC diagnostic ignored \"-Wconversion\"")              \
        _Pragma("GCC diagnostic ignored \"-Wsign-conversion\"")
#define BWA_CODE_END _Pragma("GCC diagnostic pop")

/* The library has what follows, but no header does. The structs have its layout, under our names.
 */
extern char *bwa_pg;

/* Bases [begin, begin + length) of the read, at a position in the text of both strands. */
typedef struct placed_seed {
    int64_t position;
    int32_t begin, length;
    int score;
} placed_seed;

typedef struct chain {
    int count, room, first_shadowed, contig;
    uint32_t weight : 29, standing : 2, is_alt : 1;
    float repeat_share; /* of the read */
    int64_t position;
    placed_seed *seeds;
} chain;

typedef struct chain_list {
    size_t count, room;
    chain *chains;
} chain_list;

/* mem_chain() leaves the read's sorted seeds in the first. */
typedef struct seeding_buffers {
    bwtintv_v seeds, some, *spare[2];
} seeding_buffers;

chain_list mem_chain(const mem_opt_t *o, const bwt_t *bwt, const bntseq_t *contigs, int length,
                     const uint8_t *read, seeding_buffers *buffers);
int mem_chain_flt(const mem_opt_t *o, int count, chain *chains);
void mem_flt_chained_seeds(const mem_opt_t *o, const bntseq_t *contigs, const uint8_t *text,
                           int length, const uint8_t *read, int count, chain *chains);
mem_alnreg_v mem_align1_core(const mem_opt_t *o, const bwt_t *bwt, const bntseq_t *contigs,
                             const uint8_t *text, int length, char *read, seeding_buffers *buffers);
int mem_sort_dedup_patch(const mem_opt_t *o, const bntseq_t *contigs, const uint8_t *text,
                         uint8_t *read, int count, mem_alnreg_t *regions);
int mem_matesw(const mem_opt_t *o, const bntseq_t *contigs, const uint8_t *text,
               const mem_pestat_t *sizes, const mem_alnreg_t *anchor, int length,
               const uint8_t *mate, mem_alnreg_v *regions);
int mem_mark_primary_se(const mem_opt_t *o, int count, mem_alnreg_t *regions, int64_t number);
void mem_reorder_primary5(int min_score, mem_alnreg_v *regions);
void mem_reg2sam(const mem_opt_t *o, const bntseq_t *contigs, const uint8_t *text, bseq1_t *read,
                 mem_alnreg_v *regions, int flags, const mem_aln_t *mate);
int mem_sam_pe(const mem_opt_t *o, const bntseq_t *contigs, const uint8_t *text,
               const mem_pestat_t *sizes, uint64_t number, bseq1_t *reads, mem_alnreg_v *regions);

/* Its count is int or long, by the release. Either way it fits an int, and a body may be given a
 * long. */
void kt_for(int threads, void (*body)(void *, long, int), void *data, int count);

WRAPPED(bns_get_seq);
WRAPPED(bwt_sa);
WRAPPED(ksw_extend2);
WRAPPED(ksw_global2);
WRAPPED(ksw_align2);

/* Set if alignment calls go to a plugin. */
extern alnplug_adapter *calls_adapter;

#endif
