/* The text of an input, plain or inflated. */
#ifndef IO_DECODER_H
#define IO_DECODER_H

#include "gunzip.h"

#include <htslib/bgzf.h>

typedef struct decoder {
    input input;
    int threads;       /* that htslib may use for BGZF */
    bool forgives_end; /* a missing BGZF end marker is only a warning */
    gunzip *gunzip;
    BGZF *blocks;
    guint64 given; /* bytes, by `blocks` */
} decoder;

/* As the calls of an input, which must be open. */
bool decoder_begin(decoder *d, GError **error);
ssize_t decoder_read(decoder *d, void *to, size_t most, GError **error);
void decoder_close(decoder *d);

/* For BAM, in place of decoder_read(). NULL if memory has run out. */
BGZF *decoder_blocks(decoder *d);

#endif
