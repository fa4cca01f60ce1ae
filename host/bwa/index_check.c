#include "index_check.h"

#include "io/output.h"

#include <unistd.h>

alnplug_bwa_index index_describe(const bwt_t *bwt, int threads) {
    const alnplug_bwa_index index = {.size = sizeof index,
                                     .threads = (uint32_t)threads,
                                     .primary = bwt->primary,
                                     .totals = {bwt->L2[1], bwt->L2[2], bwt->L2[3], bwt->L2[4]},
                                     .bwt = bwt->bwt,
                                     .bwt_words = bwt->bwt_size,
                                     .samples = (const char *)bwt->sa + sizeof *bwt->sa,
                                     .sample_count = bwt->n_sa - 1,
                                     .sample_interval = (uint32_t)bwt->sa_intv};
    return index;
}

bool index_check(const bwt_t *bwt, const char *path, int threads, GError **error) {
    const alnplug_session_config config = {
        .size = sizeof config, .flags = ALNPLUG_NO_FALLBACK, .plugin = "ref:threads=0"};
    const alnplug_bwa_index index = index_describe(bwt, threads);
    alnplug_session *session = NULL;
    alnplug_message cause;
    const bool is_sound =
        alnplug_open(&config, &session, &cause) == ALNPLUG_OK &&
        alnplug_register_index(session, ALNPLUG_BWA_SEED_NAME, &index, &cause) == ALNPLUG_OK;
    alnplug_close(session);
    return is_sound || FAILED(error, "%s: %s", path, cause.text);
}

static const char *guarded_path;

void index_guard_positions(const char *path) {
    guarded_path = path;
}

/* The steps of a checked index are a permutation, so a walk without an end returns to its first
 * row. */
bwtint_t our_bwt_sa(const bwt_t *bwt, bwtint_t k) {
    if (guarded_path == NULL)
        return stock_bwt_sa(bwt, k);
    const bwtint_t unsampled = (bwtint_t)bwt->sa_intv - 1;
    bwtint_t row = k, steps = 0;
    for (; row != bwt->primary && (row & unsampled) != 0 && (steps == 0 || row != k); steps++) {
        const bwtint_t place = row - (row > bwt->primary);
        const ubyte_t base = bwt_B0(bwt, place);
        row = bwt->L2[base] + bwt_occ(bwt, row, base);
    }
    const bwtint_t position = steps + (row == bwt->primary ? 0 : bwt->sa[row / (unsampled + 1)]);
    if ((steps > 0 && row == k) || position >= bwt->seq_len) {
        program_say("%s: the index is damaged: a seed has no position in the text", guarded_path);
        output_remove_draft();
        _exit(EXIT_FAILED);
    }
    return position;
}
