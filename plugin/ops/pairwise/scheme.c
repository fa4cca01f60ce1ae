#include "scheme.h"

#include "runtime/message.h"
#include "runtime/sized.h"
#include "runtime/util.h"

#include <stdlib.h>
#include <string.h>

#define MAX_SCORE 127
#define MAX_GAP_COST 32767

static alnplug_status use_score(scheme *s, const char *name, int64_t score,
                                alnplug_message *message) {
    if (llabs(score) > MAX_SCORE)
        return FAIL(message, ALNPLUG_INVALID, "%s score %lld is outside -127 to 127", name,
                    (long long)score);
    s->best = (int)max64(s->best, score);
    s->worst = (int)min64(s->worst, score);
    s->magnitude = (int)max64(s->magnitude, llabs(score));
    return ALNPLUG_OK;
}

static alnplug_status use_gap(scheme *s, const char *name, alnplug_gap gap,
                              alnplug_message *message) {
    if (min64(gap.open, gap.extend) < 0 || max64(gap.open, gap.extend) > MAX_GAP_COST)
        return FAIL(message, ALNPLUG_INVALID, "%s costs of %d and %d are outside 0 to 32767", name,
                    gap.open, gap.extend);
    s->most_open = (int)max64(s->most_open, gap.open);
    s->most_extend = (int)max64(s->most_extend, gap.extend);
    return ALNPLUG_OK;
}

static alnplug_status read_gaps(const alnplug_scoring *in, scheme *out, alnplug_message *message) {
    out->pieces = in->flags & ALNPLUG_TWO_PIECE ? 2 : 1;
    if (out->pieces == 1 && (in->deletion2.open | in->deletion2.extend | in->insertion2.open |
                             in->insertion2.extend) != 0)
        return FAIL(message, ALNPLUG_INVALID,
                    "a second gap piece is set without ALNPLUG_TWO_PIECE");
    out->deletion[0] = in->deletion;
    out->insertion[0] = in->insertion;
    out->deletion[1] = out->pieces == 2 ? in->deletion2 : in->deletion;
    out->insertion[1] = out->pieces == 2 ? in->insertion2 : in->insertion;
    for (int i = 0; i < out->pieces; i++) {
        TRY(use_gap(out, "deletion", out->deletion[i], message));
        TRY(use_gap(out, "insertion", out->insertion[i], message));
    }
    return ALNPLUG_OK;
}

static alnplug_status read_matrix(const alnplug_scoring *in, scheme *out,
                                  alnplug_message *message) {
    if (out->has_qualities)
        return FAIL(message, ALNPLUG_INVALID, "a matrix cannot go with quality tables");
    for (int i = 0; i < out->alphabet.letters * out->alphabet.letters; i++) {
        TRY(use_score(out, "the matrix", in->matrix[i], message));
        out->matrix[i] = in->matrix[i];
    }
    return ALNPLUG_OK;
}

static alnplug_status read_bases(const alnplug_scoring *in, scheme *out, alnplug_message *message) {
    out->ambiguous = in->ambiguous;
    TRY(use_score(out, "the ambiguous", in->ambiguous, message));
    for (int level = 0; level < out->levels; level++) {
        const int match = in->quality_match != NULL ? in->quality_match[level] : in->match;
        const int mismatch =
            in->quality_mismatch != NULL ? in->quality_mismatch[level] : in->mismatch;
        TRY(use_score(out, "the match", match, message));
        TRY(use_score(out, "the mismatch", mismatch, message));
        out->match[level] = (int8_t)match;
        out->mismatch[level] = (int8_t)mismatch;
    }
    return ALNPLUG_OK;
}

alnplug_status scheme_read(const alnplug_scoring *scoring, scheme *out, alnplug_message *message) {
    alnplug_scoring in;
    TRY(sized_read(LAYOUT(alnplug_scoring, flags), &in, scoring, message));
    if (in.flags & ~(uint32_t)ALNPLUG_TWO_PIECE)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "unknown scoring flags in 0x%x", in.flags);
    if ((in.alphabet == NULL) != (in.matrix == NULL))
        return FAIL(message, ALNPLUG_INVALID, "a matrix and its alphabet go together");
    memset(out, 0, sizeof *out);
    out->has_qualities = in.quality_count > 0;
    if (in.quality_count > 256 || out->has_qualities != (in.quality_match != NULL) ||
        out->has_qualities != (in.quality_mismatch != NULL))
        return FAIL(message, ALNPLUG_INVALID,
                    "quality scoring needs both tables and a quality_count from 1 to 256");
    out->levels = out->has_qualities ? (int)in.quality_count : 1;
    TRY(alphabet_read(in.alphabet, &out->alphabet, message));
    TRY(read_gaps(&in, out, message));
    return out->alphabet.is_matrix ? read_matrix(&in, out, message) : read_bases(&in, out, message);
}
