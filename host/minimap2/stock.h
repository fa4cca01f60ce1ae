/* minimap2's side: its headers, and the functions that the linker's --wrap redirects. */
#ifndef MINIMAP2_STOCK_H
#define MINIMAP2_STOCK_H

#include "wrapped.h"

#include <alnplug/adapter.h>
#include <stdbool.h>
#include <stdio.h>

#define HAVE_KALLOC
#include <bseq.h>
#include <ksw2.h>
#include <kthread.h>
#include <minimap.h>
#include <mmpriv.h>

WRAPPED(ksw_extz2_sse);
WRAPPED(ksw_extd2_sse);
WRAPPED(ksw_exts2_sse);

#ifndef KSW_EZ_SPLICE_CMPLX /* from 2.25 on */
#define KSW_EZ_SPLICE_CMPLX 0
#endif

/* From 2.29 on, ksw_exts2_sse takes splice scores, and two more arguments. */
#ifdef KSW_EZ_SPLICE_SCORE
#define HAS_SPLICE_SCORES 1
#else
#define HAS_SPLICE_SCORES 0
#define KSW_EZ_SPLICE_SCORE 0
#define KSW_SPSC_OFFSET 0
#endif

#if MINIMAP2_MINOR < 25 /* which has it in map.c */
struct mm_tbuf_s {
    void *km;
    int rep_len, frag_gap;
};
#endif

#if MINIMAP2_MINOR < 29
#define MM_F_SR_RNA 0
#endif

#endif
