/* Simulates reads from the first sequence of a FASTA file on standard input, for testing and timing
 * the hosts.
 *
 * usage: simulate long|spliced BASES LENGTH ERROR SEED <genome.fa >reads.fq
 *        simulate paired BASES LENGTH ERROR SEED <genome.fa >interleaved.fq
 *        simulate windows|copies BASES LENGTH ERROR SEED <genome.fa >reads.fq 3>windows.fq
 *        simulate genome BASES 0 0 SEED >genome.fa
 *        simulate repeats BASES LENGTH 0 SEED >genome.fa
 *
 * A genome is random. One of repeats is full of them, and has contigs of 1 to twice LENGTH bases,
 * of which the first is a satellite. The form with windows gives each read a window that is 50
 * bases longer, and that with copies its source, of LENGTH bases. Else LENGTH is the median of a
 * long read or of an exon, or the length of a mate. Errors are a third each of substitutions,
 * insertions and deletions; in mates, nine tenths are substitutions. Variants come on top: a
 * substitution in 1,000 bases, and a gap of up to 30 in 10,000. */
#include "check/repeats.h"

#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_MISSES 1000000
#define WINDOW_SURPLUS 50
#define INTRON_MEDIAN 1400
#define INTRON_SPREAD 1.4
#define LONGEST_INTRON 190000

typedef struct simulator {
    rng random, qualities;
    GString *genome, *source, *read;
    double length, error, substitution_share;
} simulator;

static double uniform(simulator *s) {
    return ((double)(rng_next(&s->random) >> 11) + 0.5) / 0x1p53;
}

static size_t log_normal(simulator *s, double median, double spread, double least, double most) {
    const double radius = sqrt(-2 * log(uniform(s))), normal = radius * cos(2 * G_PI * uniform(s));
    return (size_t)fmin(fmax(median * exp(spread * normal), least), most);
}

static void turn(GString *bases) {
    g_strreverse(bases->str);
    for (char *c = bases->str; *c != '\0'; c++)
        *c = "TGAC"[*c >> 1 & 3];
}

/* Prints up to `most` bases of the source, with variants and errors. Returns how many. */
static size_t print_read(simulator *s, size_t number, size_t most) {
    const double variant = 1e-3, gap = 1e-4, indel = s->error * (1 - s->substitution_share) / 2;
    GString *read = g_string_truncate(s->read, 0);
    for (size_t at = 0; at < s->source->len && read->len < most;) {
        const double draw = uniform(s);
        if (draw >= s->error + variant + gap) {
            g_string_append_c(read, s->source->str[at++]);
        } else if (draw >= 2 * indel + gap) {
            g_string_append_c(
                read, "ACTG"[((s->source->str[at++] >> 1) + rng_between(&s->random, 1, 3)) & 3]);
        } else {
            const int length = draw < gap ? rng_between(&s->random, 1, 30) : 1;
            const bool inserts = rng_one_in(&s->random, 2);
            for (int i = 0; inserts && i < length; i++)
                g_string_append_c(read, "ACGT"[rng_between(&s->random, 0, 3)]);
            at += inserts ? 0 : (size_t)length;
        }
    }
    g_string_truncate(read, most);
    printf("@r%zu\n%s\n+\n", number, read->str);
    for (size_t i = 0; i < read->len; i++) { /* mostly high: about 4 bits of entropy each */
        const uint64_t bits = rng_next(&s->qualities);
        read->str[i] =
            (char)('J' - ((bits & 63) * (bits >> 6 & 63) * (bits >> 12 & 63) * 40 >> 18));
    }
    puts(read->str);
    return read->len;
}

static size_t find_pair(const simulator *s, size_t from, const char *letters) {
    const char *found = from < s->genome->len ? strstr(s->genome->str + from, letters) : NULL;
    return found != NULL ? (size_t)(found - s->genome->str) : s->genome->len;
}

/* Each returns false if it ran off the genome. A transcript has 2 to 12 exons, and GT-AG introns.
 */
static bool cut_transcript(simulator *s, size_t at) {
    for (int exons = rng_between(&s->random, 2, 12); exons > 0; exons--) {
        const size_t end = find_pair(s, at + log_normal(s, s->length, 0.5, 20, 3000), "GT");
        if (end == s->genome->len)
            return false;
        g_string_append_len(s->source, s->genome->str + at, (gssize)(end - at));
        at = find_pair(s, end + log_normal(s, INTRON_MEDIAN, INTRON_SPREAD, 70, LONGEST_INTRON),
                       "AG") +
             2;
    }
    return true;
}

static bool cut_fragment(simulator *s, size_t at, size_t length) {
    if (at + length <= s->genome->len)
        g_string_append_len(s->source, s->genome->str + at, (gssize)length);
    return s->source->len > 0;
}

static bool choose_source(simulator *s, char kind) {
    const size_t at = rng_next(&s->random) % s->genome->len;
    g_string_truncate(s->source, 0);
    if (!(kind == 'w'   ? cut_fragment(s, at, (size_t)s->length + WINDOW_SURPLUS)
          : kind == 'c' ? cut_fragment(s, at, (size_t)s->length)
          : kind == 's' ? cut_transcript(s, at)
          : kind == 'p'
              ? cut_fragment(s, at, log_normal(s, s->length + 300, 0.1, s->length + 40, 1e5))
              : cut_fragment(s, at,
                             log_normal(s, s->length, s->error < 0.01 ? 0.2 : 0.6, 500, 1e6))) ||
        strspn(s->source->str, "ACGT") < s->source->len)
        return false;
    if (rng_one_in(&s->random, 2))
        turn(s->source);
    return true;
}

static GString *read_genome(void) {
    GString *genome = g_string_new(NULL);
    for (int c = getchar(); c != EOF && c != '\n';)
        c = getchar();
    for (int c; (c = getchar_unlocked()) != EOF && c != '>';)
        if (g_ascii_isalpha(c))
            g_string_append_c(genome, g_ascii_toupper((char)c));
    return genome;
}

static int print_genome(size_t bases, rng random) {
    puts(">q");
    for (size_t i = 1; i <= bases; i++) {
        putchar("ACGT"[rng_between(&random, 0, 3)]);
        if (i % 60 == 0 || i == bases)
            putchar('\n');
    }
    return fflush(stdout) != 0;
}

static int print_repeats(int bases, int contig_length, rng random) {
    uint8_t *genome = g_malloc0((gsize)bases);
    write_repeats(&random, genome, bases);
    const int satellite = bases / 4, unit = 171;
    for (int i = unit; i < satellite; i++)
        genome[i] =
            rng_one_in(&random, 100) ? (uint8_t)rng_between(&random, 0, 3) : genome[i % unit];
    for (int i = 0, contig = 0, end = 0; i < bases; i++) {
        if (i == end) {
            printf("%s>c%d\n", i > 0 ? "\n" : "", contig++);
            end += i == 0 ? MAX(satellite, 1) : rng_between(&random, 1, 2 * contig_length);
        }
        putchar("ACGT"[genome[i]]);
    }
    g_free(genome);
    return puts("") < 0 || fflush(stdout) != 0;
}

int main(int argc, char **argv) {
    if (argc == 6 && argv[1][0] == 'g')
        return print_genome((size_t)strtod(argv[2], NULL), (rng){strtoull(argv[5], NULL, 10)});
    if (argc == 6 && argv[1][0] == 'r')
        return print_repeats((int)strtod(argv[2], NULL), (int)strtod(argv[3], NULL),
                             (rng){strtoull(argv[5], NULL, 10)});
    g_autoptr(GString) genome = argc == 6 ? read_genome() : NULL;
    if (genome == NULL || genome->len == 0) {
        (void)fputs("usage: simulate long|spliced|paired|windows|copies|genome|repeats BASES "
                    "LENGTH ERROR SEED "
                    "<genome.fa\n",
                    stderr);
        return 2;
    }
    g_autoptr(GString) source = g_string_new(NULL);
    g_autoptr(GString) read = g_string_new(NULL);
    const char kind = argv[1][0];
    const bool is_short = kind == 'p' || kind == 'w';
    FILE *windows = kind == 'w' || kind == 'c' ? fdopen(3, "w") : NULL;
    simulator s = {{strtoull(argv[5], NULL, 10)},
                   {~strtoull(argv[5], NULL, 10)},
                   genome,
                   source,
                   read,
                   strtod(argv[3], NULL),
                   strtod(argv[4], NULL),
                   is_short ? 0.9 : 1.0 / 3};
    const size_t wanted = (size_t)strtod(argv[2], NULL),
                 most = is_short ? (size_t)s.length : SIZE_MAX;
    for (size_t number = 0, bases = 0, misses = 0; bases < wanted;) {
        misses = choose_source(&s, kind) ? 0 : misses + 1;
        if (misses == MOST_MISSES) {
            (void)fputs("simulate: no such read fits the genome\n", stderr);
            return 1;
        }
        if (misses > 0)
            continue;
        if (windows != NULL) {
            (void)fprintf(windows, "@w%zu\n%s\n+\n%s\n", number + 1, source->str, source->str);
            g_string_erase(source, 0,
                           kind == 'c' ? 0 : rng_between(&s.random, 0, WINDOW_SURPLUS - 5));
        }
        bases += print_read(&s, ++number, most);
        if (kind == 'p') {
            turn(source);
            bases += print_read(&s, number, most);
        }
    }
    return fflush(NULL) != 0;
}
