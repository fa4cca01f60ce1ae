#include "helpers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void explain(alnplug_message *message, const char *format, ...) {
    alnplug_message text;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text.text, sizeof text.text, format, arguments);
    va_end(arguments);
    if (message != NULL)
        memcpy(message->text, text.text, strlen(text.text) + 1);
}

bool has_known_fields(const void *sized, size_t known) {
    for (size_t i = known; i < *(const uint32_t *)sized; i++)
        if (((const uint8_t *)sized)[i] != 0)
            return false;
    return true;
}

void copy_known(void *ours, size_t known, const void *sized) {
    const uint32_t size = *(const uint32_t *)sized;
    memcpy(memset(ours, 0, known), sized, size < known ? size : known);
    *(uint32_t *)ours = (uint32_t)known;
}

int64_t microseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

bool is_on_device(alnplug_session *session) {
    alnplug_description description = {.size = sizeof description};
    return alnplug_describe(session, &description, NULL) == ALNPLUG_OK &&
           description.device_kind == ALNPLUG_DEVICE_GPU;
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
