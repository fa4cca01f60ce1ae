/* What the subcommands share: options and the session. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include "io/program.h"

#include <alnplug/host.h>

/* Entries for an option whose text is kept as it was typed, and for one without a value. */
#define CLI_VALUE(name, letter, field, description, placeholder)                                   \
    { name, letter, 0, G_OPTION_ARG_FILENAME, field, description, placeholder }
#define CLI_FLAG(name, field, description)                                                         \
    { name, 0, 0, G_OPTION_ARG_NONE, field, description, NULL }

typedef struct usage {
    const char *operands; /* as --help shows them */
    const char *summary, *example;
    int operand_count;
} usage;

/* Leaves the operands in argv[1] and on. */
bool cli_parse(const usage *u, const GOptionEntry *entries, int *argc, char ***argv,
               GError **error);

/* A whole decimal number. `text` may be NULL, which leaves the value as it is. */
bool cli_number(const char *option, const char *text, gint64 least, gint64 most, int *value,
                GError **error);

bool cli_mode(const char *text, uint32_t *mode, GError **error);
const char *cli_mode_name(uint32_t mode);

/* `workers` is the plugin's `threads`, or -1 for its default. */
bool cli_open(const char *plugin, int workers, uint32_t flags, alnplug_session **session,
              GError **error);

typedef bool command(int argc, char **argv, GError **error);
command align_command, bench_command, check_command, plugins_command;

#endif
