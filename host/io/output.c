#include "output.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <htslib/bgzf.h>
#include <htslib/hfile.h>
#include <htslib/sam.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

struct output {
    char *name;
    char *path, *draft; /* the file is written as `draft`, unless that is NULL */
    bool is_in_place;   /* a regular file without a draft, which a failure empties */
    int descriptor;
    samFile *bam;
    hFILE *bam_stream; /* while it is open */
    int bam_descriptor;
    sam_hdr_t *header;
    bam1_t *record;
};

static const char *volatile draft_to_remove;

/* Held while a draft is made, and for good by a thread that ends the process. */
static pthread_mutex_t drafting = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

static void remove_draft(void) {
    if (draft_to_remove != NULL)
        unlink(draft_to_remove);
}

void output_remove_draft(void) {
    pthread_mutex_lock(&drafting);
    remove_draft();
}

static void remove_draft_and_stop(int signal_number) {
    remove_draft();
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

/* htslib's threads keep the cause in the stream. */
static bool write_failed(const output *o, GError **error) {
    const int cause =
        o->bam_stream != NULL && herrno(o->bam_stream) != 0 ? herrno(o->bam_stream) : errno;
    return FAILED(error, "cannot write to %s: %s", o->name,
                  cause != 0 ? g_strerror(cause) : "htslib gives no cause");
}

/* Standard output or error, if it is this file. Writing through it shares the shell's offset. */
static int standard_descriptor(const GStatBuf *file) {
    GStatBuf held;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &held) == 0 && held.st_dev == file->st_dev &&
            held.st_ino == file->st_ino)
            return descriptor;
    return -1;
}

/* Where a path that does not exist would be created, through any links. */
static char *place_of_new(const char *path) {
    char *place = g_strdup(path);
    for (char *target; (target = g_file_read_link(place, NULL)) != NULL; g_free(target)) {
        g_autofree char *folder = g_path_get_dirname(place);
        g_free(place);
        place = g_build_filename(g_path_is_absolute(target) ? "" : folder, target, NULL);
    }
    return place;
}

static int open_in_place(output *o, const char *path) {
    g_clear_pointer(&o->draft, g_free);
    o->is_in_place = true;
    return open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
}

/* The result is that of a shell's `>`. A draft stands in only where no one could tell. */
static int open_file(output *o, const char *path) {
    GStatBuf about;
    const bool exists = g_stat(path, &about) == 0;
    if (!exists && errno != ENOENT)
        return -1;
    if (exists && standard_descriptor(&about) >= 0)
        return dup(standard_descriptor(&about));
    if (exists && (!S_ISREG(about.st_mode) || g_str_has_prefix(path, "/dev/fd/") ||
                   g_str_has_prefix(path, "/proc/")))
        return open(path, O_WRONLY | O_CLOEXEC | O_APPEND);
    if (exists && (about.st_nlink > 1 || about.st_uid != geteuid() || access(path, W_OK) != 0))
        return open_in_place(o, path);
    o->path = exists ? realpath(path, NULL) : place_of_new(path);
    if (o->path == NULL)
        return -1;
    o->draft = g_strconcat(o->path, ".part-XXXXXX", NULL);
    pthread_mutex_lock(&drafting);
    const int descriptor = g_mkstemp_full(o->draft, O_WRONLY | O_CLOEXEC, 0666);
    draft_to_remove = descriptor >= 0 ? o->draft : NULL;
    pthread_mutex_unlock(&drafting);
    if (descriptor < 0)
        return open_in_place(o, path);
    if (exists)
        (void)fchmod(descriptor, about.st_mode & 0777);
    const int stops[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < G_N_ELEMENTS(stops); i++)
        if (signal(stops[i], remove_draft_and_stop) == SIG_IGN)
            (void)signal(stops[i], SIG_IGN);
    return descriptor;
}

/* htslib does not notice if its last thread fails to start, and then waits for it for ever, even
 * to close the file. But the failure leaves its cause in errno. */
static bool start_threads(samFile *bam, int threads) {
    errno = 0;
    return hts_set_threads(bam, threads) == 0 && errno != EAGAIN && errno != ENOMEM;
}

output *output_open(const char *path, int bam_threads, GError **error) {
    const bool is_standard = path == NULL || strcmp(path, "-") == 0;
    output *o = g_new0(output, 1);
    o->name = g_strdup(is_standard ? "standard output" : path);
    o->descriptor = is_standard ? dup(STDOUT_FILENO) : open_file(o, path);
    if (o->descriptor >= 0 && bam_threads > 0) {
        o->bam_descriptor = dup(o->descriptor);
        hFILE *stream = hdopen(o->bam_descriptor, "w");
        o->bam = stream != NULL ? hts_hopen(stream, o->name, "wb") : NULL;
        o->bam_stream = o->bam != NULL ? stream : NULL;
        if (o->bam != NULL && bam_threads > 1 && !start_threads(o->bam, bam_threads))
            o->bam = NULL;
    }
    if (o->descriptor >= 0 && (bam_threads == 0 || o->bam != NULL))
        return o;
    write_failed(o, error);
    output_close(o, false, NULL);
    return NULL;
}

int output_descriptor(const output *o) {
    return o->descriptor;
}

static bool write_text(output *o, const GString *text, GError **error) {
    for (size_t done = 0; done < text->len;) {
        const ssize_t count = write(o->descriptor, text->str + done, text->len - done);
        if (count < 0 && errno != EINTR)
            return write_failed(o, error);
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool output_header(output *o, GString *text, GError **error) {
    if (o->bam == NULL)
        return write_text(o, text, error);
    o->header = sam_hdr_parse(text->len, text->str);
    o->record = bam_init1();
    if (o->header == NULL || o->record == NULL)
        return FAILED(error, "htslib cannot make a BAM header of these targets");
    return sam_hdr_write(o->bam, o->header) == 0 || write_failed(o, error);
}

bool output_write(output *o, GString *text, GError **error) {
    if (o->bam == NULL)
        return write_text(o, text, error);
    for (char *at = text->str, *end; (end = strchr(at, '\n')) != NULL; at = end + 1) {
        *end = '\0';
        kstring_t record = {.l = (size_t)(end - at), .m = (size_t)(end - at) + 1, .s = at};
        if (sam_parse1(&record, o->header, o->record) < 0)
            return FAILED(error, "the record of %.*s does not fit BAM", (int)strcspn(at, "\t"), at);
        if (sam_write1(o->bam, o->header, o->record) < 0)
            return write_failed(o, error);
    }
    return true;
}

/* Closing a BAM file writes the marker that says it is whole, so send that nowhere. */
static void abandon_bam(const output *o) {
    const int nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    if (nowhere >= 0) {
        dup2(nowhere, o->bam_descriptor);
        close(nowhere);
    }
    (void)sam_close(o->bam);
}

bool output_close(output *o, bool is_complete, GError **error) {
    bool is_written = is_complete;
    if (o->bam != NULL && is_complete)
        is_written = (bgzf_flush(o->bam->fp.bgzf) == 0 && herrno(o->bam_stream) == 0) ||
                     write_failed(o, error);
    o->bam_stream = NULL;
    if (o->bam != NULL && is_written)
        is_written = sam_close(o->bam) == 0 || write_failed(o, error);
    else if (o->bam != NULL)
        abandon_bam(o);
    if (o->is_in_place && !is_written && o->descriptor >= 0 && ftruncate(o->descriptor, 0) != 0)
        program_say("warning: %s is incomplete", o->name);
    if (o->descriptor >= 0 && close(o->descriptor) != 0 && is_written)
        is_written = write_failed(o, error);
    if (is_written && o->draft != NULL && g_rename(o->draft, o->path) != 0)
        is_written = write_failed(o, error);
    if (!is_written && o->draft != NULL && o->descriptor >= 0)
        (void)g_unlink(o->draft);
    draft_to_remove = NULL;
    sam_hdr_destroy(o->header);
    bam_destroy1(o->record);
    g_free(o->name);
    g_free(o->path);
    g_free(o->draft);
    g_free(o);
    return is_written;
}
