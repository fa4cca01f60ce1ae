/* Looking at text sixteen characters at a time. A test gives all ones or zero for each. */
#ifndef IO_VECTORS_H
#define IO_VECTORS_H

#include <glib.h>
#include <stdbool.h>
#include <string.h>

typedef guint8 bytes __attribute__((vector_size(16)));

static inline bytes bytes_at(const char *text) {
    bytes loaded;
    memcpy(&loaded, text, sizeof loaded);
    return loaded;
}

static inline bytes upper_case(bytes text) {
    return text & 0xdf;
}

static inline bytes are_acgt(bytes c) {
    return (bytes)((c == 'A') | (c == 'C') | (c == 'G') | (c == 'T'));
}

static inline bytes are_upper_case_bases(bytes c) {
    return are_acgt(c) | (bytes)(c == 'N');
}

static inline bytes are_bases(bytes text) {
    return are_upper_case_bases(upper_case(text));
}

static inline guint32 count_passed(bytes outcomes) {
    const guint64 ones = 0x0101010101010101U;
    guint64 halves[2];
    memcpy(halves, &outcomes, sizeof halves);
    return (guint32)(((halves[0] & ones) + (halves[1] & ones)) * ones >> 56);
}

/* False too if the text is shorter than a vector. The last vector overlaps. */
static inline bool all_are(bytes (*test)(bytes), const char *text, size_t length) {
    if (length < sizeof(bytes))
        return false;
    bytes passed = test(bytes_at(text + length - sizeof(bytes)));
    for (size_t i = 0; i + sizeof(bytes) < length; i += sizeof(bytes))
        passed &= test(bytes_at(text + i));
    return count_passed(passed) == sizeof(bytes);
}

#endif
