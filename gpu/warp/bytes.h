/* Names for the patterns by which kernels handle several small values in one word. */
#ifndef GPU_WARP_BYTES_H
#define GPU_WARP_BYTES_H

/* A value times one of these stands in each part of the word. */
#define EACH_HALF 0x00010001U
#define EACH_BYTE 0x01010101U
#define EACH_NIBBLE 0x11111111U

#define HALF_SIGN 0x8000U
#define HALF_MASK 0xffffU
#define WORD_SIGN 0x80000000U

/* A selector for permute(a, b, selector), which builds a word from four of the eight bytes of a and
 * b. They are numbered 0 to 3 in a and 4 to 7 in b, and are listed from the result's lowest on. */
#define BYTES(first, second, third, fourth)                                                        \
    ((uint32_t)((first) | (second) << 4 | (third) << 8 | (fourth) << 12))
#define SIGN_OF(byte) (8 + (byte)) /* in place of a byte: its sign, as 0 or 0xff */

#define LOW_HALVES BYTES(0, 1, 4, 5)
#define HIGH_HALVES BYTES(2, 3, 6, 7)
#define LOW_OF_A_HIGH_OF_B BYTES(0, 1, 6, 7)
#define LOW_OF_B_HIGH_OF_A BYTES(4, 5, 2, 3)
#define HIGH_OF_A_LOW_OF_B BYTES(2, 3, 4, 5)
#define LOW_HALF_WIDENED BYTES(0, 1, SIGN_OF(1), SIGN_OF(1))
#define BYTES_REVERSED BYTES(3, 2, 1, 0)
#define EVEN_BYTES BYTES(0, 2, 4, 6)
#define LOW_BYTES_INTERLEAVED BYTES(0, 4, 1, 5)
#define HIGH_BYTES_INTERLEAVED BYTES(2, 6, 3, 7)

/* Byte `index` of a and that of b, each widened to 16 bits. */
#define BYTE_OF_EACH_WIDENED(index)                                                                \
    (BYTES(0, SIGN_OF(0), 4, SIGN_OF(4)) + BYTES(1, 1, 1, 1) * (uint32_t)(index))

#endif
