/* The chaining extension: a read's minimizers, their places in a minimap2 index, and the chains of
 * those anchors.
 *
 * The host registers an index once. Each job is then a read, from the batch's `queries`; `targets`
 * is not read. The rules below define the answers, which are those of minimap2 2.24 to 2.31 on
 * x86-64. Every plugin refuses, with ALNPLUG_UNSUPPORTED, a read that has flags or that the rules
 * call ambiguous, and with ALNPLUG_TOO_LARGE one of more than 2^30 bases or 2^26 anchors. It may
 * find others too large as well, which would take too long or too much memory. The host chains
 * such reads itself.
 *
 * Arithmetic on the params of type float is in IEEE single precision, unless a rule says otherwise.
 * Each operation is rounded by itself: a product and a sum are never fused. */
#ifndef ALNPLUG_MINIMAP2_CHAIN_H
#define ALNPLUG_MINIMAP2_CHAIN_H

#include <alnplug/plugin.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The table is an alnplug_index_table, whose calls take an alnplug_minimap2_index. */
#define ALNPLUG_MINIMAP2_CHAIN_NAME "alnplug.minimap2_chain"
#define ALNPLUG_MINIMAP2_CHAIN_VERSION 1

/* THE INDEX gives the places of a hash. A place is target << 32 | position << 1 | strand, where the
 * position is that of a k-mer's last base. The low bucket_bits of a hash choose a bucket, and the
 * others are its rest. The search in the bucket begins at slot `rest`, and goes on by 1, 2, 3 and
 * so on slots, all modulo slot_count, until it meets an empty slot or the key rest << 1 | single.
 * If `single` is 1, the slot's value is the only place. Otherwise it is offset << 32 | count, a
 * range of `places`. minimap2 has these arrays in memory, so nothing is copied.
 *
 * This struct never grows. Its arrays may be NULL where their count is 0. */
typedef struct alnplug_minimizer_bucket {
    const uint32_t *states; /* two bits a slot, from the lowest up: 0 if it is filled, 2 if empty */
    const uint64_t *keys, *values;
    const uint64_t *places;
    uint32_t slot_count; /* 0, or a power of two. Some slot is empty. */
    uint32_t place_count;
} alnplug_minimizer_bucket;

/* Ranks order the names of targets and reads, and are equal for equal names. They matter only to
 * ALNPLUG_CHAIN_NO_DIAGONAL and ALNPLUG_CHAIN_NO_DUAL. This struct never grows. */
typedef struct alnplug_chain_target {
    uint32_t length; /* below 2^31 */
    uint32_t name_rank;
} alnplug_chain_target;

enum { ALNPLUG_INDEX_COMPRESSED = 1 }; /* -H: a run of one base counts as one letter */

/* All arrays are borrowed until the index is dropped, and must not change. Registering checks that
 * each range lies in its bucket, and each place in its target. */
typedef struct alnplug_minimap2_index {
    uint32_t size;
    uint32_t threads; /* that may work on registering it, the caller's among them; 0 means 1 */
    uint32_t flags;
    uint32_t k;           /* 1 to 28 */
    uint32_t w;           /* 1 to 255 */
    uint32_t bucket_bits; /* at most 28 */
    const alnplug_minimizer_bucket *buckets;
    const alnplug_chain_target *targets;
    uint64_t target_count; /* below 2^31 */
} alnplug_minimap2_index;

/* THE MINIMIZERS. The read's letters are its bases, or with a compressed index its longest runs of
 * one of A, C, G and T, and each unknown base. A letter's position is that of its last base. Its
 * k-mer is made of the last k known letters up to it, as a number with A, C, G and T as the digits
 * 0 to 3. Each letter makes an entry, except a known one whose k-mer is its own reverse complement.
 * An entry's depth is its number, from 1, among the entries since the last unknown letter, whose
 * own depth is 0.
 *
 * An entry of depth k or more has a span: the bases of its k-mer. If that is below 256, it has the
 * key hash << 8 | span. All other entries have the same key, above every other, and are never
 * minimizers. The strand is 1 if the reverse complement is less than the k-mer, and the hash is
 * that of the lesser, h, by these steps modulo 4^k:
 *
 *     h = (2^21 - 1) * h - 1;  h ^= h >> 24;  h *= 265;  h ^= h >> 14;
 *     h *= 21;  h ^= h >> 28;  h *= 2^31 + 1
 *
 * The window of an entry is the w entries that end with it, and its least is the last of them with
 * the lowest key. The minimizers, in the read's order, are:
 *
 *   1. The least of the last entry.
 *   2. Where an entry of depth w + k or more has another least than the entry before it: the
 *      earlier least. If the new least has a higher key, also the others of that key in the window.
 *   3. At an entry of depth w + k - 1: the others of the window, but for that entry, that have the
 *      key of the earlier least.
 *
 * Of n minimizers, those are then left out whose key occurs c times, with c > max_count and
 * c > n * max_share, unless one of these two params is 0.
 *
 * THE SEEDS are the minimizers that have places. One is in tandem if the minimizer before or after
 * it has the same hash, and is common if it has more than max_count places. Common seeds are
 * dropped. But if rescue_spacing > 0 and rescue_count > max_count, a read's only seed stays, and so
 * do some in each longest run of common seeds. Let d be the distance between the positions of the
 * seeds around the run, with 0 and the read's length for those that are missing. Take the
 * floor(d / rescue_spacing + 0.499), in double precision and at most 128, that have the fewest
 * places, the earlier first among equals. They stay, unless they have more than rescue_count.
 *
 * THE ANCHORS. Each place of each seed that stays gives one, in that order, unless the params'
 * flags leave it out. It is reverse if the strands of the two differ. The anchors are then sorted
 * by their key, target << 32 | target_position. This struct never grows. */
typedef struct alnplug_anchor {
    uint32_t target_position;
    uint32_t target; /* with ALNPLUG_ANCHOR_REVERSE */
    /* The seed's position, or if it is reverse, length - 2 + span - position: that of its last base
     * in the read's reverse complement. */
    uint32_t read_position;
    uint8_t span;
    uint8_t flags;
    uint16_t reserved;
} alnplug_anchor;

#define ALNPLUG_ANCHOR_REVERSE 0x80000000U
enum { ALNPLUG_ANCHOR_TANDEM = 4, ALNPLUG_ANCHOR_SELF = 8 };

/* SORTING. The order among equal keys changes the chains, so every sort here is this one. Up to 64
 * items are sorted stably. More are dealt by the highest byte in which their keys differ, if any.
 * Each value of that byte gets its range of the array, with a cursor at the front. Take the ranges
 * in rising order. While the cursor of one is not at its end, lift the item there. Put the lifted
 * item at the cursor of its own range, move that cursor on, and lift the item that lay there, until
 * the hole is filled. Then sort each range in the same way.
 *
 * LINKS. From anchor j to anchor i, let dt and dr be the rise in target_position and read_position,
 * `shift` be |dt - dr|, and `step` the lesser of the two. The link is worth min(step, span of j).
 * Unless it is exact, which means no shift and a step within that span, it costs
 *
 *     floor(linear + 0.5 * log),  where  linear = gap_cost * shift + skip_cost * step.
 *
 * `log` is 0 without a shift. Otherwise, with shift + 1 as the float m * 2^e and 1 <= m < 2, it is
 * (e - 1) + ((-0.34484843 * m + 2.02466578) * m - 0.67487759). In a spliced scan, a link with
 * dt > dr costs floor(min(linear, log)).
 *
 * A PASS gives each anchor i, in order, a score and perhaps a predecessor. The score begins as its
 * span. To try j is to make it the predecessor, if its score with the link's is higher. Anchor j is
 * within a reach if it has the same `target`, and dt is at most that reach.
 *
 * To visit some anchors is to try them in turn, with a count of skips from 0. One that becomes the
 * predecessor takes 1 from the count, down to 0. Any other adds 1 if it is the predecessor of an
 * anchor already visited for i. The visit stops at the anchor that takes the count past max_skip.
 */
enum {
    ALNPLUG_CHAIN_NONE = 0,

    /* The window is the last max_candidates anchors before i that are within target_reach. Visit,
     * from the last back, those that can link: dt > 0, 0 < dr <= read_reach and shift <= band.
     *
     * The pass keeps a champion. If there is none, or it is not within target_reach, the window's
     * last with the highest score takes its place. Try it too, if it can link and lies before the
     * anchor that stopped the visit or, without a stop, more than one before the window. Then i
     * becomes the champion, if there is none or its score is higher. */
    ALNPLUG_CHAIN_SCAN = 1,
    ALNPLUG_CHAIN_SPLICED_SCAN = 2,

    /* The window of a reach is the last max_candidates anchors within it whose key is below that of
     * i. An anchor's priority is score + 0.5 * gap_cost * (target_position + read_position), in
     * double precision, where the inner sum wraps as an int32_t. In the window of target_reach,
     * take the highest priority among those with 0 < dr < read_reach. For the first of all anchors,
     * dr may be 0 too. If there is one, try it if shift <= band. Then, unless that link is exact or
     * inner_reach is 0, visit the anchors in the window of inner_reach that have
     * 0 < dr <= inner_reach and shift <= band, by falling read_position and then from the last
     * back.
     *
     * If several have that priority, and they give i different scores or predecessors, the read is
     * ambiguous. */
    ALNPLUG_CHAIN_RANGE = 3
};

/* This struct never grows. Its numbers are at most 2^30. */
typedef struct alnplug_chain_pass {
    uint32_t method;
    uint32_t target_reach, read_reach;
    uint32_t inner_reach;    /* --rmq-inner; at most target_reach */
    uint32_t band;           /* -r */
    uint32_t max_candidates; /* --max-chain-iter for a scan, and otherwise 100,000 */
} alnplug_chain_pass;

/* THE CHAINS of a pass. Sort the anchors that score min_score or more by their score, and take
 * from the last back each that is not yet used. Walk from it through the predecessors. The gain at
 * each is the first anchor's score less its own, or less 0 past the last. The walk ends past the
 * last, at a used anchor, or, unless the pass is spliced, at a gain more than `band` below the best
 * so far, which begins as 0. The anchors before the first place with the best gain are now used.
 * They are a chain, in rising order and with that gain as its score, if they are some, at least
 * min_anchors, and score min_score. At last the chains are sorted by their first anchor's key.
 *
 * A second pass runs if there are several chains, and the first of them covers c bases, from its
 * first read_position to its last, with length - c > rejoin_length or c > length * rejoin_share. It
 * takes the anchors of all chains, sorted again, and its chains replace them. */

/* It has alnplug_minimap2_chain_params, alnplug_minimap2_chain_job and alnplug_minimap2_chain_hit.
 */
enum { ALNPLUG_MINIMAP2_CHAIN = 0x401 };

enum {
    ALNPLUG_CHAIN_NO_REVERSE = 1, /* --for-only */
    ALNPLUG_CHAIN_NO_FORWARD = 2, /* --rev-only */
    /* -D. On a target with the read's name and length, a place at the seed's own position gives no
     * anchor, and the other forward ones have ALNPLUG_ANCHOR_SELF. */
    ALNPLUG_CHAIN_NO_DIAGONAL = 4,
    ALNPLUG_CHAIN_NO_DUAL = 8 /* --dual=no. None on a target whose name is before the read's. */
};

/* The comments give minimap2's options. Floats are finite and not negative, and other numbers below
 * 2^31. A batch is declined if its index is not registered, or if the two costs together, times a
 * reach, come to 2^29. */
typedef struct alnplug_minimap2_chain_params {
    uint32_t size;
    uint32_t flags;
    const alnplug_minimizer_bucket *buckets; /* those of a registered index */
    uint32_t max_count;                      /* -f, as a count */
    float max_share;                         /* --q-occ-frac */
    uint32_t rescue_count;                   /* 4,095 */
    uint32_t rescue_spacing;                 /* -e */
    float gap_cost, skip_cost; /* --chain-gap-scale and --chain-skip-scale, times k / 100 */
    uint32_t max_skip;         /* --max-chain-skip */
    uint32_t min_anchors;      /* -n */
    uint32_t min_score;        /* -m */
    uint32_t rejoin_length;    /* 1,000 */
    float rejoin_share;        /* 0.1 */
    uint32_t reserved;
    alnplug_chain_pass passes[2]; /* only the second may be ALNPLUG_CHAIN_NONE */
} alnplug_minimap2_chain_params;

typedef struct alnplug_minimap2_chain_job {
    alnplug_sequence read;
    uint32_t name_rank;
    uint32_t reserved;
} alnplug_minimap2_chain_job;

/* These two never grow. */
typedef struct alnplug_chain {
    uint32_t anchor_count;
    int32_t score;
} alnplug_chain;

typedef struct alnplug_minimizer {
    uint32_t position, span;
} alnplug_minimizer;

/* The arrays lie in blocks from `allocate`, where the plugin aligns them to 8 bytes. An empty one
 * is NULL. After a refusal all but the status is zero. */
typedef struct alnplug_minimap2_chain_hit {
    alnplug_status status;
    uint32_t chain_count, anchor_count, seed_count;
    const alnplug_chain *chains;
    const alnplug_anchor *anchors;  /* those of the first chain, then of the second, and so on */
    const alnplug_minimizer *seeds; /* that stayed */
    uint32_t repeat_length;         /* the bases that the dropped seeds span */
    uint32_t reserved;
} alnplug_minimap2_chain_hit;

#ifdef __cplusplus
}
#endif
#endif
