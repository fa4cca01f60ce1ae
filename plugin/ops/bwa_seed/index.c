/* Once the counts agree with the bases, every step leads from rows to rows. */
#include "index.h"

#include "runtime/message.h"
#include "runtime/sized.h"
#include "runtime/threads.h"
#include "runtime/util.h"

#define MOST_BASES ((uint64_t)1 << 40)
#define THREAD_BLOCKS (1 << 18)
#define THREAD_SAMPLES (1 << 21)
#define LOW_BITS 0x5555555555555555U

#define DAMAGED(message, ...) FAIL(message, ALNPLUG_INVALID, "the index is damaged: " __VA_ARGS__)

static alnplug_status read_totals(const alnplug_bwa_index *in, fm_shape *shape,
                                  alnplug_message *message) {
    shape->first[0] = 1;
    for (int c = 0; c < 4; c++) {
        if (in->totals[c] + 1 < shape->first[c] || in->totals[c] >= MOST_BASES)
            return DAMAGED(message, "its totals fall, or pass 2^40");
        shape->first[c + 1] = in->totals[c] + 1;
    }
    if (in->primary == 0 || in->primary > in->totals[3])
        return DAMAGED(message, "its primary row is not one of its rows");
    shape->primary = in->primary;
    if (in->sample_interval == 0 || (in->sample_interval & (in->sample_interval - 1)) != 0)
        return DAMAGED(message, "its sample interval is no power of two");
    shape->sample_bits = (uint32_t)__builtin_ctz(in->sample_interval);
    return ALNPLUG_OK;
}

static alnplug_status read_index(const void *description, resident *base,
                                 alnplug_message *message) {
    fm_index *out = (fm_index *)base;
    alnplug_bwa_index *in = &out->given;
    TRY(sized_read(LAYOUT_THROUGH(alnplug_bwa_index, reserved), in, description, message));
    if (in->reserved != 0)
        return FAIL(message, ALNPLUG_UNSUPPORTED, "alnplug_bwa_index.reserved is not zero");
    if (in->bwt == NULL || (in->samples == NULL && in->sample_count > 0) ||
        ((uintptr_t)in->bwt | (uintptr_t)in->samples) % 4 != 0)
        return FAIL(message, ALNPLUG_INVALID,
                    "an array of the index is NULL, or not aligned to 4 bytes");
    TRY(read_totals(in, &out->shape, message));
    const int64_t bases = (int64_t)in->totals[3];
    const uint64_t words = (uint64_t)(divide_up(bases, FM_WORD_BASES) +
                                      (divide_up(bases, FM_BLOCK_BASES) + 1) * FM_COUNT_WORDS),
                   samples = in->totals[3] / in->sample_interval;
    if (in->bwt_words < words || in->sample_count < samples)
        return FAIL(message, ALNPLUG_INVALID,
                    "the index is cut short: its %s has %llu of %llu bytes",
                    in->bwt_words < words ? "BWT" : "suffix array",
                    in->bwt_words < words ? 4ULL * in->bwt_words : 8ULL * in->sample_count,
                    in->bwt_words < words ? 4ULL * words : 8ULL * samples);
    in->bwt_words = words;
    in->sample_count = samples;
    return ALNPLUG_OK;
}

/* Of four words, in which only the low bit of a base may be set. This needs no popcount
 * instruction. */
static uint64_t bits_in(const uint64_t *words) {
    const uint64_t twos = 0x3333333333333333U, fours = 0x0f0f0f0f0f0f0f0fU;
    const uint64_t a = words[0] + words[1], b = words[2] + words[3],
                   nibbles = (a & twos) + (a >> 2 & twos) + (b & twos) + (b >> 2 & twos);
    return ((nibbles & fours) + (nibbles >> 4 & fours)) * 0x0101010101010101U >> 56;
}

static void count_block(const uint32_t *block, uint64_t *counts) {
    uint64_t high[4], low[4], both[4];
    for (int i = 0; i < 4; i++) {
        const uint64_t word = word_at(block + FM_COUNT_WORDS, (uint64_t)i);
        high[i] = word >> 1 & LOW_BITS;
        low[i] = word & LOW_BITS;
        both[i] = high[i] & low[i];
    }
    const uint64_t t = bits_in(both), g = bits_in(high) - t, c = bits_in(low) - t;
    counts[0] += FM_BLOCK_BASES - c - g - t;
    counts[1] += c;
    counts[2] += g;
    counts[3] += t;
}

/* Each block's counts and bases must give the next one's counts, and the last one's the totals. */
static alnplug_status check_blocks(void *context, uint64_t begin, uint64_t end,
                                   alnplug_message *message) {
    const fm_index *index = context;
    const uint32_t *bwt = index->given.bwt;
    const uint64_t bases = index->given.totals[3];
    for (uint64_t i = begin; i < end; i++) {
        const uint32_t *block = bwt + i * FM_BLOCK_WORDS;
        uint64_t counts[4] = {0}, next[4];
        bool is_sound = i > 0 || memcmp(block, counts, sizeof counts) == 0;
        memcpy(counts, block, sizeof counts);
        if ((i + 1) * FM_BLOCK_BASES < bases) {
            count_block(block, counts);
            memcpy(next, block + FM_BLOCK_WORDS, sizeof next);
        } else {
            for (uint64_t place = i * FM_BLOCK_BASES; place < bases; place++)
                counts[fm_base(bwt, place)]++;
            for (int c = 0; c < 4; c++)
                next[c] = index->shape.first[c + 1] - index->shape.first[c];
        }
        for (int c = 0; c < 4; c++)
            is_sound &= counts[c] == next[c];
        if (!is_sound)
            return DAMAGED(message, "the counts of its BWT disagree with the bases near byte %llu",
                           4ULL * i * FM_BLOCK_WORDS);
    }
    return ALNPLUG_OK;
}

static alnplug_status check_samples(void *context, uint64_t begin, uint64_t end,
                                    alnplug_message *message) {
    const alnplug_bwa_index *in = &((const fm_index *)context)->given;
    for (uint64_t i = begin; i < end; i++)
        if (word_at(in->samples, i) >= in->totals[3])
            return DAMAGED(message, "sample %llu of its suffix array lies past the text", 1ULL + i);
    return ALNPLUG_OK;
}

static alnplug_status check_index(const resident *base, alnplug_message *message) {
    const alnplug_bwa_index *in = &((const fm_index *)base)->given;
    TRY(threads_run(in->threads, (uint64_t)divide_up((int64_t)in->totals[3], FM_BLOCK_BASES),
                    THREAD_BLOCKS, check_blocks, (void *)base, message));
    return threads_run(in->threads, in->sample_count, THREAD_SAMPLES, check_samples, (void *)base,
                       message);
}

static bool is_same(const resident *candidate, const void *key) {
    return ((const fm_index *)candidate)->given.bwt == ((const fm_index *)key)->given.bwt;
}

const index_spec fm_index_spec = {"index", sizeof(fm_index), read_index, check_index, is_same};
