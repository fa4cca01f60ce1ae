/* The parsers of files. FUZZ_TARGET chooses one. Each gives sound data, or an error that names the
 * file. */
#include "fuzz.h"
#include "io/candidates.h"
#include "io/matrix.h"

#include <htslib/hts_log.h>
#include <sys/mman.h>
#include <unistd.h>

/* The path lasts until the next call. */
static const char *file_of(const void *data, size_t size) {
    static int descriptor = -1;
    static char path[40];
    if (descriptor < 0) {
        descriptor = memfd_create("input", 0);
        g_snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    }
    REQUIRE(ftruncate(descriptor, 0) == 0 && pwrite(descriptor, data, size, 0) == (ssize_t)size);
    return path;
}

static reads *read_all(const char *path, int flags, GError **error) {
    g_autoptr(reader) file = reader_open(path, flags, 0, error);
    reads *all = reads_new();
    while (file != NULL && reader_next(file, all, error))
        ;
    return all;
}

static void parse_reads(const char *path, int flags, GError **error) {
    g_autoptr(reads) all = read_all(path, flags, error);
    if (*error != NULL)
        return;
    guint64 length = 0;
    for (size_t i = 0; i < reads_count(all); i++) {
        REQUIRE(reads_at(all, i)->offset == length);
        length += reads_at(all, i)->length;
        REQUIRE(*reads_name(all, i) != '\0' && strpbrk(reads_name(all, i), " \t\r\n") == NULL);
    }
    REQUIRE(all->bases->len == length && strlen(all->bases->str) == length);
    REQUIRE(all->qualities == NULL || strlen(all->qualities->str) == length);
}

static void parse_paf(const char *path, const reads *known, GError **error) {
    candidates *c = candidates_load(path, known, error);
    if (c == NULL)
        return;
    for (size_t i = 0; i < reads_count(known); i++) {
        const GArray *found = NULL;
        if (!candidates_take(c, known, i, &found, error))
            break;
        for (guint k = 0; found != NULL && k < found->len; k++) {
            const candidate *region = &g_array_index(found, candidate, k);
            REQUIRE(region->target < reads_count(known) && region->begin <= region->end &&
                    region->end <= reads_at(known, region->target)->length);
        }
    }
    if (*error == NULL)
        (void)candidates_finish(c, error);
    candidates_free(c);
}

static void parse_matrix(const char *path, GError **error) {
    matrix m;
    if (matrix_load(path, &m, error))
        REQUIRE(strnlen(m.alphabet, sizeof m.alphabet) <= MATRIX_LETTERS &&
                strchr(m.alphabet, 'X') != NULL);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char sequences[] = ">a\nACGTACGT\n>b\nACGT\n";
    static reads *known;
    g_autoptr(GError) error = NULL;
    if (known == NULL) {
        hts_set_log_level(HTS_LOG_OFF);
        known = read_all(file_of(sequences, strlen(sequences)), 0, &error);
    }
    const char *target = g_getenv("FUZZ_TARGET"), *path = file_of(data, size);
    if (g_strcmp0(target, "paf") == 0)
        parse_paf(path, known, &error);
    else if (g_strcmp0(target, "matrix") == 0)
        parse_matrix(path, &error);
    else
        parse_reads(path, READER_BAM | (size % 2 == 0 ? READER_ANY_LETTER : 0), &error);
    REQUIRE(error == NULL || strstr(error->message, path) != NULL);
    return 0;
}
