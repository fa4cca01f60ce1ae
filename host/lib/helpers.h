/* What the library's files share: failures, sized structs and the clock. */
#ifndef LIB_HELPERS_H
#define LIB_HELPERS_H

#include <alnplug/host.h>
#include <stdbool.h>
#include <stddef.h>

/* The message may be NULL, and may be one of the arguments. */
void explain(alnplug_message *message, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#define FAILURE(message, status, ...) (explain(message, __VA_ARGS__), (alnplug_status)(status))
#define NO_MEMORY(message) FAILURE(message, ALNPLUG_OUT_OF_MEMORY, "out of host memory")

/* Whether a struct that starts with its size is long enough to have the field. */
#define HAS_FIELD(pointer, type, field)                                                            \
    ((pointer)->size >= offsetof(type, field) + sizeof(((type *)0)->field))

/* Whether such a struct has only zeros past the bytes that this build knows. */
bool has_known_fields(const void *sized, size_t known);

/* Copies such a struct to this build's, of `known` bytes, and gives the copy that size. Fields that
 * the original lacks are zero. */
void copy_known(void *ours, size_t known, const void *sized);

/* NULL unless the plugin has it. */
static inline const void *extension_in(const alnplug_plugin *table, const char *name,
                                       uint32_t version) {
    return HAS_FIELD(table, alnplug_plugin, extension) && table->extension != NULL
               ? table->extension(name, version)
               : NULL;
}

int64_t microseconds_now(void);

bool is_on_device(alnplug_session *session);

#endif
