#include "index_files.h"

#include "parallel.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define PIECE_BYTES ((uint64_t)32 << 20)
#define MOST_THREADS 8
#define BWT_HEAD 5 /* words: the primary row and four totals */
#define SA_HEAD 7  /* those, the sample interval and the length */

typedef struct index_file {
    char *name;
    int descriptor;
    uint64_t bytes;
    /* What is being read. */
    uint64_t offset, count;
    char *to;
    _Atomic int cause;
} index_file;

static void file_close(index_file *f) {
    if (f->name != NULL && f->descriptor >= 0)
        close(f->descriptor);
    g_free(f->name);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(index_file, file_close)

static bool cannot_read(const index_file *f, int cause, GError **error) {
    return FAILED(error, "cannot read the index file %s: %s", f->name, g_strerror(cause));
}

static bool file_open(index_file *f, const char *prefix, const char *ending, GError **error) {
    struct stat about;
    f->name = g_strconcat(prefix, ending, NULL);
    f->descriptor = open(f->name, O_RDONLY | O_CLOEXEC);
    if (f->descriptor < 0 || fstat(f->descriptor, &about) != 0)
        return cannot_read(f, errno, error);
    f->bytes = (uint64_t)about.st_size;
    return true;
}

static bool file_has(const index_file *f, uint64_t bytes, GError **error) {
    return f->bytes >= bytes ||
           FAILED(error,
                  "the index file %s is cut short or damaged: it has %" G_GUINT64_FORMAT
                  " of %" G_GUINT64_FORMAT " bytes",
                  f->name, f->bytes, bytes);
}

/* Bytes to spare mean that the file belongs to another index. */
static bool file_ends_at(const index_file *f, uint64_t bytes, GError **error) {
    return f->bytes <= bytes ||
           FAILED(error,
                  "the index file %s is damaged, or belongs to another index: it has "
                  "%" G_GUINT64_FORMAT " bytes, and not %" G_GUINT64_FORMAT,
                  f->name, f->bytes, bytes);
}

static void read_piece(void *context, long number, int thread) {
    (void)thread;
    index_file *f = context;
    for (uint64_t at = (uint64_t)number * PIECE_BYTES, end = MIN(f->count, at + PIECE_BYTES);
         at < end && f->cause == 0;) {
        const ssize_t count = pread(f->descriptor, f->to + at, end - at, (off_t)(f->offset + at));
        if (count > 0)
            at += (uint64_t)count;
        else if (count == 0 || errno != EINTR)
            f->cause = count == 0 ? ENODATA : errno;
    }
}

static bool file_read(index_file *f, uint64_t offset, uint64_t count, void *to, int threads,
                      GError **error) {
    const long pieces = (long)(count / PIECE_BYTES + 1);
    f->offset = offset;
    f->count = count;
    f->to = to;
    parallel_for((int)MIN(MIN(threads, MOST_THREADS), pieces), read_piece, f, pieces);
    return f->cause == 0 || cannot_read(f, f->cause, error);
}

/* NULL after a failure. */
static void *map_part(index_file *f, uint64_t offset, uint64_t count, int threads, GError **error) {
    if (!file_has(f, offset + count, error))
        return NULL;
    void *memory = mmap(NULL, count, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) {
        cannot_read(f, errno, error);
        return NULL;
    }
    (void)madvise(memory, count, MADV_HUGEPAGE);
    if (file_read(f, offset, count, memory, threads, error))
        return memory;
    munmap(memory, count);
    return NULL;
}

static bool read_head(index_file *f, uint64_t *words, size_t count, GError **error) {
    return file_has(f, count * sizeof *words, error) &&
           file_read(f, 0, count * sizeof *words, words, 1, error);
}

static bool read_bwt(const char *prefix, int threads, bwt_t *bwt, GError **error) {
    g_auto(index_file) f = {0};
    uint64_t head[BWT_HEAD] = {0};
    if (!file_open(&f, prefix, ".bwt", error) || !read_head(&f, head, BWT_HEAD, error))
        return false;
    bwt->primary = head[0];
    memcpy(bwt->L2 + 1, head + 1, 4 * sizeof *head);
    bwt->seq_len = bwt->L2[4];
    /* See bwa_seed.h. */
    const uint64_t bases = MIN(bwt->seq_len, UINT64_MAX / 2);
    bwt->bwt_size = (bases + 15) / 16 + ((bases + 127) / 128 + 1) * 8;
    bwt_gen_cnt_table(bwt);
    return file_ends_at(&f, sizeof head + bwt->bwt_size * sizeof *bwt->bwt, error) &&
           (bwt->bwt = map_part(&f, sizeof head, bwt->bwt_size * sizeof *bwt->bwt, threads,
                                error)) != NULL;
}

/* In memory, row 0 has a sample too. It takes the place of the head's last word. */
static bool read_samples(const char *prefix, int threads, bwt_t *bwt, GError **error) {
    g_auto(index_file) f = {0};
    uint64_t head[SA_HEAD] = {0};
    if (!file_open(&f, prefix, ".sa", error) || !read_head(&f, head, SA_HEAD, error))
        return false;
    bwt->sa_intv = (int)(uint32_t)head[5];
    if (head[0] != bwt->primary || head[6] != bwt->seq_len || bwt->sa_intv <= 0)
        return FAILED(error, "the index file %s is damaged, or belongs to another index", f.name);
    bwt->n_sa = bwt->seq_len / (uint64_t)bwt->sa_intv + 1;
    if (!file_ends_at(&f, sizeof head + (bwt->n_sa - 1) * sizeof *bwt->sa, error))
        return false;
    bwt->sa = map_part(&f, sizeof head - sizeof *head, bwt->n_sa * sizeof *bwt->sa, threads, error);
    if (bwt->sa != NULL)
        bwt->sa[0] = UINT64_MAX;
    return bwt->sa != NULL;
}

static uint64_t text_bytes(const bwaidx_t *index) {
    return (uint64_t)MAX(index->bns->l_pac, 0) / 4 + 1;
}

/* The file ends with one more byte. If it was made for indexing, it has both strands. */
static bool read_text(const char *prefix, int threads, bwaidx_t *index, GError **error) {
    g_auto(index_file) f = {0};
    return file_open(&f, prefix, ".pac", error) &&
           (f.bytes == index->bwt->seq_len / 4 + 2 ||
            file_ends_at(&f, text_bytes(index) + 1, error)) &&
           (index->pac = map_part(&f, 0, text_bytes(index), threads, error)) != NULL;
}

bwaidx_t *index_files_read(const char *path, int threads, GError **error) {
    g_autofree char *prefix = bwa_idx_infer_prefix(path);
    bwaidx_t *index = bwa_idx_load(path, BWA_IDX_BNS);
    if (index == NULL || index->bns == NULL) {
        program_set_error(error, EXIT_FAILED, "cannot load the index %s", path);
        return NULL;
    }
    index->bwt = g_new0(bwt_t, 1);
    if (read_bwt(prefix, threads, index->bwt, error) &&
        read_samples(prefix, threads, index->bwt, error) &&
        read_text(prefix, threads, index, error))
        return index;
    index_files_unmap(index);
    bwa_idx_destroy(index);
    return NULL;
}

static void unmap(void *memory, uint64_t bytes) {
    if (memory != NULL)
        munmap(memory, bytes);
}

void index_files_unmap(bwaidx_t *index) {
    bwt_t *bwt = index->bwt;
    unmap(g_steal_pointer(&bwt->bwt), bwt->bwt_size * sizeof *bwt->bwt);
    unmap(g_steal_pointer(&bwt->sa), bwt->n_sa * sizeof *bwt->sa);
    unmap(g_steal_pointer(&index->pac), text_bytes(index));
}
