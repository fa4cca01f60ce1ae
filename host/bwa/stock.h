/* BWA's side: its headers, and the functions that the linker's --wrap redirects. */
#ifndef BWA_STOCK_H
#define BWA_STOCK_H

#include "wrapped.h"

#include <alnplug/adapter.h>
#include <bwa/bwamem.h>
#include <bwa/ksw.h>
#include <stdbool.h>

#define BWA_VERSION "0.7.17"

/* libbwa has these, but no header does. */
extern char *bwa_pg;
void kt_for(int threads, void (*body)(void *, int, int), void *data, int count);
void kt_pipeline(int threads, void *(*stage)(void *, int, void *), void *shared, int stages);

WRAPPED(ksw_extend2);
WRAPPED(ksw_global2);
WRAPPED(ksw_align2);

/* Set if alignment calls go to a plugin. */
extern alnplug_adapter *calls_adapter;

#endif
