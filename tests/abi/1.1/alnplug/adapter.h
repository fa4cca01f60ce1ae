/* What a command needs to offer --gpu-plugin for its alignment calls: the flags, the plugin's
 * start, the fall-back to the aligner's own functions, --gpu-verify and the closing line.
 *
 * Unlike the rest of libalnplug, these calls write to standard error, and they end the process:
 * with 2 after a wrong call, and with 1 after a failure. */
#ifndef ALNPLUG_ADAPTER_H
#define ALNPLUG_ADAPTER_H

#include <alnplug/fibers.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct alnplug_adapter alnplug_adapter;

/* The strings must last. */
typedef struct alnplug_adapter_config {
    uint32_t size;
    uint32_t extension_version;
    const char *extension; /* NULL for ALNPLUG_ALIGN */
    const char *program;   /* begins each message */
    /* NULL, or what to do before a failure ends the process, which runs no exit handler. Other
     * threads may be at work. */
    void (*on_failure)(void);
} alnplug_adapter_config;

/* Takes --no-fallback and the flags that begin with --gpu- out of the arguments, up to a "--". That
 * prefix is the adapter's, which refuses what it does not know and adds flags nowhere else. The
 * arguments' strings must last. */
alnplug_adapter *alnplug_adapter_new(const alnplug_adapter_config *config, int *argc, char **argv);

/* Lines that describe those flags, for --help. */
const char *alnplug_adapter_help(void);

/* Before the start: beside a plugin on a GPU, the cpu plugin will start too. It takes the rounds
 * that are too small for the device, and the reads of alnplug_adapter_reseed(). */
void alnplug_adapter_add_cpu(alnplug_adapter *adapter);

/* Starts the plugin on a thread of its own, so call it before loading the index. `objection` is
 * NULL, or says why no plugin would pay in this run. Then none starts, but for --gpu-always. */
void alnplug_adapter_start(alnplug_adapter *adapter, const char *objection);

/* Waits for that start. Returns 0 if the aligner should use its own loop and its own functions
 * throughout. Until it has returned once, call it from one thread at a time. */
int alnplug_adapter_is_on(alnplug_adapter *adapter);

/* The most that each thread of a loop has. */
uint32_t alnplug_adapter_fibers(const alnplug_adapter *adapter);

/* Once it is on: whether --gpu-always was given, and whether the plugin is on a GPU. If a plugin
 * fails and cpu has the extension, cpu takes over, so the second may change. */
enum { ALNPLUG_ADAPTER_ALWAYS = 1, ALNPLUG_ADAPTER_ON_DEVICE = 2 };
uint32_t alnplug_adapter_state(alnplug_adapter *adapter);

/* Runs a loop, of which the adapter sets `fibers` and `min_calls`. --gpu-fibers may set
 * `round_calls`, and --gpu-always clears `min_calls` and `min_cells`. Without `min_cells`, a
 * plugin on a processor takes the small rounds too. Several threads may run loops at once. */
void alnplug_adapter_for(alnplug_adapter *adapter, const alnplug_loop *loop);

enum {
    ALNPLUG_USE_OWN = 0, /* run the aligner's own function */
    ALNPLUG_USE_HIT = 1,
    ALNPLUG_USE_BOTH = 2 /* run it, and give its result to alnplug_adapter_compare() */
};

/* Makes the call with alnplug_await(). Its hit must be an alnplug_hit, or begin as those of ksw2.h
 * and bwa.h do: a status, a CIGAR's count, and the CIGAR. The plugin's hit may be ALNPLUG_NO_HIT.
 */
int alnplug_adapter_call(alnplug_adapter *adapter, const alnplug_call *call);

/* The same with alnplug_await_all(). */
void alnplug_adapter_call_all(alnplug_adapter *adapter, const alnplug_call *calls, uint64_t count,
                              int *uses);

/* Every byte of the hits counts, but for the CIGAR's address. If they differ, this prints the call
 * and both, and ends the process. */
void alnplug_adapter_compare(alnplug_adapter *adapter, const alnplug_call *call,
                             const char *function, const void *own_hit);

/* A tool's own function. It fills in a hit that is all zero, as plugin.h would. */
typedef void alnplug_own_function(void *context, const char *query, uint32_t query_length,
                                  const char *target, uint32_t target_length, alnplug_hit *hit);

/* Aligns two ASCII sequences with ALNPLUG_ALIGN. `own` does so instead outside a loop's body, and
 * if the plugin declines or fails, and does so too under --gpu-verify. The plugin's CIGAR lasts
 * until the body's next call. For a band or other limits, use alnplug_adapter_call(). */
void alnplug_adapter_align(alnplug_adapter *adapter, const alnplug_params *params,
                           const char *query, uint32_t query_length, const char *target,
                           uint32_t target_length, alnplug_own_function *own, void *context,
                           alnplug_hit *hit);

/* Registers the index of an extension that takes whole reads: bwa_seed.h or minimap2_chain.h. After
 * ALNPLUG_UNSUPPORTED, which it has explained, the aligner should seed them itself. ALNPLUG_INVALID
 * is the aligner's to report. The index must last until it is dropped, or the adapter finishes. */
alnplug_status alnplug_adapter_register(alnplug_adapter *adapter, const char *extension,
                                        const void *index, alnplug_message *message);

/* No batch of the index may be under way. */
void alnplug_adapter_drop(alnplug_adapter *adapter, const char *extension, const void *index);

/* Runs a batch of that extension, with a job for each read and an alnplug_blocks as its context.
 * Any thread may call it. In a loop's body it holds up the thread's other fibers. Unless it returns
 * ALNPLUG_USE_OWN, the hits are written, and the aligner seeds only the reads that were refused. */
int alnplug_adapter_seed(alnplug_adapter *adapter, const alnplug_batch *batch);

/* The same on the plugin of alnplug_adapter_add_cpu(), for reads that a GPU has refused. */
int alnplug_adapter_reseed(alnplug_adapter *adapter, const alnplug_batch *batch);

/* Prints the closing lines, if the adapter was started, and frees it. */
void alnplug_adapter_finish(alnplug_adapter *adapter);

#ifdef __cplusplus
}
#endif
#endif
