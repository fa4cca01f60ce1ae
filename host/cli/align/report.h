/* What alnplug align says on standard error: progress, stage times and the closing summary. */
#ifndef ALIGN_REPORT_H
#define ALIGN_REPORT_H

#include "settings.h"

typedef struct counts {
    guint64 queries, without_hit, hits;
    double cells;
} counts;

typedef struct report report;

/* Sets the session's hooks if the settings ask for them, and starts the clock. */
report *report_start(const settings *s, alnplug_session *session, GError **error);

/* Any thread may call it. */
void report_add(report *r, const counts *done);

/* Cells per second, so far. */
double report_rate(report *r);

/* Frees the report, once no batch is open. It sums up only a complete run. */
void report_finish(report *r, bool is_complete);

#endif
