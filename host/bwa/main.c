/* alnplug-bwa mem: a front end for libbwa. Reading and writing overlap with alignment. */
#include "align.h"
#include "io/output.h"

#include <alnplug/bwa.h>
#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>

#define PROGRAM "alnplug-bwa"
#define WRITE_BYTES (1 << 20)
#define DEBUGGING 4 /* the level of -v from which BWA prints inside each read's work */

enum { READING, ALIGNING, WRITING, STAGES };

typedef struct run {
    mem_options options;
    alnplug_adapter *adapter;
    bwaidx_t *index;
    reader *readers[2];
    output *output;
    int64_t aligned;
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

static void *run_stage(void *shared, int stage, void *data) {
    run *r = shared;
    chunk *c = data;
    if (stage == READING) {
        c = r->has_failed ? NULL : chunk_read(&r->options, r->readers, &r->errors[stage]);
    } else if (stage == ALIGNING && !r->has_failed) {
        calls_adapter = alnplug_adapter_is_on(r->adapter) ? r->adapter : NULL;
        chunk_align(c, &r->options, r->index, r->aligned);
        r->aligned += c->sequences->len;
    } else if (stage == WRITING) {
        if (!r->has_failed)
            write_chunk(r, c, &r->errors[stage]);
        g_clear_pointer(&c, chunk_free);
    }
    if (r->errors[stage] != NULL)
        r->has_failed = true;
    return c;
}

static bool load_index(run *r, GError **error) {
    static const char *const parts[] = {"sa", "ann", "amb", "pac"};
    g_autofree char *prefix = bwa_idx_infer_prefix(r->options.index);
    if (prefix == NULL)
        return FAILED(error, "cannot read the index file %s.bwt; make it with 'bwa index'",
                      r->options.index);
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = g_strconcat(prefix, ".", parts[i], NULL);
        if (access(path, R_OK) != 0)
            return FAILED(error, "cannot read the index file %s: %s", path, g_strerror(errno));
    }
    r->index = bwa_idx_load(r->options.index, BWA_IDX_ALL);
    if (r->index == NULL)
        return FAILED(error, "cannot load the index %s", prefix);
    for (int i = 0; r->options.ignores_alt && i < r->index->bns->n_seqs; i++)
        r->index->bns->anns[i].is_alt = false;
    return true;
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

static char *program_line_of(char **argv) {
    g_autofree char *call = g_strdelimit(g_strjoinv(" ", argv), "\t\n\r", ' ');
    return g_strconcat(
        "@PG\tID:bwa\tPN:" PROGRAM "\tVN:" BWA_VERSION "+alnplug-" PACKAGE_VERSION "\tCL:", call,
        NULL);
}

static bool run_mem(run *r, int argc, char **argv, char *program_line, GError **error) {
    const mem_options *o = &r->options;
    if (!mem_options_read(&r->options, argc, argv, error))
        return false;
    for (int i = 0; i < 2 && o->reads[i] != NULL; i++)
        if ((r->readers[i] = reader_open(o->reads[i], READER_ANY_LETTER | READER_LENIENT, error)) ==
            NULL)
            return false;
    alnplug_adapter_start(r->adapter,
                          bwa_verbose >= DEBUGGING ? "-v asks for BWA's debugging" : NULL);
    if (!load_index(r, error) || !write_header(r, program_line, error))
        return false;
    kt_pipeline(o->is_serial ? 1 : 2, run_stage, r, STAGES);
    for (int stage = 0; stage < STAGES; stage++)
        if (r->errors[stage] != NULL && *error == NULL)
            *error = g_steal_pointer(&r->errors[stage]);
    return *error == NULL;
}

static bool is_one_of(const char *word, const char *one, const char *other) {
    return word != NULL && (strcmp(word, one) == 0 || strcmp(word, other) == 0);
}

static bool run_command(run *r, int argc, char **argv, char *program_line, GError **error) {
    const bool is_mem = strcmp(argv[1], "mem") == 0;
    if (is_one_of(argv[1], "--help", "-h") || (is_mem && g_strcmp0(argv[2], "--help") == 0))
        mem_print_help(stdout);
    else if (strcmp(argv[1], "--version") == 0)
        puts(PROGRAM " " PACKAGE_VERSION " (BWA " BWA_VERSION "), under the GNU GPL, version 3");
    else if (is_mem)
        return run_mem(r, argc - 1, argv + 1, program_line, error);
    else
        return WRONG_CALL(error, "the only command is mem; for '%s', use bwa", argv[1]);
    return true;
}

int main(int argc, char **argv) {
    const alnplug_adapter_config config = {sizeof config, ALNPLUG_BWA_VERSION, ALNPLUG_BWA_NAME,
                                           PROGRAM, output_remove_draft};
    static run r; /* after a failure, the plugin may be starting until the process ends */
    g_autofree char *program_line = program_line_of(argv);
    r.adapter = alnplug_adapter_new(&config, &argc, argv);
    if (argc < 2 || (argc == 2 && strcmp(argv[1], "mem") == 0)) {
        mem_print_help(stderr);
        return EXIT_WRONG_CALL;
    }
    program_begin(PROGRAM);
    (void)atexit(output_remove_draft); /* libbwa exits on errors */
    g_autoptr(GError) error = NULL;
    const bool has_run = run_command(&r, argc, argv, program_line, &error);
    if (has_run)
        alnplug_adapter_finish(r.adapter);
    if (r.output != NULL)
        output_close(r.output, has_run, &error);
    reader_close(r.readers[0]);
    reader_close(r.readers[1]);
    bwa_idx_destroy(r.index);
    mem_options_clear(&r.options);
    return program_end(&error);
}
