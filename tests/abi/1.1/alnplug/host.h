/* libalnplug: finds and loads plugins, and keeps a run going when one declines or fails.
 * Link with `pkg-config --libs alnplug`. Batches, hits and statuses are those of plugin.h.
 *
 * A plugin is named as NAME[:key=value,...] or PATH[:key=value,...], where a path has a slash.
 * The options begin at the first colon that no slash follows before an equals sign. A name is
 * looked up as NAME.so in each folder of ALNPLUG_PATH, and then in the folder `alnplug` beside this
 * library. The name `auto` takes the first that starts of cuda, opencl on a GPU, cpu and ref.
 * Nothing here prints or exits. */
#ifndef ALNPLUG_HOST_H
#define ALNPLUG_HOST_H

#include <alnplug/plugin.h>
#include <alnplug/timing.h>
#include <string.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Sessions ------------------------------------------------------------------------------ */

/* A running plugin, and the fall-back that stands in for it. Any thread may make any call on a
 * session at any time, except for alnplug_close(), which comes after all others have returned.
 * A child of fork should open its own. If no call was under way at the fork, its parent's acts
 * there as if every plugin that had started had lost its device. */
typedef struct alnplug_session alnplug_session;

enum { ALNPLUG_NOTE = 0, ALNPLUG_WARNING = 1 }; /* treat a later level as a note */

/* Without this flag, batches and jobs that the plugin declines or finds too large run on the
 * fall-back. So does a batch that fails for a lost device or a lack of memory, with one warning,
 * and after a lost device so does every later batch. Hits are the same. A replay is started by
 * the poll that learns of the failure. Beside a GPU, the default fall-back also takes a batch of a
 * few very lopsided pairs, since it is done with them sooner. */
enum { ALNPLUG_NO_FALLBACK = 1 };

/* Set `size`, and leave zero what you do not need. The strings are copied. */
typedef struct alnplug_session_config {
    uint32_t size;
    uint32_t flags;
    const char *plugin;   /* NULL: the variable ALNPLUG_PLUGIN, or else auto */
    const char *fallback; /* NULL: cpu, or else ref. It starts when it is first needed. */
    const char *options;  /* for every plugin of the session; a name's own options override them */
    /* As in alnplug_config. NULL: each batch with CIGARs has an alnplug_blocks as its context. */
    void *(*allocate)(void *batch_context, uint64_t bytes);
    /* Gets a line, without a newline, on what `auto` chose and why, on the first work that is
     * declined, and the warning. It runs in a call of the session, and must not make another. */
    void (*log)(void *log_context, int level, const char *text);
    void *log_context;
} alnplug_session_config;

/* A named plugin that cannot start is an error, fall-back or not. */
alnplug_status alnplug_open(const alnplug_session_config *config, alnplug_session **session,
                            alnplug_message *message);

/* Finishes the open batches, and frees the session. NULL is ignored. */
void alnplug_close(alnplug_session *session);

/* As the calls of alnplug_plugin. Tickets are the session's own, and outlive a swap. */
alnplug_status alnplug_submit(alnplug_session *session, const alnplug_batch *batch,
                              alnplug_ticket *ticket, alnplug_message *message);
alnplug_status alnplug_poll(alnplug_session *session, alnplug_ticket ticket, int64_t microseconds,
                            alnplug_completion *completion, alnplug_message *message);
alnplug_status alnplug_describe(alnplug_session *session, alnplug_description *description,
                                alnplug_message *message);

/* Submits a batch, which may be ALNPLUG_BUSY, and waits for it. `completion` may be NULL. A poll
 * for any ticket never takes this one, nor those of alnplug_for(). */
alnplug_status alnplug_run(alnplug_session *session, const alnplug_batch *batch,
                           alnplug_completion *completion, alnplug_message *message);

/* Sends later batches to another plugin, with the same pools and indexes, and the same hooks if it
 * has the timing extension. Open batches finish where they are. After a failure nothing has
 * changed. */
alnplug_status alnplug_swap(alnplug_session *session, const char *plugin, alnplug_message *message);

/* The table of the plugin that takes the next batch. It stays valid for good. */
const alnplug_plugin *alnplug_current(alnplug_session *session);

/* As the calls of alnplug_plugin. They succeed with a plugin that keeps no copy of the pool. */
alnplug_status alnplug_register_pool(alnplug_session *session, const alnplug_pool *pool,
                                     const char *alphabet, alnplug_message *message);
alnplug_status alnplug_drop_pool(alnplug_session *session, const alnplug_pool *pool,
                                 alnplug_message *message);

/* As the calls of the named extension's alnplug_index_table. The session copies the struct, and
 * registers it again after a swap, and with the fall-back. If the plugin lacks the extension or the
 * memory, the fall-back takes the index and its batches. To drop one, give the same bytes. */
alnplug_status alnplug_register_index(alnplug_session *session, const char *extension,
                                      const void *index, alnplug_message *message);
alnplug_status alnplug_drop_index(alnplug_session *session, const char *extension,
                                  const void *index, alnplug_message *message);

/* As the calls of alnplug_timing. Setting hooks is ALNPLUG_UNSUPPORTED if the current plugin
 * lacks that extension; the barrier works with any. A batch that goes on to the fall-back reports
 * its stages and times for each plugin. */
alnplug_status alnplug_set_hooks(alnplug_session *session, const alnplug_hooks *hooks,
                                 alnplug_message *message);
alnplug_status alnplug_barrier(alnplug_session *session, alnplug_message *message);

/* ---- Plugins without a session ------------------------------------------------------------- */

/* Loads a plugin and checks its table. It is never unloaded. `*options` is set to the text after
 * the colon, inside `plugin`, or to "". A missing or foreign file is ALNPLUG_INVALID, and another
 * major version is ALNPLUG_UNSUPPORTED. */
alnplug_status alnplug_load(const char *plugin, const alnplug_plugin **table, const char **options,
                            alnplug_message *message);

/* Calls `found` for each file that a name would find, in the order of the search. */
void alnplug_list(void (*found)(void *context, const char *name, const char *path), void *context);

/* ---- Helpers ------------------------------------------------------------------------------- */

/* The CIGAR blocks of one batch. Start it at zero. It never grows. */
typedef struct alnplug_blocks {
    void *first;
} alnplug_blocks;

/* An `allocate` callback, for batches whose context is an alnplug_blocks. */
void *alnplug_blocks_allocate(void *blocks, uint64_t bytes);

/* Frees the blocks, and with them the batch's CIGARs. The list may be used again. */
void alnplug_blocks_free(alnplug_blocks *blocks);

/* BWA's scoring: 1, -4, N at -1, and gaps of 6 + k. It is inline, so that the struct can grow. */
static inline alnplug_scoring alnplug_default_scoring(void) {
    alnplug_scoring scoring;
    memset(&scoring, 0, sizeof scoring);
    scoring.size = sizeof scoring;
    scoring.match = 1;
    scoring.mismatch = -4;
    scoring.ambiguous = -1;
    scoring.deletion.open = scoring.insertion.open = 6;
    scoring.deletion.extend = scoring.insertion.extend = 1;
    return scoring;
}

/* Such as "out of memory". */
const char *alnplug_status_name(alnplug_status status);

#ifdef __cplusplus
}
#endif
#endif
