/* Prints how fast the hosts' reader gives the records of one file, or of two side by side.
 *
 * usage: reading-rate THREADS FILE [MATES] */
#include "heap.h"
#include "io/mates.h"

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
    program_begin("reading-rate");
    g_autoptr(GError) error = NULL;
    const int file_count = argc - 2;
    if (file_count < 1 || file_count > 2) {
        program_set_error(&error, EXIT_WRONG_CALL, "expected THREADS FILE [MATES]");
        return program_end(&error);
    }
    keep_freed_memory();
    const gint64 began = g_get_monotonic_time();
    stream *files[2] = {NULL, NULL};
    for (int i = 0; i < file_count && error == NULL; i++)
        files[i] = stream_open(argv[2 + i], READER_ANY_LETTER | READER_LENIENT | READER_HEADERS,
                               (int)strtol(argv[1], NULL, 10) / file_count, &error);
    mates in;
    mates_begin(&in, files, file_count);
    guint64 count = 0, bases = 0;
    for (; error == NULL && mates_fill(&in, G_MAXINT64, &error); in.taken++)
        for (int i = 0; i < file_count; i++, count++)
            bases += reads_at(in.records[i], in.taken)->length;
    mates_clear(&in);
    stream_close(files[0]);
    stream_close(files[1]);
    if (error == NULL)
        printf("%" G_GUINT64_FORMAT " | %" G_GUINT64_FORMAT " | %.2f\n", count, bases,
               (double)count / (double)(g_get_monotonic_time() - began));
    return program_end(&error);
}
