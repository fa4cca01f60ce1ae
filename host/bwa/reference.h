/* The text of an index: its contigs end to end, and then the reverse complement of all that. */
#ifndef BWA_REFERENCE_H
#define BWA_REFERENCE_H

#include "stock.h"

typedef struct span {
    int64_t begin, end;
} span;

typedef struct reference {
    const bwaidx_t *index;
    int64_t length;  /* of one strand */
    int64_t *starts; /* of each contig, and then the length */
    /* The contig at each multiple of 2^shift. */
    int *landmarks;
    int shift;
} reference;

void reference_init(reference *r, const bwaidx_t *index);
void reference_clear(reference *r);

/* Returns the contig of a position in the text, and sets its span on that strand. */
static inline int reference_contig(const reference *r, int64_t position, span *contig) {
    const bool is_reverse = position >= r->length;
    const int64_t forward = is_reverse ? 2 * r->length - 1 - position : position;
    int low = r->landmarks[forward >> r->shift];
    for (int high = r->landmarks[(forward >> r->shift) + 1]; low < high;) {
        const int middle = high - (high - low) / 2;
        if (r->starts[middle] <= forward)
            low = middle;
        else
            high = middle - 1;
    }
    *contig = is_reverse
                  ? (span){2 * r->length - r->starts[low + 1], 2 * r->length - r->starts[low]}
                  : (span){r->starts[low], r->starts[low + 1]};
    return low;
}

static inline void reference_prefetch(const reference *r, int64_t position) {
    __builtin_prefetch(r->index->pac +
                       (position < r->length ? position : 2 * r->length - 1 - position) / 4);
}

/* Writes the letters of a span that lies on one strand, from its end down if `is_backwards`. */
void reference_copy(const reference *r, span s, bool is_backwards, uint8_t *out);

#endif
