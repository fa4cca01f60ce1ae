/* Calls of BWA's three functions: with its own scoring, and with odd scoring. */
#include "bwa/stock.h"
#include "driver.h"

#include <alnplug/bwa.h>
#include <stdlib.h>

static void make_call(rng *shared, rng *random, int longest, hard_pair *p) {
    const int function = rng_between(shared, 0, 2), scale = rng_one_in(shared, 6) ? 12 : 1;
    const bool is_odd = !rng_one_in(shared, 3);
    const int match = is_odd ? rng_between(shared, 1, 3 * scale) : 1,
              mismatch = is_odd ? rng_between(shared, 1, 9 * scale) : 4;
    int open[2], extend[2];
    for (int i = 0; i < 2; i++) {
        open[i] = is_odd ? rng_between(shared, 0, 7 * scale) : 6;
        extend[i] = is_odd ? rng_between(shared, 1, 3 * scale) : 1;
    }
    int8_t matrix[25];
    bwa_fill_scmat(match, mismatch, matrix);
    const int band = rng_between(random, 0, rng_one_in(random, 2) ? 12 : longest / 2);
    hard_pair_make(random, longest, band, p);
    const int columns = p->query_length, rows = p->target_length;
    if (function == 0) {
        const int end_bonus = rng_between(random, 0, 10),
                  zdrop = rng_one_in(random, 4) ? 0 : rng_between(random, 1, 100 * scale);
        ksw_extend2(columns, p->query, rows, p->target, 5, matrix, open[0], extend[0], open[1],
                    extend[1], band, end_bonus, zdrop, rng_between(random, 1, 150 * match), NULL,
                    NULL, NULL, NULL, NULL);
    } else if (function == 1) {
        int count;
        uint32_t *cigar = NULL;
        ksw_global2(columns, p->query, rows, p->target, 5, matrix, open[0], extend[0], open[1],
                    extend[1], band + abs(columns - rows), &count,
                    rng_one_in(random, 5) ? NULL : &cigar);
        free(cigar);
    } else {
        /* The stock function is not safe past the range of its bytes. */
        const bool fits_bytes = columns * match + mismatch < UINT8_MAX;
        const int flags =
            (int)rng_next(random) & (KSW_XSUBO | KSW_XSTART | (fits_bytes ? KSW_XBYTE : 0));
        ksw_align2(columns, p->query, rows, p->target, 5, matrix, open[0], extend[0], open[1],
                   extend[1], flags | rng_between(random, 0, 20 * match), NULL);
    }
}

int main(int argc, char **argv) {
    return drive_calls(argc, argv, ALNPLUG_BWA_NAME, &calls_adapter, make_call);
}
