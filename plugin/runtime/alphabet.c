#include "alphabet.h"

#include "message.h"

#include <string.h>

/* By ASCII, whatever the host's locale. */
static int upper(int c) {
    return c >= 'a' && c <= 'z' ? c - 'a' + 'A' : c;
}

alnplug_status alphabet_read(const char *letters, alphabet *out, alnplug_message *message) {
    out->is_matrix = letters != NULL;
    const char *list = out->is_matrix ? letters : "ACGTN";
    out->letters = (int)strnlen(list, MAX_LETTERS + 1);
    if (out->letters > MAX_LETTERS)
        return FAIL(message, ALNPLUG_INVALID, "the alphabet has more than %d letters", MAX_LETTERS);
    int index_of[256];
    memset(index_of, -1, sizeof index_of);
    for (int i = 0; i < out->letters; i++) {
        const int c = upper((unsigned char)list[i]);
        if (index_of[c] >= 0)
            return FAIL(message, ALNPLUG_INVALID, "the alphabet has the letter %c twice", c);
        index_of[c] = i;
    }
    if (!out->is_matrix)
        index_of['U'] = index_of['T'];
    const int unknown = index_of[out->is_matrix ? 'X' : 'N'];
    if (unknown < 0)
        return FAIL(message, ALNPLUG_INVALID,
                    "the alphabet has no X, which stands for unknown letters");
    for (int c = 0; c < 256; c++)
        out->letter_of[c] = (uint8_t)(index_of[upper(c)] >= 0 ? index_of[upper(c)] : unknown);
    return ALNPLUG_OK;
}
