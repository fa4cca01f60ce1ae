#include "options.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#ifdef MEM_F_XB /* from 0.7.18 on */
#define NEWER_LETTERS "uz:F:"
#else
#define NEWER_LETTERS ""
#endif
#define LETTERS                                                                                    \
    ":15aCjMpPqSVYA:B:c:d:D:E:f:G:h:H:I:k:K:L:m:N:o:O:Q:r:R:s:t:T:U:v:w:W:x:X:y:" NEWER_LETTERS
#define FORWARD_REVERSE 1 /* the orientation that -I describes */
#define MOST_THREADS 4096

/* An option that sets a whole number, or two. */
typedef struct whole_option {
    char letter;
    bool scales; /* with -A, unless it is given */
    int *first, *second;
} whole_option;

typedef struct parser {
    mem_options *options;
    const whole_option *wholes;
    bool is_given[128];
    const char *preset, *read_group;
    int chunk_bases;
} parser;

/* Reads up to `most` numbers, with punctuation between them. Returns how many, or 0. As in BWA, a
 * whole number keeps its low 32 bits, and the last loses any fraction. */
static int read_numbers(const char *text, bool are_whole, int most, double *numbers) {
    for (int count = 1;; count++) {
        char *end;
        *numbers = are_whole ? (double)(int)strtoll(text, &end, 10) : strtod(text, &end);
        if (end == text || !(fabs(*numbers++) <= -(double)INT_MIN))
            return 0;
        if (are_whole && count == most && *end == '.')
            end += 1 + strspn(end + 1, "0123456789");
        if (end[strspn(end, " \t\r\n")] == '\0')
            return count;
        if (count == most || !g_ascii_ispunct(*end) || !g_ascii_isdigit(end[1]))
            return 0;
        text = end + 1;
    }
}

static bool refuse(int letter, const char *text, const char *wanted, GError **error) {
    return WRONG_CALL(error, "-%c: '%s' is not %s", letter, text, wanted);
}

static bool read_whole(const whole_option *w, const char *text, GError **error) {
    double numbers[2];
    const int count = read_numbers(text, true, w->second != NULL ? 2 : 1, numbers);
    if (count == 0)
        return refuse(w->letter, text, w->second != NULL ? "INT or INT,INT" : "a whole number",
                      error);
    *w->first = (int)numbers[0];
    if (w->second != NULL)
        *w->second = (int)numbers[count - 1];
    return true;
}

static bool read_fraction(int letter, const char *text, float *value, GError **error) {
    double number;
    if (read_numbers(text, false, 1, &number) == 0)
        return refuse(letter, text, "a number", error);
    *value = (float)number;
    return true;
}

static bool read_insert_size(mem_options *o, const char *text, GError **error) {
    double numbers[4];
    const int count = read_numbers(text, false, 4, numbers);
    if (count == 0)
        return refuse('I', text, "MEAN[,DEVIATION[,MOST[,LEAST]]]", error);
    const double mean = numbers[0], deviation = count > 1 ? numbers[1] : mean * .1;
    const double high = count > 2 ? numbers[2] : mean + 4 * deviation,
                 low = count > 3 ? numbers[3] : MAX(mean - 4 * deviation, 1);
    for (int i = 0; i < 4; i++)
        o->insert_sizes[i].failed = true;
    o->insert_sizes[FORWARD_REVERSE] = (mem_pestat_t){.low = (int)(low + .499),
                                                      .high = (int)MIN(high + .499, INT_MAX),
                                                      .avg = mean,
                                                      .std = deviation};
    o->has_insert_size = true;
    return true;
}

static bool read_header(mem_options *o, const char *text, GError **error) {
    if (text[0] == '@') {
        o->header = bwa_insert_header(text, o->header);
        return true;
    }
    g_autofree char *contents = NULL;
    g_autoptr(GError) problem = NULL;
    if (!g_file_get_contents(text, &contents, NULL, &problem))
        return FAILED(error, "-H: %s", problem->message);
    for (char *rest = contents; rest != NULL;)
        o->header = bwa_insert_header(strsep(&rest, "\n"), o->header);
    return true;
}

static int flags_of(int letter) {
    static const int flags[128] = {['5'] = MEM_F_PRIMARY5 | MEM_F_KEEP_SUPP_MAPQ,
                                   ['a'] = MEM_F_ALL,
                                   ['M'] = MEM_F_NO_MULTI,
                                   ['p'] = MEM_F_PE | MEM_F_SMARTPE,
                                   ['P'] = MEM_F_NOPAIRING,
                                   ['q'] = MEM_F_KEEP_SUPP_MAPQ,
                                   ['S'] = MEM_F_NO_RESCUE,
                                   ['V'] = MEM_F_REF_HDR,
                                   ['Y'] = MEM_F_SOFTCLIP};
    return flags[letter];
}

static bool read_option(parser *p, int letter, const char *text, GError **error) {
    mem_options *o = p->options;
    p->is_given[letter] = true;
    o->bwa->flag |= flags_of(letter);
    for (const whole_option *w = p->wholes; w->letter != 0; w++)
        if (w->letter == letter)
            return read_whole(w, text, error);
    switch (letter) {
    case 'r':
        return read_fraction(letter, text, &o->bwa->split_factor, error);
    case 'D':
        return read_fraction(letter, text, &o->bwa->drop_ratio, error);
    case 'X':
        return read_fraction(letter, text, &o->bwa->mask_level, error);
#ifdef MEM_F_XB
    case 'u':
        o->bwa->flag |= MEM_F_XB;
        return true;
    case 'z':
        return read_fraction(letter, text, &o->bwa->XA_drop_ratio, error);
    case 'F':
        return read_whole(&(whole_option){.letter = 'F', .first = &bwa_dbg}, text, error);
#endif
    case 'I':
        return read_insert_size(o, text, error);
    case 'H':
        return read_header(o, text, error);
    case ':':
        return WRONG_CALL(error, "-%c needs a value", optopt);
    case '?':
        return WRONG_CALL(error, "unknown option -%c", optopt);
    default:
        p->read_group = letter == 'R' ? text : p->read_group;
        p->preset = letter == 'x' ? text : p->preset;
        o->output = letter == 'o' || letter == 'f' ? text : o->output;
        return true;
    }
}

/* A preset gives what the user has not. */
static bool apply_preset(parser *p, GError **error) {
    static const char *const presets[][2] = {{"intractg", "B9 O16 L5"},
                                             {"pacbio", "k17 W40 r10 B1 O1 E1 L0"},
                                             {"pbref", "k17 W40 r10 B1 O1 E1 L0"},
                                             {"ont2d", "k14 W20 r10 B1 O1 E1 L0"}};
    for (size_t i = 0; i < G_N_ELEMENTS(presets); i++) {
        if (strcmp(p->preset, presets[i][0]) != 0)
            continue;
        g_auto(GStrv) words = g_strsplit(presets[i][1], " ", -1);
        for (char **word = words; *word != NULL; word++)
            if (!p->is_given[(int)**word])
                read_option(p, **word, *word + 1, error);
        return true;
    }
    return refuse('x', p->preset, "pacbio, ont2d or intractg", error);
}

static void scale_scores(const parser *p) {
    for (const whole_option *w = p->wholes; w->letter != 0; w++) {
        if (!w->scales || p->is_given[(int)w->letter])
            continue;
        *w->first *= p->options->bwa->a;
        if (w->second != NULL)
            *w->second *= p->options->bwa->a;
    }
}

static bool add_read_group(mem_options *o, const char *text, GError **error) {
    char *line = bwa_set_rg(text);
    if (line == NULL)
        return refuse('R', text, "a line such as '@RG\\tID:foo\\tSM:bar'", error);
    o->header = bwa_insert_header(line, o->header);
    free(line);
    return true;
}

static bool finish(parser *p, GError **error) {
    mem_options *o = p->options;
    mem_opt_t *b = o->bwa;
    if (b->a < 1 || b->a > INT8_MAX || b->n_threads > MOST_THREADS)
        return WRONG_CALL(error, "-A runs from 1 to 127, and -t up to %d", MOST_THREADS);
    if (b->max_occ == 0)
        return WRONG_CALL(error, "-c cannot be 0");
    if (p->preset == NULL)
        scale_scores(p);
    if ((p->preset != NULL && !apply_preset(p, error)) ||
        (p->read_group != NULL && !add_read_group(o, p->read_group, error)))
        return false;
    bwa_fill_scmat(b->a, b->b, b->mat);
    b->n_threads = MAX(b->n_threads, 1);
    o->chunk_bases = p->chunk_bases > 0 ? p->chunk_bases : (int64_t)b->chunk_size * b->n_threads;
    o->keeps_comments = p->is_given['C'];
    o->ignores_alt = p->is_given['j'];
    o->is_serial = p->is_given['1'];
    return true;
}

bool mem_options_read(mem_options *o, int argc, char **argv, GError **error) {
    mem_opt_t *b = o->bwa = mem_opt_init();
    parser p = {.options = o};
    int third_round = (int)b->max_mem_intv, quality_length = (int)b->mapQ_coef_len;
    const whole_option wholes[] = {{'A', false, &b->a, NULL},
                                   {'B', true, &b->b, NULL},
                                   {'c', false, &b->max_occ, NULL},
                                   {'d', true, &b->zdrop, NULL},
                                   {'E', true, &b->e_del, &b->e_ins},
                                   {'G', false, &b->max_chain_gap, NULL},
                                   {'h', false, &b->max_XA_hits, &b->max_XA_hits_alt},
                                   {'k', false, &b->min_seed_len, NULL},
                                   {'K', false, &p.chunk_bases, NULL},
                                   {'L', true, &b->pen_clip5, &b->pen_clip3},
                                   {'m', false, &b->max_matesw, NULL},
                                   {'N', false, &b->max_chain_extend, NULL},
                                   {'O', true, &b->o_del, &b->o_ins},
                                   {'Q', false, &quality_length, NULL},
                                   {'s', false, &b->split_width, NULL},
                                   {'t', false, &b->n_threads, NULL},
                                   {'T', true, &b->T, NULL},
                                   {'U', true, &b->pen_unpaired, NULL},
                                   {'v', false, &bwa_verbose, NULL},
                                   {'w', false, &b->w, NULL},
                                   {'W', false, &b->min_chain_weight, NULL},
                                   {'y', false, &third_round, NULL},
                                   {0}};
    p.wholes = wholes;
    for (int letter; (letter = getopt(argc, argv, LETTERS)) != -1;)
        if (!read_option(&p, letter, optarg, error))
            return false;
    if (argc - optind < 2 || argc - optind > 3)
        return WRONG_CALL(error, "expected an index and one or two files of reads");
    o->index = argv[optind];
    o->reads[0] = argv[optind + 1];
    o->reads[1] = b->flag & MEM_F_SMARTPE ? NULL : argv[optind + 2];
    if (o->reads[1] != argv[optind + 2])
        program_say("warning: with -p, %s is not read", argv[optind + 2]);
    b->flag |= o->reads[1] != NULL ? MEM_F_PE : 0;
    b->max_mem_intv = (uint64_t)(int64_t)third_round;
    b->mapQ_coef_len = (float)quality_length;
    b->mapQ_coef_fac = quality_length > 0 ? (int)log(quality_length) : 0;
    return finish(&p, error);
}

const char *mem_options_odd_one(const mem_opt_t *b) {
    const double most = 1 << 20;
    const struct {
        const char *name;
        double value, least, most;
    } ranges[] = {
        {"-k", b->min_seed_len, 1, UINT16_MAX / b->a}, // NOLINT(bugprone-integer-division)
        {"-r", b->split_factor, -1e4, 1e4},
        {"-c", b->max_occ, 1, INT_MAX},
        {"-s", b->split_width, 0, INT_MAX},
        {"-w", b->w, 0, most},
        {"-G", b->max_chain_gap, 0, INT_MAX},
        {"-D", b->drop_ratio, 0, INT_MAX},
        {"-B", b->b, 0, INT8_MAX},
        {"-O", b->o_del, 0, most},
        {"-O", b->o_ins, 0, most},
        {"-E", b->e_del, 1, most},
        {"-E", b->e_ins, 1, most}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        if (ranges[i].value < ranges[i].least || ranges[i].value > ranges[i].most)
            return ranges[i].name;
    return NULL;
}

void mem_options_clear(mem_options *o) {
    free(o->bwa);
    free(o->header);
}
