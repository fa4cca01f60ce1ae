/* What the host and the kernels exchange. The output has a word with the number of words that it
 * needs, then where each job's positions begin and how many they are, and then the positions. */
#ifndef FAMILY_LAYOUT_H
#define FAMILY_LAYOUT_H

#include <stdint.h>

#define OCCURRENCES_KERNELS(X) X(occurrences_count) X(occurrences_list)
enum { BUFFER_INPUT, BUFFER_TEXT, BUFFER_OUTPUT, BUFFERS };

typedef struct occurrences_params {
    uint32_t job_count, text_length, output_words;
} occurrences_params;

#endif
