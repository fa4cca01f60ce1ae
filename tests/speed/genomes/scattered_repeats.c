/* Makes a synthetic genome in which one chromosome's repeats are as common as in a whole one.
 *
 * usage: scattered-repeats CONTIGS <chrX.fa >genome.fa
 *
 * The first contig is the input. The others are random sequence that holds the input's repeats,
 * shuffled in blocks of 2 kb and 4% diverged. */
#include <glib.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define WORD 15
#define REPEAT_COUNT 12 /* a word seen this often marks a repeat */
#define BLOCK 2000
#define MOST_REDRAWN 13 /* of 255 */

static uint64_t draw(uint64_t *state) {
    *state ^= *state << 13;
    *state ^= *state >> 7;
    return *state ^= *state << 17;
}

static uint8_t *find_repeats(const char *bases, gsize length) {
    uint8_t *seen = g_malloc0((gsize)1 << 2 * WORD), *is_repeat = g_malloc0(length);
    uint32_t *words = g_new(uint32_t, length), forward = 0, reverse = 0;
    for (gsize i = 0; i < length; i++) {
        const uint32_t code = (uint32_t)bases[i] >> 1 & 3;
        forward = (forward << 2 | code) & ((1U << 2 * WORD) - 1);
        reverse = reverse >> 2 | (code ^ 2) << (2 * WORD - 2);
        words[i] = MIN(forward, reverse);
    }
    for (gsize i = 0; i < length; i++)
        seen[words[i]] = (uint8_t)MIN(seen[words[i]] + 1, REPEAT_COUNT);
    for (gsize i = WORD; i < length; i++)
        if (bases[i] != 'N' && seen[words[i]] == REPEAT_COUNT)
            memset(is_repeat + i - WORD + 1, 1, WORD);
    g_free(seen);
    g_free(words);
    return is_repeat;
}

static void print_contig(uint64_t number, const GString *source, const uint8_t *is_repeat) {
    printf(">c%" G_GUINT64_FORMAT "\n", number);
    uint64_t state = number * 0x9e3779b97f4a7c15;
    for (gsize done = 0; done < source->len; done += BLOCK) {
        char block[BLOCK];
        const gsize from = draw(&state) % (source->len - BLOCK);
        for (gsize i = 0; i < BLOCK; i++) {
            const uint64_t x = draw(&state);
            block[i] = (char)(is_repeat[from + i] && (x & 255) > MOST_REDRAWN
                                  ? source->str[from + i]
                                  : "AAATTTCCGG"[(x >> 32) * 10 >> 32]);
        }
        (void)fwrite(block, 1, MIN(BLOCK, source->len - done), stdout);
    }
    putchar('\n');
}

int main(int argc, char **argv) {
    GString *bases = g_string_new(NULL);
    for (int letter, lines = 0; argc == 2 && (letter = getchar_unlocked()) != EOF;) {
        lines += letter == '\n';
        if (lines > 0 && g_ascii_isalpha(letter))
            g_string_append_c(bases, g_ascii_toupper((char)letter));
    }
    if (bases->len <= BLOCK) {
        (void)fputs("usage: scattered-repeats CONTIGS <chrX.fa >genome.fa\n", stderr);
        return 2;
    }
    uint8_t *is_repeat = find_repeats(bases->str, bases->len);
    printf(">X\n%s\n", bases->str);
    for (uint64_t number = 1; number < strtoull(argv[1], NULL, 10); number++)
        print_contig(number, bases, is_repeat);
    g_free(is_repeat);
    g_string_free(bases, TRUE);
    return fflush(stdout) != 0 || ferror(stdout);
}
