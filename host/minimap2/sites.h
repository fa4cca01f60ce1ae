/* minimap2's splice models, as the donor and acceptor scores that ksw2.h takes. */
#ifndef MINIMAP2_SITES_H
#define MINIMAP2_SITES_H

#include <stdint.h>

typedef struct splice_model {
    int flags; /* KSW_EZ_* */
    int noncanonical_cost, junction_bonus, junction_penalty;
    const uint8_t *junctions; /* the annotation of each target symbol, or NULL */
} splice_model;

void sites_score(const splice_model *model, const uint8_t *target, int length, int8_t *donors,
                 int8_t *acceptors);

#endif
