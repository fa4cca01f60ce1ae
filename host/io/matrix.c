#include "matrix.h"

#include "lines.h"
#include "search/blosum62.h"

typedef struct draft {
    char alphabet[MATRIX_LETTERS + 1];
    size_t letters;
    int8_t rows[MATRIX_LETTERS][MATRIX_LETTERS];
    bool has_row[MATRIX_LETTERS];
} draft;

static bool read_letters(char **words, draft *d, GError **error) {
    for (; *words != NULL; words++) {
        const char letter = g_ascii_toupper(**words);
        if (strlen(*words) != 1 || !g_ascii_isgraph(letter) || g_ascii_isdigit(letter))
            return FAILED(error, "expected the letters of the columns, but found '%.20s'", *words);
        if (strchr(d->alphabet, letter) != NULL)
            return FAILED(error, "the letter %c has two columns", letter);
        if (d->letters == MATRIX_LETTERS)
            return FAILED(error, "the matrix has more than %d letters", MATRIX_LETTERS);
        d->alphabet[d->letters++] = letter;
    }
    return true;
}

static bool read_row(char **words, draft *d, GError **error) {
    const char *letter =
        strlen(words[0]) == 1 ? strchr(d->alphabet, g_ascii_toupper(words[0][0])) : NULL;
    if (letter == NULL)
        return FAILED(error, "the row begins with '%.20s', which is not the letter of a column",
                      words[0]);
    const size_t row = (size_t)(letter - d->alphabet);
    if (d->has_row[row])
        return FAILED(error, "the letter %c has two rows", *letter);
    if (g_strv_length(words) != d->letters + 1)
        return FAILED(error, "the row has %u scores for %zu columns", g_strv_length(words) - 1,
                      d->letters);
    d->has_row[row] = true;
    for (size_t column = 0; column < d->letters; column++) {
        gint64 score;
        if (!g_ascii_string_to_signed(words[column + 1], 10, -127, 127, &score, NULL))
            return FAILED(error, "'%.20s' is not a whole score from -127 to 127",
                          words[column + 1]);
        d->rows[row][column] = (int8_t)score;
    }
    return true;
}

static bool read_line(line l, draft *d, GError **error) {
    if (memchr(l.text, '\0', l.length) != NULL)
        return FAILED(error, "this is not a text file");
    if (!line_ends_well(l, "line", error))
        return false;
    g_autofree char *text = g_strndup(l.text, l.length);
    g_auto(GStrv) words = g_strsplit_set(text, " \t", -1);
    size_t count = 0;
    for (char **word = words; *word != NULL; word++)
        if (**word != '\0')
            words[count++] = *word;
        else
            g_free(*word);
    words[count] = NULL;
    if (count == 0 || words[0][0] == '#')
        return true;
    return d->letters == 0 ? read_letters(words, d, error) : read_row(words, d, error);
}

static bool finish(draft *d, matrix *out, GError **error) {
    if (d->letters == 0)
        return FAILED(error, "the file holds no matrix");
    const size_t given = d->letters;
    int8_t lowest = 127;
    for (size_t row = 0; row < given; row++) {
        if (!d->has_row[row])
            return FAILED(error, "the file ends without a row for %c", d->alphabet[row]);
        for (size_t column = 0; column < given; column++)
            lowest = (int8_t)MIN(lowest, d->rows[row][column]);
    }
    if (strchr(d->alphabet, 'X') == NULL) {
        if (given == MATRIX_LETTERS)
            return FAILED(error,
                          "the matrix has %d letters and no X, which must stand for all others",
                          MATRIX_LETTERS);
        d->alphabet[d->letters++] = 'X';
    }
    g_strlcpy(out->alphabet, d->alphabet, sizeof out->alphabet);
    for (size_t row = 0; row < d->letters; row++)
        for (size_t column = 0; column < d->letters; column++)
            out->scores[row * d->letters + column] =
                (int8_t)(row < given && column < given ? d->rows[row][column] : lowest);
    return true;
}

bool matrix_load(const char *name, matrix *out, GError **error) {
    if (g_ascii_strcasecmp(name, "BLOSUM62") == 0) {
        *out = blosum62;
        return true;
    }
    g_autoptr(lines) file = lines_open(name, (source_options){0}, error);
    if (file == NULL)
        return false;
    draft d = {0};
    line l;
    while (lines_next(file, &l, error) && read_line(l, &d, error))
        ;
    return (*error == NULL && finish(&d, out, error)) || lines_locate(file, NULL, error);
}
