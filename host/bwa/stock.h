/* BWA's side: its headers, and the functions that the linker's --wrap redirects. */
#ifndef BWA_STOCK_H
#define BWA_STOCK_H

#include "wrapped.h"

#include <alnplug/adapter.h>
#include <stdbool.h>

#ifdef HAVE_BWA_SOURCE
#include <bwamem.h>
#include <ksw.h>
#else
#include <bwa/bwamem.h>
#include <bwa/ksw.h>
#endif

/* libbwa has these, but no header does. Its loops' counts are int or long, by the release. Either
 * way they fit an int, and a body may be given a long. */
extern char *bwa_pg;
void kt_for(int threads, void (*body)(void *, long, int), void *data, int count);

WRAPPED(ksw_extend2);
WRAPPED(ksw_global2);
WRAPPED(ksw_align2);

/* Set if alignment calls go to a plugin. */
extern alnplug_adapter *calls_adapter;

#endif
