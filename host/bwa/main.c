/* alnplug-bwa: mem is ours, and every other command is BWA's own. */
#include "io/output.h"
#include "mem.h"

#include <alnplug/bwa.h>
#include <errno.h>
#include <glib/gstdio.h>
#include <time.h>
#include <unistd.h>

#define PROGRAM "alnplug-bwa"

#ifdef HAVE_BWA_SOURCE
/* BWA's main, under the name that the build gives it. */
int stock_bwa_main(int argc, char **argv);
#else
/* The system's library has only mem's code, so the system's program takes over. */
static int stock_bwa_main(int argc, char **argv) {
    (void)argc;
    GStatBuf stock, self;
    const bool is_self = g_stat(STOCK_BWA, &stock) == 0 && g_stat("/proc/self/exe", &self) == 0 &&
                         stock.st_dev == self.st_dev && stock.st_ino == self.st_ino;
    if (!is_self)
        execv(STOCK_BWA, argv);
    (void)fprintf(stderr,
                  PROGRAM ": every command but mem needs BWA " BWA_VERSION " itself, at " STOCK_BWA
                          ": %s; install it, or build with --with-bwa\n",
                  is_self ? "that is this program" : strerror(errno));
    return EXIT_FAILED;
}
#endif

/* Under the name bwa, it signs its output as BWA does. */
static bool is_named_bwa(const char *path) {
    return strcmp(path, "bwa") == 0 || g_str_has_suffix(path, "/bwa");
}

static void report_as_bwa(const char *call, gint64 began) {
    (void)fprintf(stderr,
                  "[main] Version: " BWA_VERSION
                  "\n[main] CMD: %s\n[main] Real time: %.3f sec; CPU: %.3f sec\n",
                  call, 1e-6 * (double)(g_get_monotonic_time() - began),
                  (double)clock() / CLOCKS_PER_SEC);
}

int main(int argc, char **argv) {
    const alnplug_adapter_config config = {sizeof config, ALNPLUG_BWA_VERSION, ALNPLUG_BWA_NAME,
                                           PROGRAM, output_remove_draft};
    const gint64 began = g_get_monotonic_time();
    g_autofree char *call = g_strjoinv(" ", argv);
    static alnplug_adapter *adapter;
    adapter = alnplug_adapter_new(&config, &argc, argv);
    const char *command = argc > 1 ? argv[1] : "";
    const bool is_mem = strcmp(command, "mem") == 0;
    g_autoptr(GError) error = NULL;
    if (is_mem && argc == 2) {
        mem_print_help(stderr);
        return EXIT_WRONG_CALL;
    }
    if (strcmp(command, "--help") == 0 || strcmp(command, "-h") == 0 ||
        (is_mem && strcmp(argv[2], "--help") == 0)) {
        mem_print_help(stdout);
    } else if (strcmp(command, "--version") == 0) {
        puts(PROGRAM " " PACKAGE_VERSION " (BWA " BWA_RELEASE "), under the GNU GPL, version 3");
    } else if (!is_mem) {
        return stock_bwa_main(argc, argv);
    } else {
        program_begin(PROGRAM);
        (void)atexit(output_remove_draft); /* libbwa exits on errors */
        g_autofree char *line =
            g_strconcat(is_named_bwa(argv[0]) ? "@PG\tID:bwa\tPN:bwa\tVN:" BWA_VERSION
                                              : "@PG\tID:bwa\tPN:" PROGRAM "\tVN:" BWA_RELEASE
                                                "+alnplug-" PACKAGE_VERSION,
                        "\tCL:", g_strdelimit(call, "\t\n\r", ' '), NULL);
        if (mem_command(adapter, argc - 1, argv + 1, line, &error) && is_named_bwa(argv[0]))
            report_as_bwa(call, began);
    }
    return program_end(&error);
}
