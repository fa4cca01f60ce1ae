/* Inflating gzip with ISA-L: any number of members, BGZF's among them, with any zeros after each.
 */
#ifndef IO_GUNZIP_H
#define IO_GUNZIP_H

#include "input.h"

typedef struct gunzip gunzip;

/* The input must have begun, and must outlast it. Free it with g_free(). */
gunzip *gunzip_new(input *in);

/* As input_read(). */
ssize_t gunzip_read(gunzip *g, void *to, size_t most, GError **error);

/* At the end: whether the last member was a block of BGZF with data, and not its empty end marker.
 */
bool gunzip_lacks_end_marker(const gunzip *g);

#endif
