#include "sized.h"

#include "message.h"

#include <string.h>

alnplug_status sized_check(layout form, size_t size, alnplug_message *message) {
    if (size < form.least || size % 8 != 0)
        return FAIL(message, ALNPLUG_INVALID,
                    "%s has a size of %zu bytes; it must be a multiple of 8, at least %zu",
                    form.name, size, form.least);
    return ALNPLUG_OK;
}

bool sized_copy_in(void *ours, size_t known, const void *theirs, size_t size) {
    sized_copy_out(ours, known, theirs, size);
    for (size_t i = known; i < size; i++)
        if (((const uint8_t *)theirs)[i] != 0)
            return false;
    return true;
}

void sized_copy_out(void *theirs, size_t size, const void *ours, size_t known) {
    memcpy(theirs, ours, size < known ? size : known);
    if (size > known)
        memset((uint8_t *)theirs + known, 0, size - known);
}

alnplug_status sized_read(layout form, void *ours, const void *theirs, alnplug_message *message) {
    if (theirs == NULL)
        return FAIL(message, ALNPLUG_INVALID, "%s is NULL", form.name);
    const uint32_t size = *(const uint32_t *)theirs;
    TRY(sized_check(form, size, message));
    if (!sized_copy_in(ours, form.known, theirs, size))
        return FAIL(message, ALNPLUG_UNSUPPORTED,
                    "%s sets a field past the %zu bytes that this plugin knows", form.name,
                    form.known);
    return ALNPLUG_OK;
}
