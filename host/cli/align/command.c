/* alnplug align: the queries stream through in blocks, with their targets if they are paired. Other
 * targets are loaded whole. This thread reads, the plugin aligns and the writers write, all at
 * once. */
#include "heap.h"
#include "io/preload.h"
#include "io/stream.h"
#include "partners.h"
#include "record.h"
#include "writers.h"

#include <glib/gstdio.h>

/* A block ends at any of these. Cells keep it to a fraction of a second, since some drivers end
 * longer work. On a GPU they follow the rate so far. */
#define BLOCK_QUERIES 16384
#define BLOCK_BASES (32 << 20)
#define BLOCK_HITS (1 << 18)
#define GPU_BLOCK_CELLS 4e11
#define CPU_BLOCK_CELLS 4e9
#define BLOCK_SECONDS 0.5

#define LONG_RUN 512 /* pairs */

typedef struct run {
    goal goal;
    stream *queries;
    preload *loading;   /* the targets, unless they only stream */
    partners *partners; /* with --paired */
    alnplug_session *session;
    report *progress;
    double block_cells, most_block_cells;
    bool has_judged_qualities;
} run;

static void run_clear(run *r) {
    alnplug_close(r->session);
    stream_close(r->queries);
    preload_free(r->loading);
    partners_close(r->partners);
    candidates_free(r->goal.candidates);
    reads_free(r->goal.targets);
    g_free(r->goal.target_list);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(run, run_clear)

static bool keeps_inputs(const settings *s, GError **error) {
    const char *inputs[] = {s->target_path, s->query_path, s->candidate_path, s->matrix_path};
    GStatBuf out, in;
    for (size_t i = 0; s->output_path != NULL && i < G_N_ELEMENTS(inputs); i++)
        if (inputs[i] != NULL && g_stat(s->output_path, &out) == 0 && S_ISREG(out.st_mode) &&
            (strcmp(inputs[i], "-") == 0 ? fstat(0, &in) : g_stat(inputs[i], &in)) == 0 &&
            in.st_dev == out.st_dev && in.st_ino == out.st_ino)
            return WRONG_CALL(error, "-o would overwrite the input %s", inputs[i]);
    return true;
}

static int reader_flags_of(const settings *s) {
    return own_alphabet(s) != NULL ? READER_ANY_LETTER : 0;
}

static bool open_inputs(run *r, GError **error) {
    const settings *s = r->goal.settings;
    r->queries = stream_open(s->query_path, reader_flags_of(s), threads_of(s), error);
    if (r->queries != NULL && (!s->is_paired || is_sam(s)))
        r->loading = preload_begin(s->target_path, reader_flags_of(s), threads_of(s),
                                   s->is_paired && is_regular_file(s->target_path), error);
    return *error == NULL;
}

static bool load_goal(goal *g, preload *loading, GError **error) {
    const settings *s = g->settings;
    g->targets = preload_finish(loading, error);
    if (g->targets == NULL)
        return false;
    if (reads_count(g->targets) == 0)
        return FAILED(error, "%s holds no target", input_name(s->target_path));
    g->target_list = is_search(s) ? g_new(alnplug_sequence, reads_count(g->targets)) : NULL;
    for (size_t i = 0; g->target_list != NULL && i < reads_count(g->targets); i++) {
        const read_record *target = reads_at(g->targets, i);
        g->target_list[i] = (alnplug_sequence){target->offset, target->length, 0};
        if (s->band >= 0 && s->params.mode != ALNPLUG_EXTEND &&
            target->length != g->target_list[0].length)
            return WRONG_CALL(error, "--band depends on a target's length, so a search needs "
                                     "targets of one length; use --paired or --candidates");
    }
    if (s->candidate_path != NULL)
        g->candidates = candidates_load(s->candidate_path, g->targets, error);
    return *error == NULL;
}

static bool open_partners(run *r, GError **error) {
    const settings *s = r->goal.settings;
    /* A SAM header needs every target first, and their writer may be writing the queries too. */
    stream_take_all(r->queries, r->loading != NULL && !is_regular_file(s->target_path) &&
                                    !is_regular_file(s->query_path));
    reads *listed = r->loading != NULL ? preload_finish(r->loading, error) : NULL;
    stream_take_all(r->queries, false);
    if (*error == NULL)
        r->partners =
            partners_open(s->target_path, reader_flags_of(s), threads_of(s), listed, error);
    return r->partners != NULL;
}

/* Targets that many queries use stay on the device. */
static bool prepare_plugin(run *r, GError **error) {
    const settings *s = r->goal.settings;
    alnplug_description d = {.size = sizeof d};
    alnplug_message message;
    const alnplug_pool targets = s->is_paired ? (alnplug_pool){0} : reads_pool(r->goal.targets);
    if (alnplug_describe(r->session, &d, &message) != ALNPLUG_OK ||
        (!s->is_paired &&
         alnplug_register_pool(r->session, &targets, s->scoring.alphabet, &message) != ALNPLUG_OK))
        return FAILED(error, "the %s plugin failed: %s", alnplug_current(r->session)->name,
                      message.text);
    r->most_block_cells = d.device_kind == ALNPLUG_DEVICE_GPU ? GPU_BLOCK_CELLS : CPU_BLOCK_CELLS;
    return true;
}

static bool is_full(const run *r, const work *w) {
    return w->queries->lender != NULL || reads_count(w->queries) >= BLOCK_QUERIES ||
           w->queries->bases->len >= BLOCK_BASES ||
           (w->partners != NULL && w->partners->bases->len >= BLOCK_BASES) ||
           work_hit_count(w, &r->goal) >= BLOCK_HITS || w->cells >= r->block_cells;
}

static bool add_partners(run *r, size_t count, work *w, GError **error) {
    const settings *s = r->goal.settings;
    if (r->partners == NULL ||
        partners_next(r->partners, count, w->queries->lender != NULL, w->partners, error))
        return true;
    return *error == NULL &&
           FAILED(error, "--paired: %s has only %" G_GUINT64_FORMAT " records, and %s has more",
                  s->target_path, w->queries->first + reads_count(w->partners), s->query_path);
}

static bool has_no_more_partners(run *r, guint64 count, GError **error) {
    const settings *s = r->goal.settings;
    g_autoptr(reads) rest = reads_new();
    rest->drops_qualities = true;
    if (r->partners == NULL || !partners_next(r->partners, 1, false, rest, error))
        return *error == NULL;
    return FAILED(error, "--paired: %s has only %" G_GUINT64_FORMAT " records, and %s has more",
                  s->query_path, count, s->target_path);
}

/* Of the last `count` queries, for --quality. */
static bool have_qualities(const run *r, const reads *queries, size_t count, GError **error) {
    for (size_t i = reads_count(queries) - count; i < reads_count(queries); i++)
        if (reads_qualities(queries, i) == NULL)
            return FAILED(error,
                          "--quality needs FASTQ queries, and record %" G_GUINT64_FORMAT
                          " of %s is FASTA",
                          queries->first + i + 1, stream_name(r->queries));
    return true;
}

/* Phred + 64 runs from ';' to 'j'. Sequencers that write Phred + 33 stay below 'L', or go past 'j'.
 */
static void warn_of_phred_64(run *r, const reads *queries) {
    char lowest = '~', highest = '!';
    for (size_t i = 0; i < reads_count(queries); i++)
        for (guint32 k = 0; k < reads_at(queries, i)->length; k++) {
            lowest = (char)MIN(lowest, reads_qualities(queries, i)[k]);
            highest = (char)MAX(highest, reads_qualities(queries, i)[k]);
        }
    if (lowest >= ';' && highest >= 'L' && highest <= 'j')
        program_say("warning: the qualities of %s look like Phred + 64, but --quality reads Phred "
                    "+ 33; seqtk seq -VQ64 converts them",
                    stream_name(r->queries));
    r->has_judged_qualities = true;
}

/* One thread cannot copy pairs as fast as a GPU aligns them, so a long run of them is a block of
 * its own, which borrows their text. */
static bool fill_block(run *r, work *w, GError **error) {
    const bool uses_qualities = r->goal.settings->scoring.quality_count > 0;
    while (!is_full(r, w)) {
        const size_t count =
            r->partners != NULL ? MIN(stream_ready(r->queries), partners_ready(r->partners)) : 1;
        const bool borrows = count >= LONG_RUN;
        if (borrows && reads_count(w->queries) > 0)
            break;
        if (borrows)
            stream_lend(r->queries, count, w->queries);
        if ((!borrows && !stream_next(r->queries, count, w->queries, error)) ||
            !add_partners(r, count, w, error) || !work_add_jobs(w, &r->goal, count, error))
            break;
        if (uses_qualities && !have_qualities(r, w->queries, count, error))
            return false;
    }
    if (*error == NULL && uses_qualities && !r->has_judged_qualities)
        warn_of_phred_64(r, w->queries);
    return *error == NULL;
}

/* True at the end of the queries, and if a writer has failed, which has its own error. */
static bool stream_queries(run *r, writers *ws, GError **error) {
    for (guint64 count = 0;;) {
        const double paced = BLOCK_SECONDS * report_rate(r->progress);
        r->block_cells = CLAMP(paced, CPU_BLOCK_CELLS, r->most_block_cells);
        work *w = work_new(&r->goal);
        const bool is_read = fill_block(r, w, error);
        if (is_read && reads_count(w->queries) > 0) {
            count += reads_count(w->queries);
            if (!writers_submit(ws, w))
                return true;
            continue;
        }
        work_free(w);
        return is_read && has_no_more_partners(r, count, error) &&
               (r->goal.candidates == NULL || candidates_finish(r->goal.candidates, error));
    }
}

static bool write_header(run *r, output *out, GError **error) {
    const settings *s = r->goal.settings;
    const reads *targets = s->is_paired ? partners_listed(r->partners) : r->goal.targets;
    g_autoptr(GString) header = g_string_new(s->format == FORMAT_TSV ? TSV_HEADER : "");
    return (!is_sam(s) || sam_header(s, targets, header, error)) &&
           output_header(out, header, error);
}

static bool write_all(run *r, output *out, report *progress, GError **error) {
    if (!write_header(r, out, error))
        return false;
    writers *ws = writers_start(&r->goal, r->session, out, progress);
    const bool is_read = stream_queries(r, ws, error);
    return writers_finish(ws, is_read ? error : NULL) && is_read;
}

bool align_command(int argc, char **argv, GError **error) {
    g_auto(settings) s = {0};
    if (!settings_parse(argc, argv, &s, error) || !keeps_inputs(&s, error))
        return false;
    keep_freed_memory();
    g_auto(run) r = {.goal.settings = &s};
    if (!open_inputs(&r, error) ||
        !cli_open(s.plugin, s.threads > 0 ? s.threads : -1,
                  s.has_no_fallback ? ALNPLUG_NO_FALLBACK : 0, &r.session, error) ||
        !(s.is_paired ? open_partners(&r, error) : load_goal(&r.goal, r.loading, error)) ||
        !prepare_plugin(&r, error))
        return false;
    output *out = output_open(s.output_path, s.format == FORMAT_BAM ? threads_of(&s) : 0, error);
    if (out == NULL)
        return false;
    report *progress = r.progress = report_start(&s, r.session, error);
    const bool is_complete =
        output_close(out, progress != NULL && write_all(&r, out, progress, error), error);
    if (progress != NULL)
        report_finish(progress, is_complete);
    return is_complete;
}
