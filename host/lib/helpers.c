/* Messages, status names and CIGAR blocks. */
#include "fail.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void explain(alnplug_message *message, const char *format, ...) {
    alnplug_message text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text.text, sizeof text.text, format, arguments);
    va_end(arguments);
    if (message != NULL)
        memcpy(message->text, text.text, strlen(text.text) + 1);
}

const char *alnplug_status_name(alnplug_status status) {
    static const char *const names[] = {"ok",          "busy",        "pending",   "idle",
                                        "invalid",     "unsupported", "no device", "out of memory",
                                        "device lost", "no hit",      "too large", "overflow"};
    return status >= 0 && (size_t)status < sizeof names / sizeof *names ? names[status]
                                                                        : "unknown status";
}

void *alnplug_blocks_allocate(void *blocks, uint64_t bytes) {
    alnplug_blocks *list = blocks;
    void **block =
        list != NULL && bytes < SIZE_MAX - sizeof *block ? malloc(sizeof *block + bytes) : NULL;
    if (block == NULL)
        return NULL;
    *block = list->first;
    list->first = block;
    return block + 1;
}

void alnplug_blocks_free(alnplug_blocks *blocks) {
    while (blocks->first != NULL) {
        void **block = blocks->first;
        blocks->first = *block;
        free(block);
    }
}
