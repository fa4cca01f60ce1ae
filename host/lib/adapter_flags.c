/* The flags that an adapter adds to an aligner's own. */
#include "adapter.h"

#include <stdlib.h>

#define MOST_FIBERS 65536

const char *alnplug_adapter_help(void) {
    return "alnplug options:\n"
           "  --gpu-plugin PLUGIN   auto (default), a name or a path, then :key=value,...\n"
           "  --gpu-verify          run the aligner's own function too, and stop at a difference\n"
           "  --gpu-always          use the plugin even for work that is too small to pay\n"
           "  --gpu-fibers N[,M]    reads under way per thread, and calls per round\n"
           "  --no-fallback         fail if the plugin fails or lacks the operations\n";
}

/* Returns the value if argv[*at] is this option, and moves past it. */
static const char *value_of(const alnplug_adapter *a, const char *option, int argc, char **argv,
                            int *at) {
    const size_t length = strlen(option);
    if (strncmp(argv[*at], option, length) != 0)
        return NULL;
    const char *rest = argv[*at] + length;
    if (*rest != '\0' && *rest != '=')
        return NULL;
    const char *value = *rest == '=' ? rest + 1 : *at + 1 < argc ? argv[++*at] : "";
    if (*value == '\0')
        DIE(a, EXIT_WRONG_CALL, "%s needs a value", option);
    return value;
}

static void read_fibers(alnplug_adapter *a, const char *text) {
    char *end;
    const long fibers = strtol(text, &end, 10);
    const bool has_round = *end == ',';
    const long calls = has_round ? strtol(end + 1, &end, 10) : 0;
    if (*end != '\0' || fibers < 1 || fibers > MOST_FIBERS || calls < has_round || calls > fibers)
        DIE(a, EXIT_WRONG_CALL, "--gpu-fibers: '%s' is not N or N,M with 1 <= M <= N <= %d", text,
            MOST_FIBERS);
    a->flags.fibers = (uint32_t)fibers;
    a->flags.round_calls = (uint32_t)calls;
}

static bool take_flag(alnplug_adapter *a, int argc, char **argv, int *at) {
    const char *word = argv[*at], *value;
    if ((value = value_of(a, "--gpu-plugin", argc, argv, at)) != NULL)
        a->flags.plugin = value;
    else if ((value = value_of(a, "--gpu-fibers", argc, argv, at)) != NULL)
        read_fibers(a, value);
    else if (strcmp(word, "--gpu-verify") == 0)
        a->flags.verifies = true;
    else if (strcmp(word, "--gpu-always") == 0)
        a->flags.is_always = true;
    else if (strcmp(word, "--no-fallback") == 0)
        a->flags.has_no_fallback = true;
    else if (strncmp(word, "--gpu-", strlen("--gpu-")) == 0)
        DIE(a, EXIT_WRONG_CALL, "unknown option %s; see --help", word);
    else
        return false;
    return true;
}

void adapter_take_flags(alnplug_adapter *a, int *argc, char **argv) {
    int kept = 1;
    bool has_ended = false;
    for (int at = 1; at < *argc; at++) {
        has_ended |= strcmp(argv[at], "--") == 0;
        if (has_ended || !take_flag(a, *argc, argv, &at))
            argv[kept++] = argv[at];
    }
    if (kept < *argc)
        argv[ *argc = kept] = NULL;
}
