/* Full batches for an aligner that aligns one pair at a time, deep inside its work on a read.
 *
 * Replace the aligner's parallel loop over reads with alnplug_for(), and its alignment call with
 * alnplug_await(). Each thread then runs many reads as fibers. A call puts its fiber to sleep, and
 * once enough of them sleep, their jobs go out as a round while other reads run.
 *
 * A fiber never changes threads, but others run on its thread during a call. So across a call the
 * body must hold no lock, and keep nothing in thread-local storage or in per-thread buffers. It
 * must not throw or jump out. */
#ifndef ALNPLUG_FIBERS_H
#define ALNPLUG_FIBERS_H

#include <alnplug/host.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Set `size`, and leave zero what you do not need. */
typedef struct alnplug_loop {
    uint32_t size;
    uint32_t threads; /* the caller's is one of them; 0 means 1 */
    uint64_t count;
    /* Runs once for each index below count. No two bodies that are under way have the same slot,
     * which is below threads * fibers, so it can index what were per-thread buffers. The thread's
     * own number is slot / fibers. */
    void (*body)(void *context, uint64_t index, uint32_t slot);
    void *context;

    uint32_t fibers; /* per thread, at most; 0 means 1,024 */
    /* 0 means 128 KiB. Only what is touched takes memory. Stacks have no guard pages, of which a
     * process may have too few; an overflow that leaves the loop running makes it fail. */
    uint32_t stack_bytes;

    /* Both or neither. The bases of the items under way stay within max_bases, except that each
     * thread may have one item under way, whatever its size. */
    uint64_t (*bases)(void *context, uint64_t index);
    uint64_t max_bases;

    /* A round goes out at this many calls, or when its thread has nothing else to do. 0 means 64 on
     * a GPU, and 256 otherwise. */
    uint32_t round_calls;

    /* A thread with fewer calls under way than this, and no item to begin, cannot hide the wait for
     * a device. Its calls go to `small_rounds`, such as a session of cpu:threads=0. If that is
     * NULL, they return ALNPLUG_UNSUPPORTED. So do all calls of a loop with fewer than twice this
     * many items for each thread, and those of items so large that fewer than this fit a thread's
     * share of max_bases. Such items are dealt one at a time. A device is also slow with
     * fewer than this many calls of millions of cells, so `small_rounds`, if any, takes those. */
    uint32_t min_calls;
    alnplug_session *small_rounds;

    /* A call with fewer cells costs less than its fiber's sleep. It returns ALNPLUG_UNSUPPORTED. */
    uint64_t min_cells;
} alnplug_loop;

/* alnplug_for() adds to these. */
typedef struct alnplug_tally {
    uint32_t size; /* set by the host */
    uint32_t reserved;
    uint64_t calls, cells;
    uint64_t served_calls, served_cells; /* that the loop's session answered */
    uint64_t rounds;                     /* batches that went to it */
} alnplug_tally;

/* Returns when every body has. A call's failure is the body's to handle, and none of the loop's.
 * If threads or memory run short, fewer threads or fibers do all the work. So they do under a limit
 * on address space. `tally` may be NULL. */
alnplug_status alnplug_for(alnplug_session *session, const alnplug_loop *loop, alnplug_tally *tally,
                           alnplug_message *message);

/* One job of an operation on pairs, such as ALNPLUG_ALIGN. Calls share a batch if their operation,
 * sizes and `letters` are the same, and their params are equal byte for byte. The scoring that
 * params point to is compared in the same way, so its tables must be shared, not copied. */
typedef struct alnplug_call {
    uint32_t size;
    uint32_t operation;
    const void *params;
    const void *query, *target; /* a symbol per byte, without qualities */
    const char *letters;        /* NULL for ASCII; "ACGTN" for codes from 0 to 4 */
    /* It starts with the query's and the target's alnplug_sequence, whose offsets count from the
     * two pointers above. */
    const void *job;
    void *hit;
    uint32_t job_size, hit_size;
    uint64_t cells; /* of work; 0 means the product of the lengths */
} alnplug_call;

/* Returns the hit's status, or the batch's if that failed. With ALNPLUG_UNSUPPORTED, which is also
 * the answer outside a body, the aligner should run its own function. A CIGAR lasts until the
 * body's next call, or its end. */
alnplug_status alnplug_await(const alnplug_call *call, alnplug_message *message);

/* Makes calls that do not depend on each other, and sleeps once for all. Each gets its status as
 * above. The message tells the cause of a failure, if there is any. All calls have the same `size`,
 * which is the stride of the array. */
void alnplug_await_all(const alnplug_call *calls, uint64_t count, alnplug_status *statuses,
                       alnplug_message *message);

#ifdef __cplusplus
}
#endif
#endif
