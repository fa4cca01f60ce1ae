/* Vector code for packing bases. The low four bits of A, C, G, T and U all differ, so one look-up
 * gives the only letter that a character can be, and another gives that letter's base. */
#include "pack.h"

#include "uncached.h"

#define N LETTER_N
#define LETTERS                                                                                    \
    0xff, 'A', 0xff, 'C', 'T', 'U', 0xff, 'G', 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff
#define BASES N, 0, N, 1, 3, 3, N, 2, N, N, N, N, N, N, N, N
#define UPPER_CASE 0xdf

#if defined(__x86_64__)
#include <immintrin.h>

#define LONG_RUN 8192  /* vectors */
#define READ_AHEAD 128 /* likewise */
#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i both_halves(const uint8_t *table) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
}

/* These give each base XOR N, so that a look-up's zero is N. */
AVX2 static inline __m256i ascii_bases(__m256i text, __m256i table) {
    static const uint8_t letters[] = {LETTERS};
    const __m256i upper = _mm256_and_si256(text, _mm256_set1_epi8((char)UPPER_CASE));
    const __m256i known = _mm256_cmpeq_epi8(upper, _mm256_shuffle_epi8(both_halves(letters), text));
    return _mm256_and_si256(_mm256_shuffle_epi8(table, text), known);
}

AVX2 static inline __m256i coded_bases(__m256i codes, __m256i table) {
    return _mm256_shuffle_epi8(table, _mm256_adds_epu8(codes, _mm256_set1_epi8(0x70)));
}

/* Two in the low byte of each 16 bits. */
AVX2 static inline __m256i load_pairs(const uint8_t *in, bool ascii, __m256i table) {
    const __m256i bytes = _mm256_loadu_si256((const __m256i *)in);
    return _mm256_maddubs_epi16(ascii ? ascii_bases(bytes, table) : coded_bases(bytes, table),
                                _mm256_set1_epi16(0x1001));
}

AVX2 static inline __m256i join_pairs(__m256i first, __m256i second) {
    return _mm256_xor_si256(_mm256_permute4x64_epi64(_mm256_packus_epi16(first, second), 0xd8),
                            _mm256_set1_epi8(N * 0x11));
}

/* A long run is fetched a page ahead, where the processor's own prefetching stops, and is written
 * past the cache. */
AVX2 static inline __attribute__((always_inline)) void
pack_run(const uint8_t *in, size_t count, uint8_t *out, const uint8_t *bases, bool ascii) {
    const __m256i table = _mm256_xor_si256(both_halves(bases), _mm256_set1_epi8(N));
    size_t i = 0;
    if (count >= LONG_RUN && (uintptr_t)out % CACHE_LINE == 0) {
        for (; i + READ_AHEAD < count; i += 2) {
            __builtin_prefetch(in + 32 * (i + READ_AHEAD), 0, 2);
            _mm256_stream_si256((__m256i *)(out + 16 * i),
                                join_pairs(load_pairs(in + 32 * i, ascii, table),
                                           load_pairs(in + 32 * i + 32, ascii, table)));
        }
        uncached_finish();
    }
    for (; i + 2 <= count; i += 2)
        _mm256_storeu_si256((__m256i *)(out + 16 * i),
                            join_pairs(load_pairs(in + 32 * i, ascii, table),
                                       load_pairs(in + 32 * i + 32, ascii, table)));
    if (i < count) {
        const __m256i last = load_pairs(in + 32 * i, ascii, table);
        _mm_storeu_si128((__m128i *)(out + 16 * i), _mm256_castsi256_si128(join_pairs(last, last)));
    }
}

AVX2 static void pack_ascii(const uint8_t *in, size_t count, uint8_t *out, const uint8_t *table) {
    static const uint8_t bases[] = {BASES};
    (void)table;
    pack_run(in, count, out, bases, true);
}

AVX2 static void pack_codes(const uint8_t *in, size_t count, uint8_t *out, const uint8_t *table) {
    pack_run(in, count, out, table, false);
}

pack_vectors *pack_vectors_for(bool ascii) {
    return !__builtin_cpu_supports("avx2") ? NULL : ascii ? pack_ascii : pack_codes;
}

#elif defined(__aarch64__)
#include <arm_neon.h>

static inline uint8x16_t ascii_bases(uint8x16_t text) {
    static const uint8_t letters[] = {LETTERS}, bases[] = {BASES};
    const uint8x16_t low = vandq_u8(text, vdupq_n_u8(15));
    const uint8x16_t known =
        vceqq_u8(vandq_u8(text, vdupq_n_u8(UPPER_CASE)), vqtbl1q_u8(vld1q_u8(letters), low));
    return vbslq_u8(known, vqtbl1q_u8(vld1q_u8(bases), low), vdupq_n_u8(N));
}

static void pack_ascii(const uint8_t *in, size_t count, uint8_t *out, const uint8_t *table) {
    (void)table;
    for (size_t i = 0; i < count; i++) {
        const uint8x16x2_t text = vld2q_u8(in + 32 * i);
        vst1q_u8(out + 16 * i, vsliq_n_u8(ascii_bases(text.val[0]), ascii_bases(text.val[1]), 4));
    }
}

static void pack_codes(const uint8_t *in, size_t count, uint8_t *out, const uint8_t *table) {
    const uint8x16_t bases = vld1q_u8(table), unknown = vdupq_n_u8(N);
    for (size_t i = 0; i < count; i++) {
        const uint8x16x2_t codes = vld2q_u8(in + 32 * i);
        vst1q_u8(out + 16 * i, vsliq_n_u8(vqtbx1q_u8(unknown, bases, codes.val[0]),
                                          vqtbx1q_u8(unknown, bases, codes.val[1]), 4));
    }
}

pack_vectors *pack_vectors_for(bool ascii) {
    return ascii ? pack_ascii : pack_codes;
}

#else

pack_vectors *pack_vectors_for(bool ascii) {
    (void)ascii;
    return NULL;
}

#endif
