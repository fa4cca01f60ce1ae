/* The options that make up a scoring. */
#include "settings.h"

#define MOST_GAP_COST 32767

/* DELETION[,INSERTION] */
static bool read_costs(const char *option, const char *text, int32_t *deletion, int32_t *insertion,
                       GError **error) {
    if (text == NULL)
        return true;
    const char *comma = strchr(text, ',');
    g_autofree char *first = g_strndup(text, strcspn(text, ","));
    return cli_number(option, first, 0, MOST_GAP_COST, deletion, error) &&
           cli_number(option, comma != NULL ? comma + 1 : first, 0, MOST_GAP_COST, insertion,
                      error);
}

static bool read_gaps(const scoring_words *w, alnplug_scoring *s, GError **error) {
    if ((w->open2 == NULL) != (w->extend2 == NULL))
        return WRONG_CALL(error, "--gap-open2 and --gap-extend2 go together");
    s->flags = w->open2 != NULL ? ALNPLUG_TWO_PIECE : 0;
    return read_costs("-O", w->open, &s->deletion.open, &s->insertion.open, error) &&
           read_costs("-E", w->extend, &s->deletion.extend, &s->insertion.extend, error) &&
           read_costs("--gap-open2", w->open2, &s->deletion2.open, &s->insertion2.open, error) &&
           read_costs("--gap-extend2", w->extend2, &s->deletion2.extend, &s->insertion2.extend,
                      error);
}

/* PHRED:MATCH:MISMATCH,... in rising order. Each step covers the values below its PHRED. */
static bool read_qualities(const char *text, settings *out, GError **error) {
    g_auto(GStrv) steps = g_strsplit(text, ",", -1);
    int phred = 0;
    for (char **step = steps; *step != NULL; step++) {
        g_auto(GStrv) parts = g_strsplit(*step, ":", -1);
        int below = 0, match = 0, mismatch = 0;
        if (g_strv_length(parts) != 3)
            return WRONG_CALL(error, "--quality: '%s' is not PHRED:MATCH:MISMATCH", *step);
        if (!cli_number("--quality", parts[0], phred + 1, PHRED_VALUES, &below, error) ||
            !cli_number("--quality", parts[1], 0, 127, &match, error) ||
            !cli_number("--quality", parts[2], 0, 127, &mismatch, error))
            return false;
        for (; phred < below; phred++) {
            out->quality_match[phred] = (int8_t)match;
            out->quality_mismatch[phred] = (int8_t)-mismatch;
        }
    }
    if (phred == 0)
        return WRONG_CALL(error, "--quality needs at least one PHRED:MATCH:MISMATCH");
    for (; phred < PHRED_VALUES; phred++) {
        out->quality_match[phred] = (int8_t)out->scoring.match;
        out->quality_mismatch[phred] = (int8_t)out->scoring.mismatch;
    }
    out->scoring.quality_count = PHRED_VALUES;
    out->scoring.quality_match = out->quality_match;
    out->scoring.quality_mismatch = out->quality_mismatch;
    return true;
}

bool settings_read_scoring(const scoring_words *words, settings *out, GError **error) {
    alnplug_scoring *s = &out->scoring;
    *s = alnplug_default_scoring();
    int mismatch = -s->mismatch;
    if (!cli_number("-A", words->match, 0, 127, &s->match, error) ||
        !cli_number("-B", words->mismatch, 0, 127, &mismatch, error) ||
        !cli_number("--n-score", words->ambiguous, -127, 127, &s->ambiguous, error) ||
        !read_gaps(words, s, error))
        return false;
    s->mismatch = -mismatch;
    if (out->is_iupac && (words->matrix != NULL || words->quality != NULL))
        return WRONG_CALL(error, "--iupac goes with neither --matrix nor --quality");
    if (out->is_iupac) {
        matrix_for_iupac(s, &out->matrix);
        s->alphabet = out->matrix.alphabet;
        s->matrix = out->matrix.scores;
    }
    if (words->matrix == NULL)
        return words->quality == NULL || read_qualities(words->quality, out, error);
    if (words->match != NULL || words->mismatch != NULL || words->ambiguous != NULL ||
        words->quality != NULL)
        return WRONG_CALL(error, "--matrix replaces -A, -B, --n-score and --quality");
    s->alphabet = out->matrix.alphabet;
    s->matrix = out->matrix.scores;
    if (!matrix_load(words->matrix, &out->matrix, error))
        return false;
    out->is_protein = !is_nucleotide_alphabet(s->alphabet);
    return true;
}
