/* How a card's `memory` is divided among the chunks in flight. */
#ifndef PAIRWISE_DEVICE_SHARE_H
#define PAIRWISE_DEVICE_SHARE_H

#include "device/card.h"
#include "runtime/util.h"

#define CHUNKS_PER_CARD 4
#define LARGEST_CHUNK ((int64_t)512 << 20) /* offsets in a chunk have 32 bits */

/* Unless the user gave `memory=`, all chunks' long pairs may have this share of the card. It takes
 * a megabyte for each warp to fill the card with them. */
#define LONG_PAIRS_SHARE 16

/* Of one chunk. A job that alone needs more takes it from the others while it runs. */
typedef struct chunk_share {
    int64_t chunk;   /* jobs, sequences and hits; the host pins as much */
    int64_t scratch; /* stripe edges and traceback */
    int64_t volume;  /* a search's targets */
    int64_t cigars;
    int64_t most_scratch, most_cigars; /* for long pairs */
} chunk_share;

static inline chunk_share share_of(const card *c) {
    const int64_t sixteenth = c->budget.memory / CHUNKS_PER_CARD / 16 / 256 * 256;
    const int64_t offered =
                      min64((int64_t)c->info.memory_bytes / LONG_PAIRS_SHARE / CHUNKS_PER_CARD,
                            (int64_t)c->info.largest_buffer),
                  ample = max64(sixteenth, c->budget.is_given ? 0 : offered / 9 / 256 * 256);
    return (chunk_share){.chunk = min64(5 * sixteenth, LARGEST_CHUNK),
                         .scratch = 8 * sixteenth,
                         .volume = min64(2 * sixteenth, LARGEST_CHUNK),
                         .cigars = min64(sixteenth, LARGEST_CHUNK),
                         .most_scratch = 8 * ample,
                         .most_cigars = min64(ample, LARGEST_CHUNK)};
}

/* What a job may take when it has the card to itself. */
static inline int64_t share_of_lone_job(const card *c) {
    return max64(c->budget.memory,
                 c->budget.is_given ? 0 : (int64_t)c->info.memory_bytes / LONG_PAIRS_SHARE);
}

static inline int64_t share_bytes(chunk_share s) {
    return s.chunk + s.scratch + s.volume + s.cigars;
}

#endif
