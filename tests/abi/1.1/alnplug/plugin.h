/* The alnplug ABI: all that a plugin's author needs, and the data that a host sends.
 *
 * A plugin is a shared object that exports alnplug_entry(). A host calls init, then submit and
 * poll for each batch, then fini. Every plugin gives the answers defined here, bit for bit,
 * whatever else the batch holds and whatever ran before. A plugin never prints, exits or aborts.
 *
 * GROWTH. A newer plugin serves an older host, and the reverse. This holds for every header.
 *   - A struct starts with its size in bytes. An array's elements have a stride instead. Both are
 *     multiples of 8. Structs grow only at the end, and zero in a field means "not used". Any
 *     other struct never grows.
 *   - A struct may stop at, or anywhere after, the comment "optional from here", and
 *     without one at the end of version 1.0. What an input lacks counts as zero. A longer input is
 *     accepted if all of its unknown bytes are zero.
 *   - A plugin fills every field of an output that fits the host's size or stride, optional or not.
 *     It sets unknown bytes to zero, and leaves the size as it was.
 *   - An unknown operation, mode, flag or non-zero field in an input gives ALNPLUG_UNSUPPORTED.
 *   - A host ignores the fields, flags, features and kinds in an output that it does not know, and
 *     reads a plugin's own struct only as far as its size. An unknown status is a failure. A plugin
 *     gives a status that is newer than the host only in answer to an input that is too.
 *
 * MEMORY. The host owns all memory that crosses. A call copies alnplug_config, alnplug_batch, its
 * params, alnplug_scoring and alnplug_pool, with their options, letters, alphabets and score
 * tables. Whatever else they point to, now or in a later version or an extension, is borrowed until
 * poll completes the ticket, or fini returns: sequence data, qualities, jobs, search targets, hits.
 *
 * CALLBACKS run on any thread, and may do so before submit returns. They must not call the plugin,
 * throw or jump out. */
#ifndef ALNPLUG_PLUGIN_H
#define ALNPLUG_PLUGIN_H

#include <stdint.h>

#if UINTPTR_MAX != UINT64_MAX
#error "alnplug needs 64-bit pointers"
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The major version is in the high 16 bits. Versions with the same major work together. */
#define ALNPLUG_ABI_VERSION 0x00010000U
#define ALNPLUG_ABI_MAJOR(version) ((version) >> 16)
#define ALNPLUG_ABI_MINOR(version) ((version)&0xffffU)

/* ---- Statuses ------------------------------------------------------------------------------ */

typedef int32_t alnplug_status;
enum {
    ALNPLUG_OK = 0,
    ALNPLUG_BUSY = 1,          /* submit: too many open tickets; poll one, then try again */
    ALNPLUG_PENDING = 2,       /* poll: the time ran out */
    ALNPLUG_IDLE = 3,          /* poll for any ticket: none is open */
    ALNPLUG_INVALID = 4,       /* the call or the job breaks a rule of this header */
    ALNPLUG_UNSUPPORTED = 5,   /* it may be valid, but this plugin declines it */
    ALNPLUG_NO_DEVICE = 6,     /* init: no driver, or no such device */
    ALNPLUG_OUT_OF_MEMORY = 7, /* on the host or the device; later batches may succeed */
    ALNPLUG_DEVICE_LOST = 8,   /* final for this instance */
    ALNPLUG_NO_HIT = 9,        /* hit: below the minimum score, or no path inside the band */
    ALNPLUG_TOO_LARGE = 10,    /* hit or submit: past a limit in alnplug_description */
    ALNPLUG_OVERFLOW = 11      /* hit: the score could leave 32 bits; see RANGE below */
};

/* A call that fails writes its cause here, as one line of NUL-terminated text. Every call accepts
 * NULL in its place. */
typedef struct alnplug_message {
    char text[512];
} alnplug_message;

/* ---- Sequences ----------------------------------------------------------------------------- */

enum {
    ALNPLUG_ASCII = 0,     /* one letter per byte */
    ALNPLUG_BYTES = 1,     /* one code per byte */
    ALNPLUG_4BIT_LOW = 2,  /* two codes per byte, the first in the lowest bits (minimap2) */
    ALNPLUG_4BIT_HIGH = 3, /* ... the first in the highest bits (BAM) */
    ALNPLUG_2BIT_LOW = 4,  /* four codes per byte, the first in the lowest bits */
    ALNPLUG_2BIT_HIGH = 5  /* ... the first in the highest bits (BWA's .pac) */
};

/* A run of symbols that sequences point into. A plugin may read any of them. */
typedef struct alnplug_pool {
    uint32_t size;
    uint32_t encoding;
    const void *data;
    uint64_t length; /* in symbols */
    /* optional from here */
    /* The letter of each code, as a string: "ACGTN", or "=ACMGRSVTWYHKDBN" for BAM. A code past
     * its end is an unknown letter. NULL for ALNPLUG_ASCII, and required otherwise. */
    const char *letters;
    const uint8_t *qualities; /* one byte per symbol, or NULL */
    uint32_t quality_offset;  /* the byte for Phred 0: 33 in FASTQ. Lower bytes count as 0. */
    uint32_t reserved;
} alnplug_pool;

enum { ALNPLUG_REVERSED = 1, ALNPLUG_COMPLEMENTED = 2 };

/* Symbols [offset, offset + length) of a pool. A sequence may be empty. Flags apply first, so
 * position 0 of a reversed sequence is its last symbol in the pool. This struct never grows. */
typedef struct alnplug_sequence {
    uint64_t offset;
    uint32_t length;
    uint32_t flags;
} alnplug_sequence;

/* ---- Scoring ------------------------------------------------------------------------------- */

/* A gap of k symbols costs open + k * extend. Both run from 0 to 32,767. */
typedef struct alnplug_gap {
    int32_t open, extend;
} alnplug_gap;

enum { ALNPLUG_TWO_PIECE = 1 };

/* LETTERS. Case is ignored. Without a matrix, U is T, and anything but A, C, G and T is N, which
 * scores `ambiguous` against every letter, N included. Scores run from -127 to 127. */
typedef struct alnplug_scoring {
    uint32_t size;
    int32_t match, mismatch, ambiguous; /* scores, not costs: BWA's are 1, -4 and -1 */
    alnplug_gap deletion;               /* D: target symbols only */
    alnplug_gap insertion;              /* I: query symbols only */
    /* optional from here */
    uint32_t flags;
    uint32_t quality_count; /* entries in each of the two quality tables, at most 256 */
    /* With ALNPLUG_TWO_PIECE a gap costs the cheaper of its two pieces. Zero otherwise. */
    alnplug_gap deletion2, insertion2;
    /* These replace match and mismatch, indexed by the query base's Phred value. A value past the
     * tables takes their last entry. The query pool must have qualities. */
    const int8_t *quality_match, *quality_mismatch;
    /* A matrix replaces match, mismatch and ambiguous. The alphabet is a string of up to 32
     * distinct letters, among them X, which stands for every unknown letter; U is not T. Query
     * letter q and target letter t score matrix[q * strlen(alphabet) + t]. A matrix goes with no
     * quality table, no ALNPLUG_COMPLEMENTED and no reverse strand. */
    const char *alphabet;
    const int8_t *matrix;
} alnplug_scoring;

/* ---- The core operations --------------------------------------------------------------------
 *
 * CELLS. With a query of m symbols and a target of n, cell (i, j) has used i symbols of the query
 * and j of the target, for 0 <= i <= m and 0 <= j <= n. For each gap piece,
 *
 *     D(i, j) = max(H(i, j-1) - open, D(i, j-1)) - extend       with the deletion's costs
 *     I(i, j) = max(H(i-1, j) - open, I(i-1, j)) - extend       with the insertion's costs
 *     H(i, j) = max(H(i-1, j-1) + score, every D(i, j), every I(i, j), the start's value)
 *
 * A cell outside the matrix or the band is minus infinity. An insertion may adjoin a deletion.
 *
 *     mode        starts                                   ends
 *     LOCAL       every cell, at 0                         every cell
 *     GLOBAL      (0, 0), at 0                             (m, n)
 *     SEMIGLOBAL  GLOBAL with both target ends free
 *     EXTEND      (0, 0), at the job's initial_score       every cell
 *
 * FREE_QUERY_BEGIN adds the starts (i, 0), FREE_TARGET_BEGIN the starts (0, j), FREE_QUERY_END
 * the ends (i, n) and FREE_TARGET_END the ends (m, j).
 *
 * THE END has the highest H; among equals the smallest j, then the smallest i. A local score of 0
 * is an empty hit at (0, 0), whatever the band.
 *
 * THE PATH is traced back from the end. Among equals it takes the diagonal, a deletion, a
 * second-piece deletion, an insertion, a second-piece insertion, in that order. It leaves a gap as
 * soon as that scores the same, so gaps sit leftmost. A local path stops at the first cell with
 * H = 0, and any other at the first start that it reaches.
 *
 * THE BAND of a job with ALNPLUG_BANDED holds the cells with band_low <= j - i <= band_high.
 *
 * Z-DROP is tested at each i with 0 < i < m for which m - i is a multiple of 32. If no H(i, j)
 * reaches the best H of query positions 0 to i, less zdrop, the matrix stops after position i.
 *
 * THE END BONUS. Let full be the best H(m, j), at the smallest j. An extension ends there if full
 * plus end_bonus is greater than the best cell. The bonus is no part of any reported score.
 *
 * RANGE. Let S be the largest magnitude among the substitution scores and table entries that are
 * not replaced, whatever letters occur. Let O be the largest open and E the largest extend. Let L
 * be 0 in LOCAL mode, m if the target's beginning is free, and m + n otherwise. A job gets
 * ALNPLUG_OVERFLOW if and only if, within the plugin's limits,
 *
 *     |initial_score| + S * min(m, n) + 2 * (O + E) + E * L >= ALNPLUG_SCORE_LIMIT. */

#define ALNPLUG_SCORE_LIMIT (1 << 29)
#define ALNPLUG_ZDROP_INTERVAL 32

enum {
    ALNPLUG_ALIGN = 1, /* alnplug_params, alnplug_align_job, one alnplug_hit per job */
    ALNPLUG_SEARCH = 2 /* alnplug_params, alnplug_search_job, `top` alnplug_hits per job */
    /* An extension's header defines further operations, with their own three structs. Its params
     * start with their size. Its job has one hit, which starts with its status.
     * Numbers from 2^31 on are free for private use. */
};

enum { ALNPLUG_LOCAL = 0, ALNPLUG_GLOBAL = 1, ALNPLUG_SEMIGLOBAL = 2, ALNPLUG_EXTEND = 3 };

enum {
    ALNPLUG_CIGAR = 1, /* report begins and CIGARs, not only scores and ends */
    /* With GLOBAL or SEMIGLOBAL: */
    ALNPLUG_FREE_QUERY_BEGIN = 2,
    ALNPLUG_FREE_QUERY_END = 4,
    ALNPLUG_FREE_TARGET_BEGIN = 8,
    ALNPLUG_FREE_TARGET_END = 16
};

/* What all the jobs of a batch share. */
typedef struct alnplug_params {
    uint32_t size;
    uint32_t mode;
    const alnplug_scoring *scoring;
    uint32_t flags;
    uint32_t top; /* SEARCH: hits per job, from 1. ALIGN: zero. */
    /* optional from here */
    /* SEARCH: the sequences that jobs take ranges of. A bad one fails the submit. */
    const alnplug_sequence *targets;
    uint64_t target_count;    /* less than 2^31 */
    int32_t zdrop, end_bonus; /* EXTEND: 0 (off) to ALNPLUG_SCORE_LIMIT */
} alnplug_params;

/* A job's flags. Without its flag, a field must be zero. */
enum { ALNPLUG_BANDED = 1, ALNPLUG_MIN_SCORE = 2 };

typedef struct alnplug_align_job {
    alnplug_sequence query, target;
    /* optional from here */
    uint32_t flags;
    int32_t band_low, band_high;
    int32_t min_score;     /* a lower score gives ALNPLUG_NO_HIT and costs no traceback */
    int32_t initial_score; /* EXTEND */
    uint32_t reserved;
} alnplug_align_job;

enum { ALNPLUG_FORWARD = 1, ALNPLUG_REVERSE = 2 };

/* Aligns the query, its reverse complement or both to each target of a range, once each. Hits are
 * ordered by score, then target, then forward first, and slots left over get ALNPLUG_NO_HIT. If
 * any pair of the job would be refused, every slot gets the status of the longest. */
typedef struct alnplug_search_job {
    alnplug_sequence query;
    uint32_t first_target, target_count; /* in alnplug_params.targets */
    uint32_t strands;                    /* ALNPLUG_FORWARD, ALNPLUG_REVERSE or both */
    uint32_t flags;
    /* optional from here */
    int32_t band_low, band_high;
    int32_t min_score;
    int32_t initial_score;
} alnplug_search_job;

/* A hit's flags. */
enum {
    ALNPLUG_HIT_REVERSE = 1, /* SEARCH: the reverse complement of the query was aligned */
    ALNPLUG_HIT_DROPPED = 2, /* EXTEND: z-drop stopped the matrix */
    ALNPLUG_HIT_FULL = 4     /* EXTEND: some path reaches the query's end; full_* are set */
};

/* A CIGAR word is length << 4 | operation, as in BAM. Neighbours differ, and there are no clips. A
 * plugin's limits must keep each length below 2^28. */
enum { ALNPLUG_CIGAR_M = 0, ALNPLUG_CIGAR_I = 1, ALNPLUG_CIGAR_D = 2 };

/* Coordinates are zero-based and half-open, along the sequences as they were aligned. A field that
 * does not apply is zero, as is everything after a status other than ALNPLUG_OK. */
typedef struct alnplug_hit {
    alnplug_status status;
    int32_t score;
    uint32_t query_end, target_end;
    uint32_t query_begin, target_begin; /* with ALNPLUG_CIGAR, as are the next two */
    const uint32_t *cigar;              /* in a block from alnplug_config.allocate; NULL if empty */
    uint32_t cigar_count;
    uint32_t flags;
    /* optional from here, except in a SEARCH */
    uint32_t target;    /* SEARCH: the index in alnplug_params.targets */
    int32_t best_score; /* EXTEND: the best cell, which is the end unless the end bonus won */
    uint32_t best_query_end, best_target_end;
    int32_t full_score; /* EXTEND: the best cell that has used the whole query */
    uint32_t full_target_end;
} alnplug_hit;

/* ---- Batches ------------------------------------------------------------------------------- */

typedef struct alnplug_batch {
    uint32_t size;
    uint32_t operation;
    const void *params;
    const alnplug_pool *queries, *targets; /* they may be the same */
    const void *jobs;
    void *hits;         /* in the order of the jobs; both arrays are aligned to 8 bytes */
    uint64_t job_count; /* may be 0 */
    uint32_t job_stride, hit_stride;
    /* optional from here */
    void *context; /* the host's own; passed to allocate and returned by poll */
} alnplug_batch;

/* An instance never uses a ticket twice, and never issues ALNPLUG_ANY_TICKET. */
typedef uint64_t alnplug_ticket;
#define ALNPLUG_ANY_TICKET ((alnplug_ticket)0)
#define ALNPLUG_FOREVER ((int64_t)-1)

typedef struct alnplug_completion {
    uint32_t size; /* set by the host */
    uint32_t reserved;
    alnplug_ticket ticket; /* the ticket that this call completed, or 0 */
    /* optional from here */
    void *context;
    /* Jobs whose status is neither ALNPLUG_OK nor ALNPLUG_NO_HIT, and the lowest index of one. */
    uint64_t refused_count, first_refused;
} alnplug_completion;

/* ---- Instances ----------------------------------------------------------------------------- */

typedef struct alnplug_instance alnplug_instance;

typedef struct alnplug_config {
    uint32_t size;
    uint32_t reserved;
    /* "key=value,key=value", or NULL. It may be empty or end in a comma, and no value holds one. If
     * a key repeats, the last wins. An unknown key is ALNPLUG_INVALID. Every plugin accepts these,
     * with defaults of its own:
     *   threads=N   workers to start. With 0 there are none: submit and poll do the work, so a poll
     *               may overrun its time, and work on a device is collected only during those
     *               calls. With more, work advances without polling, though submit may do a small
     *               batch itself, and a poll that waits for ever may help.
     *   memory=N    working memory per device, in bytes or with K, M or G. A larger batch is
     *               split.
     *   device=D    0, 0+1 or all. A CPU plugin ignores it. */
    const char *options;
    /* Returns a block for CIGARs, aligned to 4 bytes, or NULL, which fails the batch. The host
     * frees each block after the ticket completes, after a failure too. A plugin asks for a few
     * per batch, on any thread, but never for two of one batch at once. NULL will do if no batch
     * asks for ALNPLUG_CIGAR, or is of an extension's operation that can give a CIGAR. */
    void *(*allocate)(void *batch_context, uint64_t bytes);
} alnplug_config;

/* Every plugin serves ALIGN on ASCII pools with affine gaps. A feature that it does not claim
 * gives ALNPLUG_UNSUPPORTED, from submit or in the hits. */
enum {
    ALNPLUG_HAS_LOCAL = 1 << 0,
    ALNPLUG_HAS_GLOBAL = 1 << 1,
    ALNPLUG_HAS_SEMIGLOBAL = 1 << 2,
    ALNPLUG_HAS_EXTEND = 1 << 3,
    ALNPLUG_HAS_FREE_ENDS = 1 << 4,
    ALNPLUG_HAS_CIGAR = 1 << 5,
    ALNPLUG_HAS_SEARCH = 1 << 6,
    ALNPLUG_HAS_BAND = 1 << 7,
    ALNPLUG_HAS_MIN_SCORE = 1 << 8,
    ALNPLUG_HAS_TWO_PIECE = 1 << 9,
    ALNPLUG_HAS_QUALITIES = 1 << 10,
    ALNPLUG_HAS_MATRIX = 1 << 11,
    ALNPLUG_HAS_CODED_POOLS = 1 << 12,   /* every encoding */
    ALNPLUG_HAS_SEQUENCE_FLAGS = 1 << 13 /* reversed and complemented */
};

enum { ALNPLUG_DEVICE_CPU = 0, ALNPLUG_DEVICE_GPU = 1 };

typedef struct alnplug_description {
    uint32_t size; /* set by the host */
    uint32_t device_kind;
    char devices[256]; /* the names of those in use, for people */
    uint64_t features;
    uint32_t max_query_length, max_target_length;
    /* A pair's cells are m * w, where w is n, or the band's width if that is less. */
    uint64_t max_cells;
    /* With ALNPLUG_CIGAR this limits (m + 1024) * w too. Without a band, if the target's beginning
     * is free or the mode is LOCAL, w is first cut to at most m + k. Here k is the longest deletion
     * that costs no more than m times the highest substitution score (or 0), plus, unless the mode
     * is LOCAL, the cost of an insertion of m. */
    uint64_t max_traced_cells;
    uint32_t max_top;     /* a larger `top` makes submit ALNPLUG_TOO_LARGE */
    uint32_t max_tickets; /* open at once, before submit is busy */
} alnplug_description;

/* How the table of every extension starts. One that adds only operations has no more. */
typedef struct alnplug_extension {
    uint32_t size;
    uint32_t version;
} alnplug_extension;

/* The table of an extension whose operations need an index. The extension defines the struct that
 * describes one, which begins with its size, and points only to the index's own arrays. Registering
 * checks the index: a damaged one is ALNPLUG_INVALID, or else leads no read outside it. Batches
 * that are open when it is dropped still use it. */
typedef struct alnplug_index_table {
    alnplug_extension head;
    alnplug_status (*register_index)(alnplug_instance *instance, const void *index,
                                     alnplug_message *message);
    alnplug_status (*drop_index)(alnplug_instance *instance, const void *index,
                                 alnplug_message *message);
} alnplug_index_table;

/* Any thread may make any call on an instance at any time, except for fini, which comes after all
 * others have returned. Instances share nothing. A child of fork cannot use its parent's: the
 * bundled plugins answer ALNPLUG_DEVICE_LOST there, and their fini does nothing. */
typedef struct alnplug_plugin {
    uint32_t size;
    uint32_t abi_version; /* the plugin's own */
    const char *name;
    const char *version;

    /* Starts an instance. After a failure there is nothing to free. */
    alnplug_status (*init)(const alnplug_config *config, alnplug_instance **instance,
                           alnplug_message *message);

    /* Takes the whole batch and opens a ticket, or takes none of it. It waits for a device
     * only if it has no workers and a hook asks for that. A fault in one job is not a failure here:
     * that job's hit gets the status. */
    alnplug_status (*submit)(alnplug_instance *instance, const alnplug_batch *batch,
                             alnplug_ticket *ticket, alnplug_message *message);

    /* Waits up to `microseconds` (0, more, or ALNPLUG_FOREVER) for the ticket, or for any. Each
     * ticket completes once, in any order; a ticket that is not open is ALNPLUG_INVALID.
     * If completion->ticket is set, the status is the batch's. With ALNPLUG_OK every hit is
     * written, and the message has the cause for the first refused job, if any. Otherwise no hit is
     * valid. Either way the plugin is done with the batch's memory and callbacks.
     * Every open ticket completes so, after a lost device too. Without a ticket the status is
     * ALNPLUG_PENDING, ALNPLUG_IDLE or ALNPLUG_INVALID, except in a child of fork. */
    alnplug_status (*poll)(alnplug_instance *instance, alnplug_ticket ticket, int64_t microseconds,
                           alnplug_completion *completion, alnplug_message *message);

    /* Finishes the open batches, hits included, and frees the instance. */
    void (*fini)(alnplug_instance *instance);

    alnplug_status (*describe)(alnplug_instance *instance, alnplug_description *description,
                               alnplug_message *message);

    /* optional from here; each may be NULL */

    /* Returns the constant table of an extension, at this version or a later one, or NULL. */
    const void *(*extension)(const char *name, uint32_t version);

    /* Keeps a copy of a pool on the device, outside the memory budget. `alphabet` is that of the
     * matrix it will be scored with, or NULL. From then on, a batch whose pool has the same data,
     * length, encoding and letters sends only coordinates. Answers do not change. The data, but
     * not the qualities, is borrowed and must stay the same until drop_pool or fini.
     * ALNPLUG_UNSUPPORTED means only that the plugin keeps no copy of such a pool. */
    alnplug_status (*register_pool)(alnplug_instance *instance, const alnplug_pool *pool,
                                    const char *alphabet, alnplug_message *message);

    /* Undoes the latest register_pool of this data, length and encoding. Open batches that use the
     * pool are not harmed. */
    alnplug_status (*drop_pool)(alnplug_instance *instance, const alnplug_pool *pool,
                                alnplug_message *message);
} alnplug_plugin;

/* The one symbol that a plugin exports. It returns a constant table and does nothing else. A
 * plugin that cannot serve the host's major version returns its own table anyway: the first two
 * fields never move, and the host reports the mismatch. */
#if defined(__GNUC__)
__attribute__((visibility("default")))
#endif
const alnplug_plugin *
alnplug_entry(uint32_t host_abi_version);

#ifdef __cplusplus
}
#endif
#endif
