#include "hits.h"

#define SHOWN_OPERATIONS 24

bool hits_equal(const alnplug_hit *a, const alnplug_hit *b) {
    alnplug_hit same_address = *b;
    same_address.cigar = a->cigar;
    if (memcmp(a, &same_address, sizeof *a) != 0 || (a->cigar == NULL) != (b->cigar == NULL))
        return false;
    return a->cigar == NULL || memcmp(a->cigar, b->cigar, a->cigar_count * sizeof *a->cigar) == 0;
}

char *hit_describe(const alnplug_hit *hit) {
    GString *text = g_string_new(NULL);
    g_string_printf(text,
                    "%s, score %d, query %u-%u, target[%u] %u-%u, flags %u, best %d at %u,%u, full "
                    "%d at %u, CIGAR of %u ",
                    alnplug_status_name(hit->status), hit->score, hit->query_begin, hit->query_end,
                    hit->target, hit->target_begin, hit->target_end, hit->flags, hit->best_score,
                    hit->best_query_end, hit->best_target_end, hit->full_score,
                    hit->full_target_end, hit->cigar_count);
    for (uint32_t i = 0; hit->status == ALNPLUG_OK && hit->cigar != NULL &&
                         i < MIN(hit->cigar_count, SHOWN_OPERATIONS);
         i++)
        g_string_append_printf(text, "%u%c", hit->cigar[i] >> 4,
                               "MID?"[MIN(hit->cigar[i] & 15, 3)]);
    return g_string_free(text, FALSE);
}

/* The letter's index, or that of `unknown`. */
static size_t index_in(const char *alphabet, char letter, char unknown) {
    size_t other = 0;
    for (size_t i = 0; alphabet[i] != '\0'; i++) {
        if (g_ascii_toupper(alphabet[i]) == g_ascii_toupper(letter))
            return i;
        if (g_ascii_toupper(alphabet[i]) == unknown)
            other = i;
    }
    return other;
}

int rescored_substitution(const random_batch *t, const alnplug_align_job *pair, uint32_t i,
                          uint32_t j) {
    const alnplug_scoring *s = &t->scoring;
    uint64_t place;
    const char target = random_batch_letter(&t->targets, pair->target, j, &place),
               query = random_batch_letter(&t->queries, pair->query, i, &place);
    if (s->matrix != NULL)
        return s->matrix[index_in(s->alphabet, query, 'X') * strlen(s->alphabet) +
                         index_in(s->alphabet, target, 'X')];
    const size_t a = index_in("NACGTU", query, 'N'), b = index_in("NACGTU", target, 'N');
    if (a == 0 || b == 0)
        return s->ambiguous;
    const bool is_match = MIN(a, 4) == MIN(b, 4);
    if (s->quality_count == 0)
        return is_match ? s->match : s->mismatch;
    const int phred = t->queries.pool.qualities[place] - (int)t->queries.pool.quality_offset;
    return (is_match ? s->quality_match
                     : s->quality_mismatch)[CLAMP(phred, 0, (int)s->quality_count - 1)];
}

int64_t rescored_gap(const random_batch *t, uint32_t operation, int64_t length) {
    const alnplug_scoring *s = &t->scoring;
    const alnplug_gap first = operation == ALNPLUG_CIGAR_D ? s->deletion : s->insertion;
    const alnplug_gap second = !(s->flags & ALNPLUG_TWO_PIECE) ? first
                               : operation == ALNPLUG_CIGAR_D  ? s->deletion2
                                                               : s->insertion2;
    return MIN(first.open + length * first.extend, second.open + length * second.extend);
}

bool hit_rescores(const random_batch *t, size_t job, const alnplug_hit *hit) {
    const alnplug_align_job pair = random_batch_pair(t, job, hit);
    int64_t score = pair.initial_score, i = hit->query_begin, j = hit->target_begin;
    for (uint32_t k = 0; k < hit->cigar_count; k++) {
        const uint32_t operation = hit->cigar[k] & 15, length = hit->cigar[k] >> 4;
        const int64_t next_i = i + (operation != ALNPLUG_CIGAR_D ? length : 0),
                      next_j = j + (operation != ALNPLUG_CIGAR_I ? length : 0);
        if (operation > ALNPLUG_CIGAR_D || length == 0 ||
            (k > 0 && operation == (hit->cigar[k - 1] & 15)) || next_i > pair.query.length ||
            next_j > pair.target.length)
            return false;
        if (pair.flags & ALNPLUG_BANDED && (MIN(j - i, next_j - next_i) < pair.band_low ||
                                            MAX(j - i, next_j - next_i) > pair.band_high))
            return false;
        for (uint32_t step = 0; operation == ALNPLUG_CIGAR_M && step < length; step++)
            score += rescored_substitution(t, &pair, (uint32_t)i + step, (uint32_t)j + step);
        score -= operation != ALNPLUG_CIGAR_M ? rescored_gap(t, operation, length) : 0;
        i = next_i;
        j = next_j;
    }
    return score == hit->score && i == hit->query_end && j == hit->target_end;
}
