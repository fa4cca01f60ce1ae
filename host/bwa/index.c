#include "index.h"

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

bwaidx_t *index_load(const mem_options *o, GError **error) {
    bwaidx_t *index = from_shared_memory(o->index);
    if (index == NULL && has_files(o->index, error) &&
        (index = bwa_idx_load(o->index, BWA_IDX_ALL)) == NULL)
        program_set_error(error, EXIT_FAILED, "cannot load the index %s", o->index);
    for (int i = 0; index != NULL && o->ignores_alt && i < index->bns->n_seqs; i++)
        index->bns->anns[i].is_alt = false;
    return index;
}
