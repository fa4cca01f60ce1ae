#include "index.h"

#include "index_files.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* `bwa shm` keeps a whole index in one object, named after the last part of its path. */
static bwaidx_t *from_shared_memory(const char *path) {
    const char *slash = strrchr(path, '/');
    g_autofree char *name = g_strconcat("/bwaidx-", slash != NULL ? slash + 1 : path, NULL);
    const int descriptor = shm_open(name, O_RDONLY, 0);
    if (descriptor < 0)
        return NULL;
    struct stat about;
    void *bytes = fstat(descriptor, &about) == 0
                      ? mmap(NULL, (size_t)about.st_size, PROT_READ, MAP_SHARED, descriptor, 0)
                      : MAP_FAILED;
    close(descriptor);
    if (bytes == MAP_FAILED)
        return NULL;
    bwaidx_t *index = g_new0(bwaidx_t, 1);
    bwa_mem2idx(about.st_size, bytes, index);
    index->is_shm = true;
    if (bwa_verbose >= 3)
        program_say("the index %s is in shared memory", path);
    return index;
}

static bool has_files(const char *path, GError **error) {
    static const char *const parts[] = {"sa", "ann", "amb", "pac"};
    g_autofree char *prefix = bwa_idx_infer_prefix(path);
    if (prefix == NULL)
        return FAILED(error, "cannot read the index file %s.bwt; make it with 'bwa index'", path);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *part = g_strconcat(prefix, ".", parts[i], NULL);
        if (access(part, R_OK) != 0)
            return FAILED(error, "cannot read the index file %s: %s", part, g_strerror(errno));
    }
    return true;
}

static bool has_sound_contigs(const bwaidx_t *index, const char *path, GError **error) {
    const bntseq_t *contigs = index->bns;
    int64_t length = 0;
    for (int i = 0; i < contigs->n_seqs && length >= 0; i++)
        length = contigs->anns[i].offset == length && contigs->anns[i].len >= 0
                     ? length + contigs->anns[i].len
                     : -1;
    if (length <= 0 || length != contigs->l_pac)
        return FAILED(error, "%s: the index is damaged: its contigs do not lie end to end", path);
    return 2 * (uint64_t)length == index->bwt->seq_len ||
           FAILED(error, "%s: the index is damaged: its BWT is not of the length of its contigs",
                  path);
}

void index_free(bwaidx_t *index) {
    if (index != NULL && !index->is_shm)
        index_files_unmap(index);
    bwa_idx_destroy(index);
}

bwaidx_t *index_load(const mem_options *o, GError **error) {
    bwaidx_t *index = from_shared_memory(o->index);
    if (index == NULL && has_files(o->index, error))
        index = index_files_read(o->index, o->bwa->n_threads, error);
    if (index != NULL && !has_sound_contigs(index, o->index, error))
        g_clear_pointer(&index, index_free); // NOLINT(clang-analyzer-unix.Malloc): BWA frees it
    for (int i = 0; index != NULL && o->ignores_alt && i < index->bns->n_seqs; i++)
        index->bns->anns[i].is_alt = false;
    return index;
}
