/* A plugin's options give sound values, or a message. */
#include "runtime/options.h"
#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const choice choices[] = {{"isa", {"auto", "avx2", "neon"}}, {NULL, {NULL}}};
    char *text = strndup((const char *)data, size);
    REQUIRE(text != NULL);
    options o;
    alnplug_message message = {""};
    if (options_parse(text, choices, &o, &message) == ALNPLUG_OK)
        REQUIRE(o.threads >= 0 && o.memory >= 0 && o.device_count >= 0 &&
                o.device_count <= MAX_DEVICES && o.chosen[0] >= 0 && o.chosen[0] < 3);
    else
        REQUIRE(message.text[0] != '\0');
    free(text);
    return 0;
}
