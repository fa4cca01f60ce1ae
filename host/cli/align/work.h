/* A block of queries on its way from the reader to the output. */
#ifndef CLI_ALIGN_WORK_H
#define CLI_ALIGN_WORK_H

#include "io/candidates.h"
#include "search/search.h"
#include "settings.h"

/* What every block is aligned to. */
typedef struct goal {
    const settings *settings;
    reads *targets;                /* NULL with --paired */
    alnplug_sequence *target_list; /* for a search */
    candidates *candidates;        /* or NULL */
} goal;

/* Where an align job's pair comes from. */
typedef struct origin {
    guint32 query, target, target_begin;
    bool is_reverse;
} origin;

typedef struct work {
    reads *queries;
    reads *partners; /* their targets with --paired, or NULL */
    GArray *jobs;    /* of alnplug_search_job or alnplug_align_job */
    GArray *origins; /* of align jobs */
    double cells;
    alnplug_hit *hits;
    alnplug_blocks cigars;
    strands strands;   /* of the queries, unless the search has several batches */
    findings findings; /* if it has */
    alnplug_ticket ticket;
    guint64 number; /* of blocks before it */
} work;

work *work_new(const goal *g);
void work_free(work *w);

static inline const reads *work_targets(const work *w, const goal *g) {
    return w->partners != NULL ? w->partners : g->targets;
}

/* Adds the jobs of the block's last `count` queries. */
bool work_add_jobs(work *w, const goal *g, size_t count, GError **error);

size_t work_hit_count(const work *w, const goal *g);
alnplug_status work_submit(work *w, const goal *g, alnplug_session *session,
                           alnplug_message *message);

/* Waits for the hits. If a job is to blame for a failure, *refused is its query, and else SIZE_MAX.
 */
alnplug_status work_finish(work *w, const goal *g, alnplug_session *session, size_t *refused,
                           alnplug_message *message);

/* Replaces `found` with a query's hits, best first, as a search would give them. Queries must be
 * asked for in order, and `next_job`, from 0, keeps the place. */
void work_hits_of(const work *w, const goal *g, size_t query, size_t *next_job, GArray *found);

#endif
