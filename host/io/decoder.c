#include "decoder.h"

#include <errno.h>

#define MOST_BGZF_THREADS 4 /* one thread cannot parse more than these inflate */

/* They read the file through a descriptor of their own, so the input stays at its beginning. As in
 * output.c, only errno tells that one of htslib's threads did not start. */
static BGZF *open_with_threads(const decoder *d) {
    g_autofree char *path =
        g_strconcat(*d->input.path == '/' ? "" : "./", d->input.path, NULL); /* no URL */
    BGZF *blocks = bgzf_open(path, "r");
    if (blocks != NULL && bgzf_check_EOF(blocks) != 1) {
        (void)bgzf_close(blocks);
        return NULL;
    }
    errno = 0;
    const bool has_threads = blocks != NULL &&
                             bgzf_mt(blocks, MIN(d->threads, MOST_BGZF_THREADS), 0) == 0 &&
                             errno != EAGAIN && errno != ENOMEM;
    return has_threads ? blocks : NULL;
}

bool decoder_begin(decoder *d, GError **error) {
    if (!input_begin(&d->input, error))
        return false;
    const htsFormat *format = &d->input.format;
    if (format->compression == gzip || format->compression == bgzf ||
        format->compression == razf_compression)
        d->gunzip = gunzip_new(&d->input);
    if (format->compression == bgzf && format->format != bam && d->input.size > 0 && d->threads > 1)
        d->blocks = open_with_threads(d);
    return true;
}

BGZF *decoder_blocks(decoder *d) {
    if (d->blocks == NULL && (d->blocks = bgzf_hopen(d->input.file, "r")) != NULL) {
        d->input.file = NULL;
        d->input.descriptor = -1;
    }
    return d->blocks;
}

static ssize_t inflate_some(decoder *d, void *to, size_t most, GError **error) {
    ssize_t count;
    do {
        count = gunzip_read(d->gunzip, to, d->given > 0 ? MIN(most, d->given) : most, error);
        if (d->given == 0)
            break;
        d->given -= (guint64)MAX(count, 0);
    } while (count > 0);
    if (count != 0 || !gunzip_lacks_end_marker(d->gunzip))
        return count;
    if (d->forgives_end)
        program_say("warning: %s may be cut short: its BGZF end marker is missing",
                    input_name(d->input.path));
    else
        program_set_error(error, EXIT_FAILED,
                          "the BGZF data may be cut short: its end marker is missing; if it is "
                          "whole, give it as <(gzip -dc FILE)");
    return d->forgives_end ? 0 : -1;
}

/* htslib stops at a member that is plain gzip, as it does at damage. ISA-L then starts over, passes
 * what has been given, and tells which it was. */
ssize_t decoder_read(decoder *d, void *to, size_t most, GError **error) {
    if (d->blocks != NULL) {
        const ssize_t count = bgzf_read(d->blocks, to, most);
        if (count >= 0 && d->blocks->errcode == 0) {
            d->given += (guint64)count;
            return count;
        }
        (void)bgzf_close(g_steal_pointer(&d->blocks));
    }
    return d->gunzip != NULL ? inflate_some(d, to, most, error)
                             : input_read(&d->input, to, most, error);
}

void decoder_close(decoder *d) {
    if (d->blocks != NULL)
        (void)bgzf_close(d->blocks);
    g_free(d->gunzip);
    input_close(&d->input);
}
