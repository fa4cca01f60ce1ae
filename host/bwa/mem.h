/* alnplug-bwa mem: a front end for libbwa. */
#ifndef BWA_MEM_H
#define BWA_MEM_H

#include "options.h"

/* The arguments begin with "mem". `program_line` is the header's @PG. */
bool mem_command(alnplug_adapter *adapter, int argc, char **argv, char *program_line,
                 GError **error);

#endif
