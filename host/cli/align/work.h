/* A block of queries on its way from the reader to the output. */
#ifndef CLI_ALIGN_WORK_H
#define CLI_ALIGN_WORK_H

#include "io/candidates.h"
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

/* The query of a job, in the block. */
size_t work_query_of(const work *w, const goal *g, size_t job);

/* Replaces `found` with a query's hits, best first, as a search would give them. Queries must be
 * asked for in order, and `next_job`, from 0, keeps the place. */
void work_hits_of(const work *w, const goal *g, size_t query, size_t *next_job, GArray *found);

#endif
