/* What the cases of the extensions with an alnplug_index_table share. */
#ifndef CHECK_INDEXED_H
#define CHECK_INDEXED_H

#include "conformance.h"

/* If so, the test is skipped. */
bool conformance_lacks(conformance *e, const char *extension);

bool conformance_registers(conformance *e, const char *extension, const void *index,
                           alnplug_status wanted, const char *what);
bool conformance_drops(conformance *e, const char *extension, const void *index);

bool conformance_submits(conformance *e, const alnplug_batch *batch, alnplug_ticket *ticket,
                         alnplug_status wanted, const char *what);

/* Runs the batch on ref. Then submits it to the plugin, with these hits in place of its own. The
 * index is registered only for so long, since an open batch must keep it. */
bool conformance_start_indexed(conformance *e, const char *extension, const void *index,
                               alnplug_batch *batch, void *hits, alnplug_ticket *ticket);

/* The plugin's array, which is the first, must be aligned to 8 bytes, or NULL if it is empty. */
bool is_same_array(const void *got, const void *wanted, size_t bytes);

#endif
