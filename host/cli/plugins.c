/* alnplug plugins */
#include "check/conformance.h"
#include "cli.h"

#include <alnplug/budget.h>
#include <alnplug/bwa.h>
#include <alnplug/bwa_seed.h>
#include <alnplug/ksw2.h>
#include <alnplug/minimap2_chain.h>
#include <stdio.h>

static void print_extensions(const alnplug_plugin *table) {
    static const char *const names[] = {ALNPLUG_KSW2_NAME,           ALNPLUG_BWA_NAME,
                                        ALNPLUG_TIMING_NAME,         ALNPLUG_BWA_SEED_NAME,
                                        ALNPLUG_MINIMAP2_CHAIN_NAME, ALNPLUG_BUDGET_NAME};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (extension_of(table, names[i]) != NULL)
            printf(" %s", names[i]);
}

static void print_description(const alnplug_plugin *table, const alnplug_description *d) {
    static const char *const features[] = {"local",       "global",        "semiglobal", "extend",
                                           "free-ends",   "cigar",         "search",     "band",
                                           "min-score",   "two-piece",     "qualities",  "matrix",
                                           "coded-pools", "sequence-flags"};
    printf("  version   %s, ABI %u.%u\n", table->version, ALNPLUG_ABI_MAJOR(table->abi_version),
           ALNPLUG_ABI_MINOR(table->abi_version));
    printf("  devices   %s\n  features ", d->devices);
    for (size_t i = 0; i < G_N_ELEMENTS(features); i++)
        if (d->features >> i & 1)
            printf(" %s", features[i]);
    print_extensions(table);
    printf("\n  limits    query %u, target %u, cells %.2g, with a CIGAR %.2g, top %u\n",
           d->max_query_length, d->max_target_length, (double)d->max_cells,
           (double)d->max_traced_cells, d->max_top);
}

static void print_plugin(void *count, const char *name, const char *path) {
    ++*(int *)count;
    printf("%s\n  file      %s\n", name, path);
    const alnplug_plugin *table;
    const char *no_options;
    const alnplug_config config = {.size = sizeof config, .options = "threads=0,device=all"};
    alnplug_instance *instance = NULL;
    alnplug_description description = {.size = sizeof description};
    alnplug_message message = {""};
    if (alnplug_load(path, &table, &no_options, &message) == ALNPLUG_OK &&
        table->init(&config, &instance, &message) == ALNPLUG_OK &&
        table->describe(instance, &description, &message) == ALNPLUG_OK)
        print_description(table, &description);
    else
        printf("  cannot start: %s\n", message.text);
    if (instance != NULL)
        table->fini(instance);
}

bool plugins_command(int argc, char **argv, GError **error) {
    const usage u = {
        "",
        "Lists the installed plugins with their devices and features, or why they cannot start.",
        "Example:\n  ALNPLUG_PATH=$HOME/plugins alnplug plugins\n", 0};
    const GOptionEntry entries[] = {{0}};
    if (!cli_parse(&u, entries, &argc, &argv, error))
        return false;
    int count = 0;
    alnplug_list(print_plugin, &count);
    return count > 0 || FAILED(error, "no plugin is installed; ALNPLUG_PATH names further folders");
}
