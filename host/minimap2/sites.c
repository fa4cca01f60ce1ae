/* An intron can be 200 kb long, so these loops are written for the compiler to vectorise. */
#include "sites.h"

#include "stock.h"

enum { A, C, G, T, NONE = 0xff };
enum { PURINE = G, PYRIMIDINE = T }; /* a letter's kind is letter | 2 */

/* The two letters at one end of an intron, in the target's order, for GT-AG, GC-AG and AT-AC
 * introns; and the kind that the next letter inwards has in the best GT-AG introns. */
typedef struct motif {
    uint8_t letters[3][2];
    uint8_t flank;
} motif;

/* By whether the target runs backwards, then by the transcript's strand: the donor and the
 * acceptor. */
static const motif motifs[2][2][2] = {
    {{{{{G, T}, {G, C}, {A, T}}, PURINE}, {{{A, G}, {NONE}, {A, C}}, PYRIMIDINE}},
     {{{{C, T}, {NONE}, {G, T}}, PURINE}, {{{A, C}, {G, C}, {A, T}}, PYRIMIDINE}}},
    {{{{{G, A}, {NONE}, {C, A}}, PYRIMIDINE}, {{{T, G}, {C, G}, {T, A}}, PURINE}},
     {{{{C, A}, {C, G}, {T, A}}, PYRIMIDINE}, {{{T, C}, {NONE}, {T, G}}, PURINE}}}};

typedef struct site_scores {
    int8_t unflanked, gc_ag, at_ac, other;
} site_scores;

static site_scores scores_of(const splice_model *model) {
    if (model->flags & KSW_EZ_SPLICE_CMPLX)
        return (site_scores){-3, -5, -7, -10};
    const int8_t other = (int8_t)-model->noncanonical_cost;
    return (site_scores){(int8_t)(model->flags & KSW_EZ_SPLICE_FLANK ? other / 2 : 0), other, other,
                         other};
}

static int8_t if_pair(const uint8_t *pair, const uint8_t *letters, int8_t score, int8_t otherwise) {
    const uint8_t difference = (pair[0] ^ letters[0]) | (pair[1] ^ letters[1]);
    return (int8_t)(difference == 0 ? score : otherwise);
}

static void score_motifs(motif m, site_scores s, const uint8_t *restrict pairs,
                         const uint8_t *restrict flanks, int count, int8_t *restrict out) {
    for (int i = 0; i < count; i++) {
        const int8_t best = (int8_t)((uint8_t)(flanks[i] | 2) == m.flank ? 0 : s.unflanked);
        const int8_t rare = if_pair(pairs + i, m.letters[2], s.at_ac, s.other);
        out[i] =
            if_pair(pairs + i, m.letters[0], best, if_pair(pairs + i, m.letters[1], s.gc_ag, rare));
    }
}

static void add_bonuses(const uint8_t *restrict marks, uint8_t wanted, int8_t bonus, int count,
                        int8_t *restrict out) {
    for (int i = 0; i < count; i++)
        out[i] = (int8_t)(out[i] + (marks[i] & wanted ? bonus : 0));
}

/* A mark holds a score and, in its lowest bit, the side of the intron that it is for. */
static void add_scores(const splice_model *model, int side, int count, int8_t *out) {
    for (int i = 0; i < count; i++) {
        const int mark = model->junctions[i + 1];
        out[i] =
            (int8_t)(out[i] + (mark == NONE || (mark & 1) != side ? -model->junction_penalty
                                                                  : (mark >> 1) - KSW_SPSC_OFFSET));
    }
}

void sites_score(const splice_model *model, const uint8_t *target, int length, int8_t *donors,
                 int8_t *acceptors) {
    const bool is_backwards = model->flags & KSW_EZ_REV_CIGAR,
               is_forward = model->flags & KSW_EZ_SPLICE_FOR,
               has_strand = is_forward || model->flags & KSW_EZ_SPLICE_REV;
    const site_scores scores = scores_of(model);
    memset(donors, has_strand ? scores.other : 0, (size_t)length);
    memset(acceptors, has_strand ? scores.other : 0, (size_t)length);
    if (has_strand && length > 2) {
        const motif *m = motifs[is_backwards][!is_forward];
        score_motifs(m[0], scores, target + 1, target + 3, length - 4, donors);
        score_motifs(m[1], scores, target + 1, target, length - 2, acceptors + 2);
    }
    const bool meets_donor_first = is_forward != is_backwards;
    if (model->junctions != NULL && model->flags & KSW_EZ_SPLICE_SCORE) {
        add_scores(model, !meets_donor_first, length - 1, donors);
        add_scores(model, meets_donor_first, length - 1, acceptors);
    } else if (model->junctions != NULL && has_strand) {
        /* The marks of a donor and an acceptor are 1 and 2, or on the reverse strand 4 and 8. */
        const uint8_t donor = is_forward ? 1 : 4, acceptor = is_forward ? 2 : 8;
        const int8_t bonus = (int8_t)model->junction_bonus;
        add_bonuses(model->junctions + 1, meets_donor_first ? donor : acceptor, bonus, length - 1,
                    donors);
        add_bonuses(model->junctions, meets_donor_first ? acceptor : donor, bonus, length,
                    acceptors);
    }
}
