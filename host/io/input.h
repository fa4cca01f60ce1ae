/* The bytes of a file, a pipe or a command, as they come, and what format they are in. */
#ifndef IO_INPUT_H
#define IO_INPUT_H

#include "program.h"

#include <htslib/hfile.h>
#include <htslib/hts.h>
#include <stdio.h>

typedef struct input {
    char *path;
    int descriptor; /* -1 for a URL, and for a named pipe that has not begun */
    FILE *command;
    guint64 size; /* 0 unless it is a regular file, by its own name */
    bool is_url;
    /* Once it has begun. */
    hFILE *file;
    htsFormat format;
} input;

/* The path "-" is standard input, and is called so in messages. */
const char *input_name(const char *path);

/* It waits for no writer. With `as_bwa`, a path may also be '<command' or an http or ftp URL. Close
 * the input after a failure too. */
bool input_open(input *in, const char *path, bool as_bwa, GError **error);

/* Waits for the first bytes, and refuses formats that no reader has. These errors, and those of
 * input_read(), do not name the file. */
bool input_begin(input *in, GError **error);

/* Waits only until there are some. Gives 0 at the end, and -1 on an error. */
ssize_t input_read(input *in, void *to, size_t most, GError **error);

void input_close(input *in);

#endif
