/* Extending seeds to both sides, many at once.
 *
 * The left side comes first, from the seed's score, and the right goes on from its result. Each has
 * a band of -w, and once more twice that if its score rose or is the left's, and it strayed at
 * least three quarters of the band. It runs to the read's end if that scores above 0 and costs less
 * than -L. */
#ifndef BWA_EXTEND_H
#define BWA_EXTEND_H

#include "reference.h"

typedef struct read_to_extend {
    const mem_opt_t *options;
    const reference *reference;
    const uint8_t *letters, *reversed;
    int length;
    bool takes_shortcuts; /* an extension that can have no gap is no call */
} read_to_extend;

typedef struct extension {
    const placed_seed *seed;
    span window;         /* of the text, which it may use */
    mem_alnreg_t region; /* the result: its ends, its two scores and its band */
} extension;

void extend_all(const read_to_extend *read, extension *extensions, size_t count);

#endif
