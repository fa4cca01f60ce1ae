#include "input.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

const char *input_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static bool open_path(input *in) {
    struct stat about;
    if (stat(in->path, &about) != 0)
        return false;
    if (S_ISDIR(about.st_mode)) {
        errno = EISDIR;
        return false;
    }
    /* To open a named pipe is to wait for its writer, who may be waiting to open another of ours.
     */
    if (S_ISFIFO(about.st_mode))
        return access(in->path, R_OK) == 0;
    if (S_ISREG(about.st_mode) && !g_str_has_prefix(in->path, "/dev/fd/") &&
        strcmp(in->path, "/dev/stdin") != 0)
        in->size = (guint64)about.st_size;
    return (in->descriptor = open(in->path, O_RDONLY | O_CLOEXEC)) >= 0;
}

bool input_open(input *in, const char *path, bool as_bwa, GError **error) {
    *in = (input){.path = g_strdup(path), .descriptor = -1};
    in->is_url = as_bwa && (g_str_has_prefix(path, "http://") || g_str_has_prefix(path, "ftp://"));
    const char *first = path + strspn(path, " \t");
    bool is_open = true;
    if (as_bwa && *first == '<') {
        in->command = popen(first + 1, "re"); // NOLINT(cert-env33-c): the argument is a command
        is_open = in->command != NULL &&
                  (in->descriptor = fcntl(fileno(in->command), F_DUPFD_CLOEXEC, 0)) >= 0;
    } else if (strcmp(path, "-") == 0) {
        is_open = (in->descriptor = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)) >= 0;
    } else if (!in->is_url) {
        is_open = open_path(in);
    }
    return is_open || FAILED(error, "cannot read %s: %s", input_name(path), g_strerror(errno));
}

static bool refuse_format(const htsFormat *format, GError **error) {
    const char *remedy = format->format == cram                     ? "samtools fastq"
                         : format->compression == xz_compression    ? "xz -dc"
                         : format->compression == zstd_compression  ? "zstd -dc"
                         : format->compression == bzip2_compression ? "bzip2 -dc"
                                                                    : NULL;
    if (remedy == NULL)
        return true;
    g_autofree char *name = hts_format_description(format);
    return FAILED(error, "this is %s, which is not read; give it as <(%s FILE)", name, remedy);
}

bool input_begin(input *in, GError **error) {
    if (!in->is_url && in->descriptor < 0)
        in->descriptor = open(in->path, O_RDONLY | O_CLOEXEC);
    in->file = in->is_url            ? hopen(in->path, "r")
               : in->descriptor >= 0 ? hdopen(in->descriptor, "r")
                                     : NULL;
    if (in->file == NULL)
        return FAILED(error, "%s", g_strerror(errno));
    if (hts_detect_format(in->file, &in->format) != 0 && herrno(in->file) != 0)
        return FAILED(error, "%s", g_strerror(herrno(in->file)));
    return refuse_format(&in->format, error);
}

static bool end_command(input *in, GError **error) {
    const int status = pclose(g_steal_pointer(&in->command));
    if (status <= 0) /* with SIGCHLD ignored, there is no status to be had */
        return true;
    return WIFEXITED(status)
               ? FAILED(error, "the command exited with %d", WEXITSTATUS(status))
               : FAILED(error, "the command was ended by signal %d", WTERMSIG(status));
}

/* hread() would wait until it has all that was asked for, so it only empties its buffer. */
ssize_t input_read(input *in, void *to, size_t most, GError **error) {
    const size_t buffered = (size_t)(in->file->end - in->file->begin);
    ssize_t count;
    do
        count = buffered > 0 ? hread(in->file, to, MIN(most, buffered))
                : in->is_url ? hread(in->file, to, most)
                             : read(in->descriptor, to, most);
    while (count < 0 && errno == EINTR);
    if (count < 0)
        program_set_error(error, EXIT_FAILED, "%s", g_strerror(errno));
    return count == 0 && in->command != NULL && !end_command(in, error) ? -1 : count;
}

void input_close(input *in) {
    if (in->file != NULL)
        hclose_abruptly(in->file);
    else if (in->descriptor >= 0)
        close(in->descriptor);
    g_free(in->path); /* a command that has not ended is not waited for */
}
