/* One query against one target: its symbols, its edges, and bounds on its paths. In the kernels a
 * column is a query position and a row is a target position. */
#ifndef GPU_PAIRWISE_PAIR_H
#define GPU_PAIRWISE_PAIR_H

#include "context.h"
#include "gpu/warp/warp.h"

typedef struct stream {
    GLOBAL const uint32_t *words;
    int first; /* symbol 0, counted from the start of words[0] */
    int step;  /* 1 or -1 */
} stream;

typedef struct pair {
    stream query, target;
    uint32_t complement; /* XORed into query symbols; complementing either side scores the same */
    int columns, rows;
    int band_low, band_high; /* of row - column */
    int initial_score;
    int row_offset; /* where this segment begins in its target */
} pair;

DEVICE stream stream_at(GLOBAL const uint32_t *words, uint64_t start, uint32_t log) {
    const uint64_t position = start & GPU_POSITION;
    stream s;
    s.words = words + (position >> (5 - log));
    s.first = (int)(position & ((32U >> log) - 1));
    s.step = start & GPU_REVERSED ? -1 : 1;
    return s;
}

DEVICE uint32_t stream_symbol(const stream *s, int index, uint32_t log) {
    const int position = s->first + index * s->step;
    const uint32_t word = s->words[position >> (5 - log)];
    return (word >> (((uint32_t)position << log) & 31)) & ((1U << (1U << log)) - 1);
}

/* Puts eight bases in the order of their stream. */
DEVICE uint32_t bases_in_order(uint32_t symbols, int step) {
    return step > 0 ? symbols
                    : permute((symbols >> 4 & EACH_BYTE * 0x0f) | (symbols << 4 & EACH_BYTE * 0xf0),
                              0, BYTES_REVERSED);
}

/* Of a stream of plain bases, from `index` on, the first lowest. */
DEVICE uint32_t eight_bases(const stream *s, int index) {
    const int position = s->step > 0 ? s->first + index : s->first - index - 7;
    GLOBAL const uint32_t *word = s->words + (position >> 3);
    return bases_in_order(funnel_right(word[0], word[1], (uint32_t)position << 2), s->step);
}

/* A stream's symbols, a word at a time. Each word is loaded a turn before it is used. */
typedef struct letter_feed {
    GLOBAL const uint32_t *words;
    uint32_t low, high, shift;
    int step;
    uint32_t last, limit; /* the word's last symbol is below the limit if any of them exists */
} letter_feed;

DEVICE void feed_load(letter_feed *f) {
    if (f->last < f->limit) {
        f->low = f->words[0];
        f->high = f->words[1];
    }
}

/* From `index` on, which may be negative. Any valid letters stand for those outside [0, end). */
DEVICE letter_feed feed_begin(const stream *s, int index, int end, uint32_t log) {
    const int last = (int)(32U >> log) - 1;
    const int position = s->step > 0 ? s->first + index : s->first - index - last;
    letter_feed f = {s->words + (position >> (5 - log)),
                     0,
                     0,
                     (uint32_t)position << log,
                     s->step,
                     (uint32_t)index + (uint32_t)last,
                     end > 0 ? (uint32_t)end + (uint32_t)last : 0};
    feed_load(&f);
    return f;
}

/* Returns the next symbols as they lie in memory. */
DEVICE uint32_t feed_word(letter_feed *f, uint32_t log) {
    const uint32_t word = funnel_right(f->low, f->high, f->shift);
    f->last += 32U >> log;
    f->words += f->step;
    feed_load(f);
    return word;
}

/* Rotating the word right by stream_rotation() brings each symbol in turn to the lowest bits, the
 * first included. */
DEVICE uint32_t feed_next(letter_feed *f, uint32_t log) {
    const uint32_t window = feed_word(f, log);
    return funnel_right(window, window, f->step > 0 ? 32 - (1U << log) : 0);
}

DEVICE uint32_t stream_rotation(const stream *s, uint32_t log) {
    return s->step > 0 ? 1U << log : 32 - (1U << log);
}

/* Fills a place in a warp that has no work. */
DEVICE pair no_pair(const context *c) {
    pair p;
    p.query = p.target = stream_at(c->targets, 0, 2);
    p.complement = 0;
    p.columns = p.rows = p.band_low = p.band_high = p.initial_score = p.row_offset = 0;
    return p;
}

DEVICE uint32_t job_strands(GLOBAL const gpu_job *job) {
    return job->flags & GPU_JOB_BOTH_STRANDS ? 2 : 1;
}

/* The pair of a job's candidate: against its segment, or with `whole` against all of the target. */
DEVICE pair pair_of_candidate(const context *c, GLOBAL const gpu_job *job, uint32_t candidate,
                              bool whole) {
    const bool both = job->flags & GPU_JOB_BOTH_STRANDS;
    uint64_t target = job->target;
    pair p;
    p.rows = job->target_length;
    p.row_offset = 0;
    if (job->flags & GPU_JOB_SEGMENTS) {
        GLOBAL const gpu_segment *segment =
            c->segments + job->target + (both ? candidate / 2 : candidate);
        target = segment->start;
        p.row_offset = whole ? 0 : segment->begin;
        p.rows = segment->end - p.row_offset;
    }
    p.target = stream_at(c->targets, target, c->params->target_log);
    p.target.first += p.row_offset * p.target.step;
    p.query = stream_at(c->queries, job->query, c->params->query_log);
    p.complement = (job->query ^ target) & GPU_COMPLEMENTED ? 3 : 0;
    p.columns = job->query_length;
    if (both && candidate % 2 == 1) {
        p.query.first += (p.columns - 1) * p.query.step;
        p.query.step = -p.query.step;
        p.complement ^= 3;
    }
    p.band_low = job->band_low;
    p.band_high = job->band_high;
    p.initial_score = job->initial_score;
    return p;
}

/* The scores of a column against each target letter, a byte each. Columns count from 1. */
DEVICE GLOBAL const uint32_t *column_scores(const context *c, const pair *p, int column) {
    const uint32_t symbol = stream_symbol(&p->query, column - 1, c->params->query_log);
    return CHUNK_ARRAY(c, const uint32_t, table) +
           (size_t)((symbol ^ p->complement) * c->params->table_words);
}

DEVICE int64_t gap_cost(const gpu_gap *pieces, int length) {
    const int64_t first = pieces[0].open + (int64_t)pieces[0].extend * length;
    const int64_t second = pieces[1].open + (int64_t)pieces[1].extend * length;
    return length <= 0 ? 0 : first < second ? first : second;
}

/* The longest gap that `budget` pays for, if each of its symbols also loses `loss`. */
DEVICE int longest_gap(const gpu_gap *pieces, int budget, int loss) {
    int longest = 0;
    UNROLL
    for (int i = 0; i < 2; i++) {
        const int each = pieces[i].extend + loss;
        if (budget >= pieces[i].open)
            longest = imax(longest, each == 0 ? GPU_NO_BAND : (budget - pieces[i].open) / each);
    }
    return imin(longest, GPU_NO_BAND);
}

/* H in row 0 and in column 0, whatever the band. A local alignment has both beginnings free. */
DEVICE int top_edge(const context *c, const pair *p, int column) {
    if (c->params->flags & GPU_FREE_QUERY_BEGIN)
        return 0;
    return p->initial_score - (int)gap_cost(c->params->insertion, column);
}

DEVICE int left_edge(const context *c, const pair *p, int row) {
    if (c->params->flags & GPU_FREE_TARGET_BEGIN)
        return 0;
    return p->initial_score - (int)gap_cost(c->params->deletion, row);
}

/* The rows from 1 on that a column has inside the band. */
DEVICE int first_row_of(const pair *p, int column) {
    return imax(1, column + p->band_low);
}
DEVICE int last_row_of(const pair *p, int column) {
    return imin(p->rows, column + p->band_high);
}

/* The most that any column has. */
DEVICE int column_rows(const pair *p) {
    return (int)umin32((uint32_t)p->rows, (uint32_t)p->band_high - (uint32_t)p->band_low + 1);
}

#endif
