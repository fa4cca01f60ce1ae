/* Device events around the stages of a batch's parts. They are read when the batch is over, so
 * timing adds no wait. */
#ifndef DEVICE_TIMELINE_H
#define DEVICE_TIMELINE_H

#include "card.h"
#include "runtime/task.h"

#define NO_STAGE (-1)

/* A list, newest first, in which a part's marks are neighbours. */
typedef struct moment {
    card *card;
    device_mark *mark;
    int stage; /* that ends here, having begun at `earlier`; or NO_STAGE */
    double seconds;
    struct moment *earlier;
} moment;

/* Where a part of a batch runs. */
typedef struct stage_site {
    const task *task;
    uint32_t part;
    card *card;
    device_stream *stream;
    moment **line;
} stage_site;

/* Follows the queueing of a stage, which gave `queued`, with what the task's hooks ask for: a mark,
 * and a wait. NO_STAGE marks where the next one begins. */
alnplug_status timeline_end_stage(stage_site site, int stage, alnplug_status queued,
                                  alnplug_message *message);

/* Moves all of `from` to `to`. */
void timeline_move(moment **to, moment **from);

alnplug_status timeline_read(moment *line, alnplug_times *times, alnplug_message *message);
void timeline_free(moment **line);

#endif
