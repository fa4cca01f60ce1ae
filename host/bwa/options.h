/* The options of bwa mem. */
#ifndef BWA_OPTIONS_H
#define BWA_OPTIONS_H

#include "io/program.h"
#include "stock.h"

#include <stdio.h>

#define BWA_DEBUGGING 4 /* the level of -v from which BWA prints inside each read's work */

typedef struct mem_options {
    mem_opt_t *bwa;
    const char *index, *reads[2], *output;
    char *header; /* the lines of -H and -R, from malloc; or NULL */
    bool has_insert_size;
    mem_pestat_t insert_sizes[4]; /* by orientation */
    int64_t chunk_bases;
    bool keeps_comments, ignores_alt, is_serial;
} mem_options;

/* The arguments begin with "mem". Clear the options even after a failure. */
bool mem_options_read(mem_options *o, int argc, char **argv, GError **error);
void mem_options_clear(mem_options *o);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(mem_options, mem_options_clear)

/* NULL, or an option with a value for which our own steps do not follow BWA's, such as a negative
 * band. */
const char *mem_options_odd_one(const mem_opt_t *b);

void mem_print_help(FILE *to);

#endif
