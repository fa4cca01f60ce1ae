/* Vector code for packing bases. The low four bits of A, C, G, T and U all differ, so one look-up
 * gives the only letter that a character can be, and another gives that letter's base. */
#include "pack.h"

#define N LETTER_N
#define LETTERS                                                                                    \
    0xff, 'A', 0xff, 'C', 'T', 'U', 0xff, 'G', 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff
#define BASES N, 0, N, 1, 3, 3, N, 2, N, N, N, N, N, N, N, N
#define UPPER_CASE 0xdf

#if defined(__x86_64__)
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))

AVX2 static inline __m256i both_halves(const uint8_t *table) {
    return _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)table));
}

AVX2 static inline void store_nibbles(__m256i bases, uint8_t *out) {
    const __m256i pairs = _mm256_maddubs_epi16(bases, _mm256_set1_epi16(0x1001));
    _mm_storeu_si128((__m128i *)out, _mm_packus_epi16(_mm256_castsi256_si128(pairs),
                                                      _mm256_extracti128_si256(pairs, 1)));
}

AVX2 static void pack_ascii(const uint8_t *in, size_t count, uint8_t *out, const uint8_t *table) {
    static const uint8_t letters[] = {LETTERS}, bases[] = {BASES};
    (void)table;
    for (size_t i = 0; i < count; i++) {
        const __m256i text = _mm256_loadu_si256((const __m256i *)(in + 32 * i));
        const __m256i upper = _mm256_and_si256(text, _mm256_set1_epi8((char)UPPER_CASE));
        const __m256i known =
            _mm256_cmpeq_epi8(upper, _mm256_shuffle_epi8(both_halves(letters), text));
        store_nibbles(_mm256_blendv_epi8(_mm256_set1_epi8(N),
                                         _mm256_shuffle_epi8(both_halves(bases), text), known),
                      out + 16 * i);
    }
}

AVX2 static void pack_codes(const uint8_t *in, size_t count, uint8_t *out, const uint8_t *table) {
    const __m256i bases = both_halves(table);
    for (size_t i = 0; i < count; i++) {
        const __m256i codes = _mm256_loadu_si256((const __m256i *)(in + 32 * i));
        const __m256i past_15 =
            _mm256_adds_epu8(codes, _mm256_set1_epi8(0x70)); /* in the top bit */
        store_nibbles(
            _mm256_blendv_epi8(_mm256_shuffle_epi8(bases, codes), _mm256_set1_epi8(N), past_15),
            out + 16 * i);
    }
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
