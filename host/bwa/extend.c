#include "extend.h"

#include "calls.h"

#include <glib.h>

enum { LEFT, RIGHT };

/* A path with a gap scores at least the cheapest gap less than a perfect one. While the diagonal
 * loses less than that, each of its cells is the best of its row, and its last beats all later
 * rows. */
static bool extends_without_gap(const mem_opt_t *o, pair_job *p) {
    const int length = (int)p->job.query.length, first = p->job.initial_score;
    const int gap = MIN(o->o_del + o->e_del, o->o_ins + o->e_ins),
              most_loss = MIN(MIN(gap, first) - 1, o->zdrop > 0 ? o->zdrop : INT_MAX);
    if (p->job.target.length < p->job.query.length)
        return false;
    int score = first, best = first, best_end = 0;
    for (int i = 0; i < length; i++) {
        score += o->mat[p->target[i] * 5 + p->query[i]];
        if (first + (i + 1) * o->a - score > most_loss)
            return false;
        best_end = score > best ? i + 1 : best_end;
        best = MAX(best, score);
    }
    p->hit = (alnplug_bwa_hit){.score = best,
                               .query_end = best_end,
                               .target_end = best_end,
                               .full_score = score,
                               .full_target_end = length};
    return true;
}

static span text_beside(const extension *e, int side) {
    return side == LEFT ? (span){e->window.begin, e->seed->position}
                        : (span){e->seed->position + e->seed->length, e->window.end};
}

static int bases_beside(const read_to_extend *read, const extension *e, int side) {
    return side == LEFT ? e->seed->begin : read->length - e->seed->begin - e->seed->length;
}

static pair_job job_of(const read_to_extend *read, const extension *e, int side, uint8_t *target) {
    const mem_opt_t *o = read->options;
    const span text = text_beside(e, side);
    const int length = bases_beside(read, e, side);
    reference_copy(read->reference, text, side == LEFT, target);
    return (pair_job){(side == LEFT ? read->reversed : read->letters) + read->length - length,
                      target,
                      .job = {.query.length = (uint32_t)length,
                              .target.length = (uint32_t)(text.end - text.begin),
                              .band = o->w,
                              .initial_score = e->region.score,
                              .end_bonus = side == LEFT ? o->pen_clip5 : o->pen_clip3,
                              .zdrop = o->zdrop}};
}

static bool wants_wider_band(const pair_job *p, int side) {
    return (side == LEFT || p->hit.score != p->job.initial_score) &&
           p->hit.widest_offset >= p->job.band / 2 + p->job.band / 4;
}

static void take_hit(mem_alnreg_t *region, int side, const pair_job *p) {
    const alnplug_bwa_hit *hit = &p->hit;
    const bool is_full = hit->full_score > 0 && hit->full_score > hit->score - p->job.end_bonus;
    const int in_read = is_full ? (int)p->job.query.length : hit->query_end,
              in_text = is_full ? hit->full_target_end : hit->target_end;
    if (side == LEFT) {
        region->qb -= in_read;
        region->rb -= in_text;
    } else {
        region->qe += in_read;
        region->re += in_text;
    }
    region->truesc += (is_full ? hit->full_score : hit->score) - region->score;
    region->score = hit->score;
    region->w = MAX(region->w, p->job.band);
}

/* Takes the hits that stand, and returns how many jobs must go again. */
static size_t take_hits(pair_job *jobs, extension **owners, size_t count, int side,
                        bool may_widen) {
    size_t again = 0;
    for (size_t i = 0; i < count; i++)
        if (may_widen && wants_wider_band(&jobs[i], side)) {
            jobs[again] = jobs[i];
            jobs[again].job.band *= 2;
            owners[again++] = owners[i];
        } else {
            take_hit(&owners[i]->region, side, &jobs[i]);
        }
    return again;
}

static void extend_side(const read_to_extend *read, extension *extensions, size_t count, int side) {
    size_t most = 0, letters = 0, waiting = 0;
    for (const extension *e = extensions; e < extensions + count; e++)
        if (bases_beside(read, e, side) > 0) {
            most++;
            letters += (size_t)(text_beside(e, side).end - text_beside(e, side).begin);
        }
    if (most == 0)
        return;
    g_autofree pair_job *jobs = g_malloc(most * (sizeof *jobs + sizeof(extension *)) + letters);
    extension **owners = (extension **)(jobs + most);
    uint8_t *target = (uint8_t *)(owners + most);
    for (extension *e = extensions; e < extensions + count; e++) {
        if (bases_beside(read, e, side) == 0)
            continue;
        pair_job *p = &jobs[waiting];
        *p = job_of(read, e, side, target);
        if (read->takes_shortcuts && extends_without_gap(read->options, p) &&
            !wants_wider_band(p, side)) {
            take_hit(&e->region, side, p);
            continue;
        }
        owners[waiting++] = e;
        target += p->job.target.length;
    }
    for (int attempt = 0; attempt < 2; attempt++) {
        calls_run_all(read->options, ALNPLUG_BWA_EXTEND2, jobs, waiting);
        waiting = take_hits(jobs, owners, waiting, side, attempt == 0);
    }
}

void extend_all(const read_to_extend *read, extension *extensions, size_t count) {
    for (extension *e = extensions; e < extensions + count; e++) {
        const placed_seed *s = e->seed;
        const int score = s->length * read->options->a;
        e->region = (mem_alnreg_t){.rb = s->position,
                                   .re = s->position + s->length,
                                   .qb = s->begin,
                                   .qe = s->begin + s->length,
                                   .score = score,
                                   .truesc = score,
                                   .w = read->options->w};
    }
    extend_side(read, extensions, count, LEFT);
    extend_side(read, extensions, count, RIGHT);
}
