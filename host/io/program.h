/* How a program reports: exit codes, errors, and lines on standard error. */
#ifndef IO_PROGRAM_H
#define IO_PROGRAM_H

#include <glib.h>
#include <stdbool.h>

/* These are also the codes of a GError. */
enum { EXIT_FAILED = 1, EXIT_WRONG_CALL = 2 };

/* Each sets the error and is false. */
#define FAILED(error, ...) (program_set_error(error, EXIT_FAILED, __VA_ARGS__), false)
#define WRONG_CALL(error, ...) (program_set_error(error, EXIT_WRONG_CALL, __VA_ARGS__), false)
void program_set_error(GError **error, int code, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The first and the last that a program does. The second reports the error, or a failure to write
 * standard output, and returns the exit code. */
void program_begin(const char *program);
int program_end(GError **error);

/* A line on standard error, after the program's name. */
void program_say(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
