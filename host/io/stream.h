/* The records of a file, as fast as they can be had: from several threads while that works. */
#ifndef IO_STREAM_H
#define IO_STREAM_H

#include "reader.h"

typedef struct stream stream;

/* `flags` are a reader's. */
stream *stream_open(const char *path, int flags, int threads, GError **error);
void stream_close(stream *s);

const char *stream_name(const stream *s);

/* As lines_plain_size(). */
guint64 stream_plain_size(const stream *s);

/* As source_take_all(). */
void stream_take_all(stream *s, bool takes_all);

/* How many records the next call may ask for: 1, or more that are already parsed. */
size_t stream_ready(stream *s);

/* As reader_next(). Each `to` must drop the same parts. */
bool stream_next(stream *s, size_t count, reads *to, GError **error);

/* The same by reads_borrow(), for a count above 1. */
void stream_lend(stream *s, size_t count, reads *to);

#endif
