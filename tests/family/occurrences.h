/* A family that is unlike a pair, for testing the operations' interface: it has a registered index,
 * two kernels for a batch, and output of varying length. A job asks where a byte occurs in a text.
 */
#ifndef FAMILY_OCCURRENCES_H
#define FAMILY_OCCURRENCES_H

#include <alnplug/plugin.h>

#define OCCURRENCES_NAME "test.occurrences"
#define OCCURRENCES_FIND 0x80000001U

/* Both the description of an index and the params of a batch. */
typedef struct occurrences_text {
    uint32_t size;
    uint32_t length;
    const char *bytes; /* none may be zero */
} occurrences_text;

/* A job is a uint64_t below 256. */
typedef struct occurrences_hit {
    alnplug_status status;
    uint32_t count;
    const uint32_t *positions;
} occurrences_hit;

typedef struct occurrences_table {
    alnplug_extension head;
    alnplug_status (*add)(alnplug_instance *, const occurrences_text *, alnplug_message *);
    alnplug_status (*drop)(alnplug_instance *, const occurrences_text *, alnplug_message *);
} occurrences_table;

#endif
