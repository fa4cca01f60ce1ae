/* The rank kernel: a warp selects the best candidates of a job, in order, before any traceback. */
#ifndef GPU_PAIRWISE_SCORE_RANK_H
#define GPU_PAIRWISE_SCORE_RANK_H

#include "gpu/pairwise/ends.h"

#define FEW_HITS (64 * GPU_WARP) /* up to here, picking them one by one takes fewer steps */

typedef struct ranked {
    uint64_t key; /* higher is better, and 0 is nothing */
    uint32_t candidate;
} ranked;

DEVICE uint32_t candidate_count(GLOBAL const gpu_job *job) {
    return job->flags & GPU_JOB_SEGMENTS ? (uint32_t)job->target_length * job_strands(job) : 1;
}

DEVICE GLOBAL gpu_end *end_of(const context *c, GLOBAL const gpu_job *job, uint32_t candidate) {
    return CHUNK_ARRAY(c, gpu_end, ends) + job->first_end + candidate;
}

/* Flipping the sign bit makes unsigned order the order of scores. Below it, a lower target and
 * then the forward strand come first. Only segments of one target and strand can share a key. */
DEVICE uint64_t rank_key(const context *c, GLOBAL const gpu_job *job, uint32_t candidate) {
    GLOBAL const gpu_end *end = end_of(c, job, candidate);
    const int score = chosen_end(c, job, end).score;
    if (end->dropped < 0 || score < job->min_score)
        return 0;
    const uint32_t strands = job_strands(job);
    const uint32_t target =
        job->flags & GPU_JOB_SEGMENTS ? c->segments[job->target + candidate / strands].target : 0;
    return (uint64_t)((uint32_t)score ^ WORD_SIGN) << 32 | ~(target * 2 + candidate % strands);
}

/* Marks a candidate as ranked, in a way that keeps its end readable. */
DEVICE void retire(GLOBAL gpu_end *end) {
    end->dropped |= INT32_MIN;
}

DEVICE ranked better_ranked(const context *c, GLOBAL const gpu_job *job, ranked a, ranked b) {
    if (a.key != b.key || a.key == 0)
        return a.key >= b.key ? a : b;
    GLOBAL const gpu_end *x = end_of(c, job, a.candidate), *y = end_of(c, job, b.candidate);
    if (x->target_end != y->target_end)
        return x->target_end < y->target_end ? a : b;
    if (x->query_end != y->query_end)
        return x->query_end < y->query_end ? a : b;
    return a.candidate < b.candidate ? a : b;
}

DEVICE ranked best_of_every(const context *c, GLOBAL const gpu_job *job, uint32_t first,
                            uint32_t stride) {
    ranked best = {0, 0};
    for (uint32_t candidate = first; candidate < candidate_count(job); candidate += stride) {
        const ranked next = {rank_key(c, job, candidate), candidate};
        best = better_ranked(c, job, best, next);
    }
    return best;
}

DEVICE ranked best_of_warp(const context *c, GLOBAL const gpu_job *job, ranked best) {
    for (int distance = 1; distance < GPU_WARP; distance *= 2) {
        const int lane = warp_lane() ^ distance;
        const uint64_t high = warp_read(c, (uint32_t)(best.key >> 32), lane);
        ranked other;
        other.key = high << 32 | warp_read(c, (uint32_t)best.key, lane);
        other.candidate = warp_read(c, best.candidate, lane);
        best = better_ranked(c, job, best, other);
    }
    return best;
}

/* Each lane holds the best of every 32nd candidate. After a round, the warp searches the winner's
 * share again together, so N hits from C candidates take C / 32 + N * C / 1024 steps. */
DEVICE void rank_job(const context *c, GLOBAL const gpu_job *job, GLOBAL uint32_t *winners) {
    const uint32_t lane = (uint32_t)warp_lane(), strands = job_strands(job);
    const uint32_t wanted = c->params->hits_per_job;
    ranked mine = best_of_every(c, job, lane, GPU_WARP);
    uint32_t found = 0;
    while (found < wanted) {
        const ranked best = best_of_warp(c, job, mine);
        if (best.key == 0)
            break;
        if (lane == 0)
            winners[found] = best.candidate;
        if (++found == wanted)
            break;
        GLOBAL const gpu_segment *segment = c->segments + job->target + best.candidate / strands;
        warp_sync(c);
        for (uint32_t i = lane; i < segment->siblings; i += GPU_WARP)
            retire(end_of(c, job, best.candidate + (i - segment->sibling) * strands));
        warp_sync(c);
        if (segment->siblings > 1) {
            mine = best_of_every(c, job, lane, GPU_WARP);
        } else {
            const uint32_t owner = best.candidate % GPU_WARP;
            const ranked next = best_of_warp(
                c, job, best_of_every(c, job, owner + lane * GPU_WARP, GPU_WARP * GPU_WARP));
            if (lane == owner)
                mine = next;
        }
    }
    for (uint32_t i = found + lane; i < wanted; i += GPU_WARP)
        winners[i] = GPU_NO_CANDIDATE;
}

/* Of the segments of each target and strand, only the best stays. */
DEVICE void retire_siblings(const context *c, GLOBAL const gpu_job *job) {
    const uint32_t strands = job_strands(job);
    for (uint32_t first = (uint32_t)warp_lane(); first < candidate_count(job); first += GPU_WARP) {
        GLOBAL const gpu_segment *segment = c->segments + job->target + first / strands;
        if (segment->sibling > 0 || segment->siblings == 1)
            continue;
        ranked best = {0, 0};
        for (uint32_t i = 0; i < segment->siblings; i++) {
            const ranked next = {rank_key(c, job, first + i * strands), first + i * strands};
            best = better_ranked(c, job, best, next);
        }
        for (uint32_t i = 0; i < segment->siblings; i++)
            if (first + i * strands != best.candidate)
                retire(end_of(c, job, first + i * strands));
    }
    warp_sync(c);
}

/* Counts the candidates whose key is at least `least`, which is not 0, and lists them if asked. */
DEVICE uint32_t count_from(const context *c, GLOBAL const gpu_job *job, uint64_t least,
                           GLOBAL uint32_t *list) {
    uint32_t count = 0;
    for (uint32_t first = 0; first < candidate_count(job); first += GPU_WARP) {
        const uint32_t candidate = first + (uint32_t)warp_lane();
        const bool counts =
            candidate < candidate_count(job) && rank_key(c, job, candidate) >= least;
        const uint32_t votes = warp_ballot(c, counts);
        if (counts && list != 0)
            list[count + (uint32_t)count_bits(votes & ((1U << warp_lane()) - 1))] = candidate;
        count += (uint32_t)count_bits(votes);
    }
    return count;
}

/* Batcher's bitonic sort, in the form whose comparisons all point one way. Places past the end then
 * never move, so the count may be any. */
DEVICE void sort_winners(const context *c, GLOBAL const gpu_job *job, GLOBAL uint32_t *winners,
                         uint32_t count) {
    for (uint32_t run = 1; run < count; run *= 2)
        for (uint32_t distance = run; distance > 0; distance /= 2) {
            warp_sync(c);
            for (uint32_t i = (uint32_t)warp_lane(); i < count; i += GPU_WARP) {
                const uint32_t other = i ^ (distance == run ? 2 * run - 1 : distance);
                if (other > i && other < count &&
                    rank_key(c, job, winners[other]) > rank_key(c, job, winners[i])) {
                    const uint32_t better = winners[other];
                    winners[other] = winners[i];
                    winners[i] = better;
                }
            }
        }
}

/* For many hits. The lowest key that is wanted is found by halving, since keys differ. Those from
 * it on are then sorted. */
DEVICE void rank_many(const context *c, GLOBAL const gpu_job *job, GLOBAL uint32_t *winners) {
    const uint32_t wanted = c->params->hits_per_job;
    retire_siblings(c, job);
    uint64_t least = 0;
    uint32_t above = count_from(c, job, 1, 0); /* least, or at it */
    for (uint64_t bit = (uint64_t)1 << 63; above > wanted; bit /= 2) {
        const uint32_t count = count_from(c, job, least + bit, 0);
        if (count >= wanted) {
            least += bit;
            above = count;
        }
    }
    count_from(c, job, least > 0 ? least : 1, winners);
    sort_winners(c, job, winners, above);
    for (uint32_t i = above + (uint32_t)warp_lane(); i < wanted; i += GPU_WARP)
        winners[i] = GPU_NO_CANDIDATE;
}

DEVICE void rank_jobs(const context *c, variant v) {
    (void)v;
    const uint32_t wanted = c->params->hits_per_job;
    for (uint32_t number = warp_index(); number < c->params->job_count; number += warp_count()) {
        GLOBAL const gpu_job *job = CHUNK_ARRAY(c, const gpu_job, jobs) + number;
        GLOBAL uint32_t *winners = CHUNK_ARRAY(c, uint32_t, winners) + (size_t)number * wanted;
        if (wanted > FEW_HITS)
            rank_many(c, job, winners);
        else
            rank_job(c, job, winners);
    }
}

#endif
