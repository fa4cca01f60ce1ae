/* Several chunks are under way, each at another stage. */
#include "mem.h"

#include "align.h"
#include "index.h"
#include "io/output.h"
#include "parallel.h"

#include <errno.h>
#include <unistd.h>

#define WRITE_BYTES (1 << 20)
#define BASES_UNDER_WAY 500000000 /* in all chunks, if there are more than BWA's two */
#define LARGE_CHUNK                                                                                \
    64000000 /* bases. Regions take most memory, so only one such has any at a time. */
#define MOST_CHUNKS 4

enum { READING, SEEDING, EXTENDING, MEASURING, FINISHING, WRITING, STAGES };

typedef struct run {
    mem_options options;
    alnplug_adapter *adapter;
    bwaidx_t *index;
    stream *files[2];
    mates input;
    output *output;
    aligner *aligner;
    GError *errors[STAGES]; /* each is its stage's own */
    _Atomic bool has_failed;
} run;

static bool write_chunk(run *r, const chunk *c, GError **error) {
    g_autoptr(GString) text = g_string_sized_new(WRITE_BYTES);
    (void)fflush(stdout); /* the debugging comes first */
    for (guint i = 0; i < c->sequences->len; i++) {
        const char *sam = g_array_index(c->sequences, bseq1_t, i).sam;
        g_string_append(text, sam != NULL ? sam : "");
        if (text->len < WRITE_BYTES && i + 1 < c->sequences->len)
            continue;
        if (!output_write(r->output, text, error))
            return false;
        g_string_truncate(text, 0);
    }
    return true;
}

static void align(const run *r, chunk *c, int stage, GError **error) {
    const bool is_large = r->options.chunk_bases > LARGE_CHUNK;
    if (stage == EXTENDING && !chunk_extend(r->aligner, c, error))
        return;
    if (stage == (is_large ? EXTENDING : MEASURING))
        chunk_measure(r->aligner, c);
    if (stage == (is_large ? EXTENDING : FINISHING))
        chunk_finish(r->aligner, c);
}

static void *run_stage(void *shared, int stage, void *data) {
    run *r = shared;
    chunk *c = data;
    GError **error = &r->errors[stage];
    const bool goes_on = !r->has_failed;
    if (stage == READING)
        c = goes_on ? chunk_read(&r->options, &r->input, error) : NULL;
    else if (stage == SEEDING && goes_on)
        chunk_seed(r->aligner, c, error);
    else if (stage == WRITING && goes_on)
        write_chunk(r, c, error);
    else if (goes_on)
        align(r, c, stage, error);
    if (stage == WRITING)
        g_clear_pointer(&c, chunk_free);
    if (*error != NULL)
        r->has_failed = true;
    return c;
}

/* libbwa prints the header, and its debugging, to standard output, so that becomes the output. */
static bool write_header(run *r, char *program_line, GError **error) {
    r->output = output_open(r->options.output, 0, error);
    if (r->output == NULL)
        return false;
    bwa_pg = program_line;
    if (dup2(output_descriptor(r->output), STDOUT_FILENO) >= 0) {
        bwa_print_sam_hdr(r->index->bns, r->options.header);
        if (fflush(stdout) == 0)
            return true;
    }
    return FAILED(error, "cannot write the header: %s", g_strerror(errno));
}

static bool run_mem(run *r, int argc, char **argv, char *program_line, GError **error) {
    const mem_options *o = &r->options;
    if (!mem_options_read(&r->options, argc, argv, error))
        return false;
    const int file_count = o->reads[1] != NULL ? 2 : 1;
    for (int i = 0; i < file_count; i++)
        if ((r->files[i] = stream_open(o->reads[i], CHUNK_READER_FLAGS,
                                       o->bwa->n_threads / file_count, error)) == NULL)
            return false;
    mates_begin(&r->input, r->files, file_count);
    alnplug_adapter_start(r->adapter,
                          bwa_verbose >= BWA_DEBUGGING ? "-v asks for BWA's debugging" : NULL);
    if ((r->index = index_load(o, error)) == NULL || !write_header(r, program_line, error))
        return false;
    r->aligner = aligner_new(o, r->index, r->adapter);
    const int chunks = (int)CLAMP(BASES_UNDER_WAY / o->chunk_bases, 2, MOST_CHUNKS);
    parallel_stages(o->is_serial ? 1 : chunks, run_stage, r, STAGES, NO_FREE_STAGE);
    for (int stage = 0; stage < STAGES; stage++)
        if (r->errors[stage] != NULL && *error == NULL)
            *error = g_steal_pointer(&r->errors[stage]);
    return *error == NULL;
}

bool mem_command(alnplug_adapter *adapter, int argc, char **argv, char *program_line,
                 GError **error) {
    static run r; /* after a failure, the plugin may be starting until the process ends */
    r.adapter = adapter;
    bool has_run = run_mem(&r, argc, argv, program_line, error);
    if (has_run)
        alnplug_adapter_finish(adapter);
    if (r.output != NULL)
        has_run = output_close(r.output, has_run, error);
    mates_clear(&r.input);
    stream_close(r.files[0]);
    stream_close(r.files[1]);
    aligner_free(r.aligner);
    index_free(r.index);
    mem_options_clear(&r.options);
    return has_run;
}
