#include "search.h"

#include <stdlib.h>
#include <unistd.h>

#define BUSY_WAIT 200 /* microseconds */

bool findings_add(findings *f, size_t job, alnplug_hit hit) {
    if (f->count == f->room) {
        found_hit *larger = realloc(f->hits, (2 * f->room + 16) * sizeof *larger);
        if (larger == NULL)
            return false;
        f->hits = larger;
        f->room = 2 * f->room + 16;
    }
    f->hits[f->count++] = (found_hit){hit, job};
    return true;
}

void findings_clear(findings *f) {
    free(f->hits);
    alnplug_blocks_free(&f->cigars);
    *f = (findings){0};
}

alnplug_status findings_run(findings *f, alnplug_session *session, alnplug_batch batch,
                            alnplug_message *message) {
    alnplug_completion done = {.size = sizeof done};
    alnplug_status status;
    batch.context = &f->cigars;
    while ((status = alnplug_run(session, &batch, &done, message)) == ALNPLUG_BUSY)
        usleep(BUSY_WAIT);
    f->has_refusal = status == ALNPLUG_OK && done.refused_count > 0;
    f->refused_job = done.first_refused;
    return f->has_refusal ? ALNPLUG_INVALID : status;
}

/* With a doubled pool, each query has a job for each strand. One that is not wanted has no targets.
 */
static alnplug_status search_best(const search *s, const strands *both, findings *out,
                                  alnplug_message *message) {
    const size_t each = both->text != NULL ? 2 : 1, count = each * s->job_count,
                 top = s->params.top;
    alnplug_search_job *jobs = malloc(count * (sizeof *jobs + top * sizeof(alnplug_hit)) + 1);
    if (jobs == NULL)
        return search_lacks_memory(message);
    alnplug_hit *hits = (alnplug_hit *)(jobs + count);
    for (size_t i = 0; i < count; i++) {
        jobs[i] = s->jobs[i / each];
        if (each == 2) {
            jobs[i].query = strand_of(both, jobs[i].query, i % 2);
            jobs[i].target_count *= jobs[i].strands >> i % 2 & 1;
            jobs[i].strands = ALNPLUG_FORWARD;
        }
    }
    alnplug_status status = findings_run(
        out, s->session,
        (alnplug_batch){sizeof(alnplug_batch), ALNPLUG_SEARCH, &s->params, &both->pool, s->targets,
                        jobs, hits, count, sizeof *jobs, sizeof *hits, NULL},
        message);
    out->refused_job /= each;
    for (size_t i = 0; status == ALNPLUG_OK && i < count * top; i++) {
        hits[i].flags |= i / top % each == 1 ? ALNPLUG_HIT_REVERSE : 0;
        if (hits[i].status == ALNPLUG_OK && !findings_add(out, i / top / each, hits[i]))
            status = search_lacks_memory(message);
    }
    free(jobs);
    return status;
}

static int by_job_and_rank(const void *a, const void *b) {
    const found_hit *x = a, *y = b;
    const int64_t differences[] = {
        (int64_t)x->job - (int64_t)y->job, (int64_t)y->hit.score - x->hit.score,
        (int64_t)x->hit.target - y->hit.target,
        (int64_t)(x->hit.flags & ALNPLUG_HIT_REVERSE) - (y->hit.flags & ALNPLUG_HIT_REVERSE),
        (int64_t)x->hit.target_end - y->hit.target_end};
    for (size_t i = 0; i < sizeof differences / sizeof *differences; i++)
        if (differences[i] != 0)
            return differences[i] < 0 ? -1 : 1;
    return 0;
}

static void keep_best(findings *f, size_t top) {
    if (f->count > 1)
        qsort(f->hits, f->count, sizeof *f->hits, by_job_and_rank);
    size_t kept = 0;
    for (size_t i = 0; i < f->count; i++)
        if (top == 0 || kept < top || f->hits[kept - top].job != f->hits[i].job)
            f->hits[kept++] = f->hits[i];
    f->count = kept;
}

alnplug_status search_run(const search *s, findings *out, alnplug_message *message) {
    bool needs_reverse = false;
    for (size_t i = 0; i < s->job_count; i++)
        needs_reverse |= s->jobs[i].strands & ALNPLUG_REVERSE;
    strands both;
    if (!strands_init(&both, s->queries, s->params.scoring->alphabet, needs_reverse))
        return search_lacks_memory(message);
    const alnplug_status status =
        (s->wants_all_sites ? search_sites : search_best)(s, &both, out, message);
    if (s->wants_all_sites || both.text != NULL)
        keep_best(out, s->params.top);
    strands_clear(&both);
    return status;
}
