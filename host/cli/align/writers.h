/* Threads that wait for submitted blocks, turn their hits into text, and write them in order. */
#ifndef CLI_ALIGN_WRITERS_H
#define CLI_ALIGN_WRITERS_H

#include "io/output.h"
#include "report.h"
#include "work.h"

typedef struct writers writers;

writers *writers_start(const goal *g, alnplug_session *session, output *out, report *progress);

/* Takes the block, and submits it once there is room. False if any block has failed. */
bool writers_submit(writers *ws, work *w);

/* Waits for all blocks, and frees the writers. The error may be NULL. */
bool writers_finish(writers *ws, GError **error);

#endif
